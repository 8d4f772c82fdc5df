"""The catalogue's rows: the answers first, and then its own columns."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from PySide6.QtCore import QAbstractTableModel, Qt, Signal

from galmorph_gui.arrays import Array
from galmorph_gui.review.catalogue_rows import Review
from galmorph_gui.tables.cells import to_text, typed
from galmorph_gui.ui.plain_table import DECORATION, DISPLAY, NO_PARENT, Index, PlainTable
from galmorph_gui.ui.state.lane import Lane
from galmorph_gui.ui.theme import class_dot


def _quantity(name: str) -> Callable[[Review], Array | None]:
    return lambda review: review.answers.catalogue.quantities.get(name)


# Each has a width and a way to its values.
_ANSWERS: dict[str, tuple[int, Callable[[Review], Array | None]]] = {
    "Model’s type": (100, lambda review: review.predicted),
    "p_early": (62, lambda review: review.answers.p_early),
    "Your type": (84, lambda review: review.corrected),
    "Diagram": (112, lambda review: review.diagram_types),
    "M_r": (68, _quantity("M_r")),
    "g − i": (56, _quantity("g-i")),
    "R50/R90": (70, _quantity("R50/R90")),
}


class _Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.review: Review | None = None
        self.rows: Array = np.empty(0, int)
        self.names: list[str] = []

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        is_title = role == DISPLAY and orientation == Qt.Orientation.Horizontal
        return self.names[section] if is_title else None

    def data(self, index: Index, role: int = 0) -> object:
        if role > DECORATION or self.review is None:
            return None
        row, column = int(self.rows[index.row()]), index.column()
        if column >= len(_ANSWERS):
            cells = self.review.answers.catalogue.table[column - len(_ANSWERS)]
            return to_text(cells.slice(row, 1))[0].as_py() if role == DISPLAY else None
        values = _ANSWERS[self.names[column]][1](self.review)
        value: Any = "" if values is None else values[row]
        if isinstance(value, str):
            return value if role == DISPLAY else class_dot(value) if value else None
        return f"{value:.3f}" if role == DISPLAY and np.isfinite(value) else None


class RowsTable(PlainTable):
    chosen = Signal()  # the selection or the current row has changed

    def __init__(self, lane: Lane) -> None:
        self._rows = _Rows()
        super().__init__(self._rows)
        self._lane = lane
        self.horizontalHeader().sectionClicked.connect(self._sort)
        self.selectionModel().selectionChanged.connect(lambda *_: self.chosen.emit())

    @property
    def rows(self) -> Array:
        return self._rows.rows

    @property
    def selected(self) -> Array:
        parts = [self.rows[span.start : span.stop] for span in self.selected_spans()]
        return np.concatenate([self.rows[:0], *parts])

    @property
    def current(self) -> int | None:
        at = self.currentIndex().row()
        return int(self.rows[at]) if at >= 0 else None

    def show_rows(self, review: Review | None, rows: Array, *, is_sorted: bool = False) -> None:
        model, before = self._rows, self._rows.names
        self._lane.drop("sort")
        model.beginResetModel()
        model.review, model.rows = review, rows
        model.names = [*_ANSWERS, *review.answers.catalogue.table.column_names] if review else []
        model.endResetModel()
        self.horizontalHeader().setSortIndicatorShown(is_sorted)
        if model.names != before and len(rows):
            for column, name in enumerate(model.names):
                texts = name, str(model.data(model.index(0, column), DISPLAY))[:24]
                fitting = max(map(self.fontMetrics().horizontalAdvance, texts)) + 24
                self.setColumnWidth(
                    column, _ANSWERS[name][0] if column < len(_ANSWERS) else fitting
                )
        self.selectRow(0)
        self.chosen.emit()

    def refresh(self, review: Review) -> None:
        """New labels for the same rows."""
        self._rows.review = review
        self.viewport().update()

    def go_to(self, row: int) -> None:
        for at in np.flatnonzero(self.rows == row):
            self.selectRow(int(at))

    def _sort(self, column: int) -> None:
        review, rows, header = self._rows.review, self.rows, self.horizontalHeader()
        if review is None:
            return
        name, order = self._rows.names[column], header.sortIndicatorOrder()

        def sort() -> Array:
            if column < len(_ANSWERS):
                values = _ANSWERS[name][1](review)
                keys = pa.array(rows if values is None else values[rows], from_pandas=True)
            else:
                keys = typed(
                    to_text(review.answers.catalogue.table[column - len(_ANSWERS)]).take(rows)
                )
            way = "ascending" if order == Qt.SortOrder.AscendingOrder else "descending"
            return np.asarray(rows[pc.array_sort_indices(keys, way).to_numpy()])

        self._lane.submit(
            sort, lambda rows: self.show_rows(self._rows.review, rows, is_sorted=True), key="sort"
        )
