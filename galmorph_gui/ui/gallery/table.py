"""The gallery's rows as a sortable table."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    Qt,
)
from PySide6.QtGui import QShowEvent

from galmorph_gui.review.item import Item
from galmorph_gui.review.query import ORDERS
from galmorph_gui.tables.columns import valid_text
from galmorph_gui.ui.plain_table import DECORATION, DISPLAY, NO_PARENT, Index, PlainTable
from galmorph_gui.ui.state.collection import Collection
from galmorph_gui.ui.theme import class_dot

# Each column is named after its order, and has a width and a way to write its value.
_COLUMNS: dict[str, tuple[int, Callable[[Any], str]]] = {
    "Name": (190, str),
    "Your label": (115, str),
    "Model’s label": (120, str),
    "Confidence": (100, "{:.3f}".format),
    "Flags": (130, str),
    "RA": (90, "{:.5f}".format),
    "Dec": (90, "{:+.5f}".format),
    "Tags": (80, str),
    "Note": (80, str),
}
_NAMES = list(_COLUMNS)
_FROM_THE_MODEL = ("Model’s label", "Confidence", "Flags")


class _Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.items: list[Item] = []

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.items)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(_NAMES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        is_title = role == DISPLAY and orientation == Qt.Orientation.Horizontal
        return _NAMES[section] if is_title else None

    def data(self, index: Index, role: int = 0) -> object:
        if role > DECORATION:
            return None
        name, item = _NAMES[index.column()], self.items[index.row()]
        value = valid_text(item.name) if name == "Name" else ORDERS[name](item)
        if value is None:
            return None
        if role == DISPLAY:
            return _COLUMNS[name][1](value)
        return class_dot(value) if name.endswith("label") else None


class Table(PlainTable):
    def __init__(self, collection: Collection) -> None:
        self._collection, self._rows = collection, _Rows()
        self._is_syncing = True
        super().__init__(self._rows)
        self._is_syncing = False
        self.horizontalHeader().sectionClicked.connect(self._sort)
        for column, (width, _) in enumerate(_COLUMNS.values()):
            self.setColumnWidth(column, width)
        self.selectionModel().selectionChanged.connect(self._tell_collection)
        collection.shown_changed.connect(self._follow_collection)
        collection.selection_changed.connect(self._follow_collection)
        collection.items_changed.connect(self.viewport().update)
        collection.query_changed.connect(self._show_query)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_collection()

    def _sort(self, column: int) -> None:
        query = self._collection.query
        is_again = query.order == _NAMES[column] and not query.descending
        self._collection.set_query(order=_NAMES[column], descending=is_again)

    def _show_query(self) -> None:
        query, header = self._collection.query, self.horizontalHeader()
        for name in _FROM_THE_MODEL:
            self.setColumnHidden(_NAMES.index(name), query.blind)
        header.setSortIndicatorShown(query.order in _NAMES)
        if query.order in _NAMES:
            header.setSortIndicator(_NAMES.index(query.order), Qt.SortOrder(int(query.descending)))

    def _tell_collection(self) -> None:
        if self._is_syncing:
            return
        rows = {row for span in self.selected_spans() for row in span}
        self._is_syncing = True
        self._collection.go_to(self.currentIndex().row(), rows)
        self._is_syncing = False

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self._tell_collection()

    def _follow_collection(self) -> None:
        collection, rows = self._collection, self._rows
        if self._is_syncing or not self.isVisible():
            return
        self._is_syncing = True
        if rows.items is not collection.shown:
            rows.beginResetModel()
            rows.items = collection.shown
            rows.endResetModel()
        selection = QItemSelection()
        for _, run in groupby(
            enumerate(sorted(collection.selected)), lambda pair: pair[1] - pair[0]
        ):
            numbers = [row for _, row in run]
            selection.select(rows.index(numbers[0], 0), rows.index(numbers[-1], len(_NAMES) - 1))
        flag = QItemSelectionModel.SelectionFlag
        self.selectionModel().setCurrentIndex(rows.index(collection.position, 0), flag.NoUpdate)
        self.selectionModel().select(selection, flag.ClearAndSelect)
        self._is_syncing = False
