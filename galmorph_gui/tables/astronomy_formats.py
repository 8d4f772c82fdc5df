"""FITS, VOTable, ECSV and Parquet, written a chunk at a time.

astropy writes only tables that are whole in memory, so here it makes just the headers.
"""

import io
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO
from xml.sax.saxutils import quoteattr

import numpy as np
import pyarrow as pa
from astropy.io import fits
from astropy.table import Column, Table

from galmorph_gui.tables.columns import parquet_notes
from galmorph_gui.tables.spool import Spool
from galmorph_gui.tables.text_rows import write_ecsv_rows, write_votable

_UNITS = {"ra": "deg", "dec": "deg"}
_VOTABLE_START = (
    '<?xml version="1.0" encoding="utf-8"?>\n'
    '<VOTABLE version="1.4" xmlns="http://www.ivoa.net/xml/VOTable/v1.3"><RESOURCE><TABLE>'
)
_FITS_BLOCK, _FITS_MAX_COLUMNS = 2880, 999


def holds_image(path: Path) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            return any(
                hdu.is_image and hdu.shape for hdu in fits.open(file, ignore_missing_end=True)
            )
    except OSError:
        return False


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
    lines = [_VOTABLE_START]
    for name, kind in spool.columns:
        form = 'datatype="unicodeChar" arraysize="*"' if kind is str else 'datatype="double"'
        meaning = f' unit="deg" ucd="pos.eq.{name};meta.main"' if name in _UNITS else ""
        lines.append(f"<FIELD name={quoteattr(name)} {form}{meaning}/>")
    empty = "\n".join([*lines, "</TABLE></RESOURCE></VOTABLE>\n"])
    write_votable(stream, empty.encode(), _parts(spool))


def _write_ecsv(stream: IO[bytes], spool: Spool) -> None:
    header = io.StringIO()
    empty = [Column([], name, kind, unit=_UNITS.get(name)) for name, kind in spool.columns]
    Table(empty).write(header, format="ascii.ecsv")
    stream.write(header.getvalue().encode())
    for part in _parts(spool):
        write_ecsv_rows(stream, part)


def _write_parquet(stream: IO[bytes], spool: Spool) -> None:
    from pyarrow.parquet import ParquetWriter

    with ParquetWriter(stream, _schema(spool)) as writer:
        for part in _parts(spool):
            writer.write_table(part)


def _schema(spool: Spool) -> pa.Schema:
    widths = parquet_notes({spool.columns[at][0]: width for at, width in spool.widths.items()})
    kinds = [(name, pa.string() if kind is str else pa.float64()) for name, kind in spool.columns]
    return pa.schema(kinds, metadata=widths)


def _parts(spool: Spool) -> Iterator[pa.Table]:
    schema = _schema(spool)
    return (
        pa.table([*map(list, zip(*rows, strict=True))], schema=schema) for rows in spool.chunks()
    )


WRITERS: dict[str, Callable[[IO[bytes], Spool], None]] = {
    "FITS": _write_fits,
    "VOTable": _write_votable,
    "ECSV": _write_ecsv,
    "Parquet": _write_parquet,
}
