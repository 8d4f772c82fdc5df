"""FITS, VOTable, ECSV and Parquet, written a chunk at a time.

astropy writes only whole tables, so each chunk is written as one, and their bodies are joined.
"""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

import numpy as np
from astropy.io import fits
from astropy.table import Column, Table

from galmorph_gui.errors import TableError
from galmorph_gui.tables.spool import Spool

_UNITS = {"ra": "deg", "dec": "deg"}
_MEANINGS = {"ra": "pos.eq.ra;meta.main", "dec": "pos.eq.dec;meta.main"}
_FITS_BLOCK, _FITS_MAX_COLUMNS = 2880, 999
_ILLEGAL_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def holds_image(path: Path) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            return any(
                hdu.is_image and hdu.shape for hdu in fits.open(file, ignore_missing_end=True)
            )
    except OSError:
        return False


def _tables(spool: Spool) -> Iterator[Table]:
    for chunk in spool.chunks():
        columns = []
        for index, (name, kind) in enumerate(spool.columns):
            values = np.array([row[index] for row in chunk], kind)
            meta = {"ucd": _MEANINGS[name]} if name in _MEANINGS else None
            columns.append(Column(values, name, unit=_UNITS.get(name), meta=meta))
        yield Table(columns)


def _write_fits(stream: IO[bytes], spool: Spool) -> None:
    names = [name for name, _ in spool.columns]
    widths = [spool.widths.get(index) for index in range(len(names))]
    record = np.dtype(
        [(f"c{i}", f"S{width}" if width else ">f8") for i, width in enumerate(widths)]
    )
    if len(names) > _FITS_MAX_COLUMNS:
        raise TableError(f"A FITS table holds at most {_FITS_MAX_COLUMNS} columns.")
    with warnings.catch_warnings(action="ignore"):
        definitions = [
            fits.Column(ascii(name)[1:-1], f"{width}A" if width else "D", _UNITS.get(name))
            for name, width in zip(names, widths, strict=True)
        ]
        header = fits.BinTableHDU.from_columns(definitions).header
    header["NAXIS2"] = spool.row_count
    stream.write((fits.PrimaryHDU().header.tostring() + header.tostring()).encode())
    for chunk in spool.chunks():
        rows = [tuple(c.encode() if isinstance(c, str) else c for c in row) for row in chunk]
        stream.write(np.array(rows, record).tobytes())
    stream.write(bytes(-spool.row_count * record.itemsize % _FITS_BLOCK))


def _write_votable(stream: IO[bytes], spool: Spool) -> None:
    from astropy.io.votable import from_table

    ending = b""
    for number, table in enumerate(_tables(spool)):
        buffer = io.BytesIO()
        with warnings.catch_warnings(action="ignore"):
            document = from_table(table)
            for field in document.get_first_table().fields:
                if field.datatype != "double":
                    field.arraysize = "*"
            document.to_xml(buffer)
        head, start, rest = _ILLEGAL_IN_XML.sub(b" ", buffer.getvalue()).partition(b"<TABLEDATA>")
        body, end, tail = rest.rpartition(b"</TABLEDATA>")
        stream.write(head + start + body if number == 0 else body)
        ending = end + tail
    stream.write(ending)


def _write_ecsv(stream: IO[bytes], spool: Spool) -> None:
    header = io.StringIO()
    next(_tables(spool))[:0].write(header, format="ascii.ecsv")
    stream.write(header.getvalue().encode())
    for chunk in spool.chunks():
        # Text is always quoted: astropy would take a row that starts with # for a comment.
        lines = (" ".join(map(_ecsv_cell, row)) + "\n" for row in chunk)
        stream.write("".join(lines).encode())


def _ecsv_cell(cell: str | float | None) -> str:
    if isinstance(cell, str):
        return '"' + cell.replace('"', '""') + '"'
    return '""' if cell is None else str(cell)


def _write_parquet(stream: IO[bytes], spool: Spool) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    # astropy reads text columns by these widths.
    widths = {f"table::len::{spool.columns[i][0]}": str(n) for i, n in spool.widths.items()}
    kinds = [(name, pa.string() if kind is str else pa.float64()) for name, kind in spool.columns]
    schema = pa.schema(kinds, metadata=widths)
    with ParquetWriter(stream, schema) as writer:
        for chunk in spool.chunks():
            columns = [[row[index] for row in chunk] for index in range(len(kinds))]
            writer.write_table(pa.table(columns, schema=schema))


WRITERS: dict[str, Callable[[IO[bytes], Spool], None]] = {
    "FITS": _write_fits,
    "VOTable": _write_votable,
    "ECSV": _write_ecsv,
    "Parquet": _write_parquet,
}
