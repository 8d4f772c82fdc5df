"""Read a table as people save it. The content decides the format."""

import csv
import gzip
import io
import re
import warnings
import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pandas as pd

from galmorph_gui.errors import TableError
from galmorph_gui.tables.columns import unguard_text

# Each wanted column, with the names that it may have in a file, best first.
Wanted = Mapping[str, Sequence[str]]

_DELIMITERS = ",;\t|"
_MAX_LINES_ABOVE_HEADER = 100
_ASTROPY_FORMATS = {
    b"SIMPLE": "fits",
    b"# %ECSV": "ascii.ecsv",
    b"<?xml": "votable",
    b"<VOT": "votable",
}


def read_table(path: Path, required: Wanted, optional: Wanted | None = None) -> pd.DataFrame:
    """The wanted columns as text, with empty text for what is missing, and no blank rows.

    Names match in any letter case. The index is each row's line in a CSV file, or its number.
    """
    try:
        with path.open("rb") as stored:
            stream: Any = gzip.open(stored) if stored.peek(2)[:2] == b"\x1f\x8b" else stored  # noqa: SIM115
            return _read(stream, required, {**required, **(optional or {})})
    except TableError as error:
        raise TableError(f"{path} {error}") from error
    except OSError as error:
        raise TableError(f"{path} cannot be read: {error.strerror or error}.") from error
    except UnicodeDecodeError as error:
        raise TableError(f"{path} is not UTF-8 text: save it as “CSV UTF-8”.") from error
    except (EOFError, zlib.error) as error:
        raise TableError(f"{path} is truncated or damaged.") from error


def _read(stream: IO[bytes], required: Wanted, wanted: Wanted) -> pd.DataFrame:
    start = stream.read(16).removeprefix(b"\xef\xbb\xbf")
    stream.seek(0)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise TableError("is a workbook or an archive: save the table as CSV.")
    kind = next((name for mark, name in _ASTROPY_FORMATS.items() if start.startswith(mark)), None)
    if kind is None and not start.startswith(b"PAR1"):
        with io.TextIOWrapper(stream, "utf-8-sig", newline="") as text:
            return _read_csv(text, required, wanted)
    try:
        with warnings.catch_warnings(action="ignore"):
            names, cells_of = _open_astropy(stream, kind) if kind else _open_parquet(stream)
            places = _places(names, required, wanted)
            table = pd.DataFrame(
                {key: cells_of(names[at]) for key, at in places.items()}, dtype=str
            )
    except TableError:
        raise
    except Exception as error:  # each library has its own kinds
        raise TableError(f"is damaged, or holds no table: {error}") from error
    table.index += 1
    return table[(table != "").any(axis=1)]


def _open_astropy(stream: IO[bytes], kind: str) -> tuple[list[str], Callable[[str], list[str]]]:
    from astropy.table import Table

    options = {"use_names_over_ids": True} if kind == "votable" else {}
    source = stream.read().decode("utf-8-sig") if kind == "ascii.ecsv" else stream
    table = Table.read(source, format=kind, **options)
    return table.colnames, lambda name: list(map(_as_text, table[name].tolist()))


def _open_parquet(stream: IO[bytes]) -> tuple[list[str], Callable[[str], list[str]]]:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(stream)
    return file.schema_arrow.names, lambda name: list(
        map(_as_text, file.read([name])[0].to_pylist())
    )


def _as_text(value: object) -> str:
    if value is None or value != value:
        return ""
    return value.decode() if isinstance(value, bytes) else str(value)


def _read_csv(text: IO[str], required: Wanted, wanted: Wanted) -> pd.DataFrame:
    header_line, delimiter, names = _find_header(text, required)
    places = _places(names, required, wanted)
    rows, lines = [], []
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            line = header_line + reader.line_num
            if len(cells) > len(names) and any(map(str.strip, cells[len(names) :])):
                raise TableError(
                    f"has more cells in line {line} than its header has names: "
                    f"put quotes around text that holds “{delimiter}”."
                )
            row = [unguard_text(cells[at]) if at < len(cells) else "" for at in places.values()]
            if any(map(str.strip, row)) and cells != names:
                rows.append(row)
                lines.append(line)
    except csv.Error as error:
        line = (lines[-1] if lines else header_line) + 1
        raise TableError(f"cannot be read from line {line} on: {error}.") from error
    return pd.DataFrame(rows, lines, list(places), dtype=str)


def _find_header(text: IO[str], required: Wanted) -> tuple[int, str, list[str]]:
    """The first line that names every required column; or else the line that comes closest."""
    best_score, best = (-1, 0), None
    for number, line in enumerate(islice(text, _MAX_LINES_ABOVE_HEADER), 1):
        for delimiter in _DELIMITERS if line.strip() else ():
            names = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True))
            found = len(_find(names, required))
            if found == len(required) and (len(names) > 1 or delimiter == _DELIMITERS[-1]):
                return number, delimiter, names
            if (found, len(names)) > best_score:
                best_score, best = (found, len(names)), (number, delimiter, names)
    if best is None:
        raise TableError("is empty.")
    return best


def _find(names: Sequence[str], wanted: Wanted) -> dict[str, list[int]]:
    plain = [_plain(name) for name in names]
    found = {}
    for key, aliases in wanted.items():
        if alias := next((each for each in map(_plain, aliases) if each in plain), None):
            found[key] = [index for index, name in enumerate(plain) if name == alias]
    return found


def _places(names: Sequence[str], required: Collection[str], wanted: Wanted) -> dict[str, int]:
    found = _find(names, wanted)
    if missing := [
        key if key in wanted[key] else wanted[key][0] for key in required if key not in found
    ]:
        shown = ", ".join(name[:40] for name in names[:12]) + (", …" if len(names) > 12 else "")
        raise TableError(f"has no column “{'” or “'.join(missing)}”. Its columns are: {shown}.")
    for first, *again in found.values():
        if again:
            raise TableError(f"has more than one column called “{names[first]}”.")
    return {key: indices[0] for key, indices in found.items()}


def _plain(name: str) -> str:
    return re.sub(r"[\s_#-]+", "", name).casefold()


def to_numbers(column: pd.Series) -> pd.Series:
    """NaN where there is no number. Only for values under 1,000, whose comma must be decimal."""
    return pd.to_numeric(column.str.replace(",", ".").str.replace("−", "-"), errors="coerce")
