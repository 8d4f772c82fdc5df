"""Read the formats whose columns have types: Parquet, FITS, ECSV and VOTable."""

import io
import re
import warnings
from typing import IO

import pyarrow as pa

from galmorph_gui.errors import TableError
from galmorph_gui.tables.names import Choice
from galmorph_gui.unpacking import TooLarge, check_unpacked_size

_FORMATS = {
    b"PAR1": "parquet",
    b"SIMPLE": "fits",
    b"# %ECSV": "ascii.ecsv",
    b"<?xml": "votable",
    b"<VOT": "votable",
}
SIGNATURES = tuple(_FORMATS)
_ROWS_PER_BATCH = 10_000
# astropy would fetch a stream from any address, and these declarations could hide one.
_LINKED_ROWS = re.compile(rb"<(?:[^\s<>:]+:)?STREAM\s[^<]*\bhref\s*=\s*['\"]|<!ENTITY|<!ATTLIST")


def read_typed(stream: IO[bytes], start: bytes, choose: Choice) -> pa.Table:
    kind = next(name for signature, name in _FORMATS.items() if start.startswith(signature))
    try:
        with warnings.catch_warnings(action="ignore"):
            if kind == "parquet":
                return _read_parquet(stream, choose)
            return _read_with_astropy(stream, kind, choose)
    except TableError, TooLarge, MemoryError:
        raise
    except Exception as error:  # each library has its own kinds
        raise TableError(f"is damaged, or holds no table: {error}") from error


def _read_parquet(stream: IO[bytes], choose: Choice) -> pa.Table:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(stream)
    names = file.schema_arrow.names
    chosen = [names[at] for at in choose(names)]
    check_unpacked_size(file.metadata.num_rows * len(chosen) * 4)
    batches, size = [], 0
    for batch in file.iter_batches(_ROWS_PER_BATCH, columns=chosen):
        check_unpacked_size(size := size + batch.nbytes)  # repeated text takes no room in the file
        batches.append(batch)
    table = pa.Table.from_batches(batches) if batches else file.schema_arrow.empty_table()
    return table.select(chosen).combine_chunks()


def _read_with_astropy(stream: IO[bytes], kind: str, choose: Choice) -> pa.Table:
    from astropy.table import Table

    from galmorph_gui.tables.astropy_tables import from_astropy

    if kind == "votable":
        if _LINKED_ROWS.search(content := stream.read()):
            raise TableError("links to content elsewhere: save it with its rows inside.")
        table = Table.read(io.BytesIO(content), format=kind, use_names_over_ids=True)
    else:
        source = stream if kind == "fits" else stream.read().decode("utf-8-sig")
        table = Table.read(source, format=kind)
    return from_astropy(table, choose(table.colnames))
