"""CSV as people save it: any delimiter, a title above the header, blank and ragged rows."""

import csv
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, chain, islice
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from galmorph_gui.errors import TableError
from galmorph_gui.tables.cells import AS_WRITTEN
from galmorph_gui.tables.names import Choice, Wanted, find

IS_IPAC = "is an IPAC table: save it as CSV, FITS or VOTable."
_DELIMITERS = ",;\t|"
_MAX_LINES_ABOVE_HEADER, _MAX_COMMENT_LINES = 100, 5000
# Few enough that the window's thread is never kept waiting.
_ROWS_PER_CHUNK, _PLAIN_LINES_AT_ONCE = 500, 4000


def read_delimited(
    text: IO[str], expected: Wanted, choose: Choice
) -> tuple[pa.Table, Sequence[int]]:
    """The chosen columns as they are written, and each row's line."""
    head = _head(text)
    line, delimiter, names = _find_header(head, expected)
    below = head[line : line + 4]
    if head[line - 1].startswith("|") and any(row.strip() and "|" not in row for row in below):
        raise TableError(IS_IPAC)
    if head[0].startswith("#") and len(below) > 1 and set(below[1].strip()) == {"-", delimiter}:
        line += 2  # VizieR's units, and the dashes under them
    chosen, body = choose(names), chain(head[line:], text)
    schema = pa.schema([pa.field(names[at], pa.string(), metadata=AS_WRITTEN) for at in chosen])
    batches, lines = [], array("q")
    while (block := list(islice(body, _PLAIN_LINES_AT_ONCE))) and (
        cells := _split_if_plain(block, delimiter, names)
    ):
        columns = [pc.ascii_ltrim(pc.list_element(cells, at), " ") for at in chosen]
        batches.append(pa.record_batch(columns, schema))
        lines.extend(range(line + 1, line + len(block) + 1))
        line += len(block)
    remaining = _rows(chain(block, body), line, delimiter, names)
    for chunk in batched(remaining, _ROWS_PER_CHUNK, strict=False):
        columns = [pa.array([cells[at] for _, cells in chunk], pa.string()) for at in chosen]
        batches.append(pa.record_batch(columns, schema))
        lines.extend(number for number, _ in chunk)
    return pa.Table.from_batches(batches, schema).combine_chunks(), lines


def _head(text: IO[str]) -> list[str]:
    """The lines that may hold the header. VizieR writes a comment above it for each column."""
    head, others = [], 0
    for line in islice(text, _MAX_COMMENT_LINES):
        head.append(line)
        others += not line.startswith("#")
        if others == _MAX_LINES_ABOVE_HEADER:
            break
    return head


def _split_if_plain(block: list[str], delimiter: str, names: list[str]) -> pa.Array | None:
    """Several times faster than `_rows`, where every line is one whole row without quotes."""
    if '"' in "".join(block):
        return None
    cells = pc.split_pattern(pc.ascii_rtrim(pa.array(block), "\r\n"), delimiter)
    starts = set(map(str.strip, pc.list_element(cells, 0).to_pylist()))
    is_even = pc.list_value_length(cells).unique().to_pylist() == [len(names)]
    return cells if is_even and starts.isdisjoint(["", names[0].strip()]) else None


def _rows(
    body: Iterable[str], above: int, delimiter: str, names: list[str]
) -> Iterator[tuple[int, list[str]]]:
    """Each with its line. Blank rows and repeats of the header are passed over."""
    reader, line = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True), above
    try:
        for cells in reader:
            line = above + reader.line_num
            if len(cells) != len(names):
                if any(map(str.strip, cells[len(names) :])):
                    raise TableError(
                        f"has more cells in line {line} than its header has names: "
                        f"put quotes around text that holds “{delimiter}”."
                    )
                cells += [""] * (len(names) - len(cells))
            if any(map(str.strip, cells)) and cells != names:
                yield line, cells
    except csv.Error as error:
        raise TableError(f"cannot be read from line {line + 1} on: {error}.") from error


def _find_header(head: list[str], expected: Wanted) -> tuple[int, str, list[str]]:
    """The first line that names every expected column; or else the line that comes closest."""
    best_score, best = (-1, 0), None
    for number, line in enumerate(head, 1):
        for delimiter in _DELIMITERS if line.strip() else ():
            names = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True))
            found = len(find(names, expected))
            if found == len(expected) and (len(names) > 1 or delimiter == _DELIMITERS[-1]):
                return number, delimiter, names
            if (score := (found, sum(name[:1].isalpha() for name in names))) > best_score:
                best_score, best = score, (number, delimiter, names)
    if best is None:
        raise TableError("is empty.")
    return best
