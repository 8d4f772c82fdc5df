"""Read a table as people save it. The content decides the format."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from galmorph_gui.errors import TableError
from galmorph_gui.tables.cells import AS_WRITTEN, to_text
from galmorph_gui.tables.columns import unguard_text
from galmorph_gui.tables.delimited import IS_IPAC, read_delimited
from galmorph_gui.tables.names import Choice, Wanted, places
from galmorph_gui.tables.typed_reader import SIGNATURES, read_typed
from galmorph_gui.unpacking import DAMAGED, first_bytes, unpacked

if TYPE_CHECKING:
    import pandas as pd


def read_table(path: Path, required: Wanted, optional: Wanted | None = None) -> pd.DataFrame:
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


def _read(path: Path, expected: Wanted, choose: Choice) -> tuple[pa.Table, Sequence[int]]:
    try:
        with naming(path), path.open("rb") as stored:
            start = first_bytes(stored, 16).removeprefix(b"\xef\xbb\xbf")
            if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
                raise TableError("is a workbook or an archive: save the table as CSV.")
            if start.startswith(b"\\"):
                raise TableError(IS_IPAC)
            if start.startswith(SIGNATURES):
                table = read_typed(unpacked(stored), start, choose)
                return table, range(1, len(table) + 1)
            with io.TextIOWrapper(unpacked(stored), "utf-8-sig", newline="") as text:
                return read_delimited(text, expected, choose)
    except OSError as error:
        raise TableError(f"{path} cannot be read: {error.strerror or error}.") from error
    except UnicodeDecodeError as error:
        raise TableError(f"{path} is not UTF-8 text: save it as “CSV UTF-8”.") from error
    except DAMAGED as error:
        raise TableError(f"{path} is truncated or damaged.") from error
    except MemoryError as error:
        raise TableError(f"{path} needs more memory than there is: split it.") from error
