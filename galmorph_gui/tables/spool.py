"""Rows parked in a temporary file, since some formats must know their sizes first."""

import pickle
from collections.abc import Iterable, Iterator
from itertools import batched
from typing import IO

from galmorph_gui.tables.columns import Columns, Row, valid_text

_CELLS_PER_CHUNK = 100_000


class Spool:
    def __init__(self, file: IO[bytes], columns: Columns, rows: Iterable[Row]) -> None:
        self._file, self.columns = file, columns
        self.row_count = self._chunk_count = 0
        # The longest text in each text column, in UTF-8 bytes.
        self.widths = {index: 1 for index, (_, kind) in enumerate(columns) if kind is str}
        for chunk in batched(map(list, rows), _CELLS_PER_CHUNK // len(columns), strict=False):
            for index, width in self.widths.items():
                for row in chunk:
                    row[index] = text = valid_text(str(row[index] or ""))
                    width = max(width, len(text.encode()))
                self.widths[index] = width
            pickle.dump(chunk, file)
            self.row_count += len(chunk)
            self._chunk_count += 1

    def chunks(self) -> Iterator[list[Row]]:
        """Lists of rows, in which missing text is empty."""
        self._file.seek(0)
        for _ in range(self._chunk_count):
            yield pickle.load(self._file)
