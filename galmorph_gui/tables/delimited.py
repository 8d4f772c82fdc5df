"""CSV as people save it: any delimiter, a title above the header, blank and ragged rows."""

import csv
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

import pyarrow as pa

from galmorph_gui.errors import TableError
from galmorph_gui.tables.cells import AS_WRITTEN
from galmorph_gui.tables.names import Choice, Wanted, find

_DELIMITERS = ",;\t|"
_MAX_LINES_ABOVE_HEADER = 100
_ROWS_PER_CHUNK = 500  # few enough that the window's thread is never kept waiting


def read_delimited(text: IO[str], expected: Wanted, choose: Choice) -> tuple[pa.Table, list[int]]:
    """The chosen columns as they are written, and each row's line."""
    head = list(islice(text, _MAX_LINES_ABOVE_HEADER))
    header_line, delimiter, names = _find_header(head, expected)
    chosen, lines = choose(names), []

    def rows() -> Iterator[list[str]]:
        body = chain(head[header_line:], text)
        reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
        for cells in reader:
            line = header_line + reader.line_num
            if len(cells) != len(names):
                if any(map(str.strip, cells[len(names) :])):
                    raise TableError(
                        f"has more cells in line {line} than its header has names: "
                        f"put quotes around text that holds “{delimiter}”."
                    )
                cells += [""] * (len(names) - len(cells))
            if any(map(str.strip, cells)) and cells != names:
                lines.append(line)
                yield [cells[at] for at in chosen]

    schema = pa.schema([pa.field(names[at], pa.string(), metadata=AS_WRITTEN) for at in chosen])
    batches, remaining = [], rows()
    try:
        while chunk := list(islice(remaining, _ROWS_PER_CHUNK)):
            columns = [pa.array(cells, pa.string()) for cells in zip(*chunk, strict=True)]
            batches.append(pa.record_batch(columns, schema))
    except csv.Error as error:
        line = (lines[-1] if lines else header_line) + 1
        raise TableError(f"cannot be read from line {line} on: {error}.") from error
    return pa.Table.from_batches(batches, schema).combine_chunks(), lines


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
