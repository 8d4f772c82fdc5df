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
    """Columns past the format's limit go on in further extensions, after the first again."""
    stream.write(fits.PrimaryHDU().header.tostring().encode())
    others = range(1, len(spool.columns))
    for start in range(0, max(1, len(others)), _FITS_MAX_COLUMNS - 1):
        _write_extension(stream, spool, [0, *others[start : start + _FITS_MAX_COLUMNS - 1]])


def _write_extension(stream: IO[bytes], spool: Spool, indices: list[int]) -> None:
    definitions, types = [], []
    with warnings.catch_warnings(action="ignore"):
        for index in indices:
            name, width = spool.columns[index][0], spool.widths.get(index)
            form = f"{width}A" if width else "D"
            definitions.append(fits.Column(ascii(name)[1:-1], form, _UNITS.get(name)))
            types.append((str(index), f"S{width}" if width else ">f8"))
        header = fits.BinTableHDU.from_columns(definitions).header
    header["NAXIS2"] = spool.row_count
    stream.write(header.tostring().encode())
    for chunk in spool.chunks():
        cells = ([row[index] for index in indices] for row in chunk)
        rows = [tuple(c.encode() if isinstance(c, str) else c for c in row) for row in cells]
        stream.write(np.array(rows, types).tobytes())
    stream.write(bytes(-spool.row_count * header["NAXIS1"] % _FITS_BLOCK))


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
