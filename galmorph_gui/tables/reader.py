"""Read a table as people save it. The content decides the format."""

import gzip
import io
import warnings
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import pyarrow as pa

from galmorph_gui.errors import TableError
from galmorph_gui.tables.cells import AS_WRITTEN, to_text
from galmorph_gui.tables.columns import unguard_text
from galmorph_gui.tables.delimited import read_delimited
from galmorph_gui.tables.names import Wanted, places

if TYPE_CHECKING:
    import pandas as pd

_ASTROPY_FORMATS = {
    b"SIMPLE": "fits",
    b"# %ECSV": "ascii.ecsv",
    b"<?xml": "votable",
    b"<VOT": "votable",
}


def read_table(path: Path, required: Wanted, optional: Wanted | None = None) -> "pd.DataFrame":
    """The wanted columns as text, with empty text for what is missing, and no blank rows.

    Names match in any letter case. The index is each row's line in a CSV file, or its number.
    """
    import pandas as pd

    found: dict[str, int] = {}

    def choose(names: list[str]) -> list[int]:
        found.update(places(names, required, {**required, **(optional or {})}))
        return list(found.values())

    table, lines = _read(path, required, choose)
    frame = pd.DataFrame(index=lines)
    for key, field, column in zip(found, table.schema, table.columns, strict=True):
        cells = to_text(column).to_pylist()
        cells = list(map(unguard_text, cells)) if field.metadata == AS_WRITTEN else cells
        frame[key] = pd.array(cells, str)
    return frame[frame.apply(lambda column: column.str.strip() != "").any(axis=1)]


def read_whole(path: Path, expected: Wanted) -> pa.Table:
    """Every column, as the file has it. The expected names only help to find a CSV's header."""
    table, _ = _read(path, expected, lambda names: range(len(names)))
    # Spreadsheets leave empty columns without names.
    return table.select(
        [at for at, name in enumerate(table.column_names) if name or any(table[at].to_pylist())]
    )


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before a TableError that starts with its verb."""
    try:
        yield
    except TableError as error:
        raise TableError(f"{path} {error}") from error


def _read(
    path: Path, expected: Wanted, choose: Callable[[list[str]], Sequence[int]]
) -> tuple[pa.Table, Sequence[int]]:
    try:
        with naming(path), path.open("rb") as stored:
            stream: Any = gzip.open(stored) if stored.peek(2)[:2] == b"\x1f\x8b" else stored  # noqa: SIM115
            start = stream.read(16).removeprefix(b"\xef\xbb\xbf")
            stream.seek(0)
            if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
                raise TableError("is a workbook or an archive: save the table as CSV.")
            if start.startswith(b"\\"):
                raise TableError("is an IPAC table: save it as CSV, FITS or VOTable.")
            if start.startswith((b"PAR1", *_ASTROPY_FORMATS)):
                table = _read_typed(stream, start, choose)
                return table, range(1, len(table) + 1)
            with io.TextIOWrapper(stream, "utf-8-sig", newline="") as text:
                return read_delimited(text, expected, choose)
    except OSError as error:
        raise TableError(f"{path} cannot be read: {error.strerror or error}.") from error
    except UnicodeDecodeError as error:
        raise TableError(f"{path} is not UTF-8 text: save it as “CSV UTF-8”.") from error
    except (EOFError, zlib.error) as error:
        raise TableError(f"{path} is truncated or damaged.") from error


def _read_typed(
    stream: IO[bytes], start: bytes, choose: Callable[[list[str]], Sequence[int]]
) -> pa.Table:
    try:
        with warnings.catch_warnings(action="ignore"):
            if start.startswith(b"PAR1"):
                from pyarrow.parquet import ParquetFile

                file = ParquetFile(stream)
                names = file.schema_arrow.names
                chosen = [names[at] for at in choose(names)]
                return file.read(chosen).select(chosen).combine_chunks()
            from astropy.table import Table

            from galmorph_gui.tables.astropy_tables import from_astropy

            kind = next(name for mark, name in _ASTROPY_FORMATS.items() if start.startswith(mark))
            options = {"use_names_over_ids": True} if kind == "votable" else {}
            source = stream.read().decode("utf-8-sig") if kind == "ascii.ecsv" else stream
            table = Table.read(source, format=kind, **options)
            return from_astropy(table, choose(table.colnames))
    except TableError:
        raise
    except Exception as error:  # each library has its own kinds
        raise TableError(f"is damaged, or holds no table: {error}") from error
