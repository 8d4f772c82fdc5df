"""The look and the row selection that the large tables share."""

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtWidgets import QHeaderView, QTableView

Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()
DISPLAY, DECORATION = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.DecorationRole


class PlainTable(QTableView):
    def __init__(self, rows: QAbstractTableModel) -> None:
        super().__init__()
        rows.setParent(self)
        self.setModel(rows)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        # A header that has the real selection tests each selected cell whenever it is painted.
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.setSelectionModel(QItemSelectionModel(rows, self))
        header.setStretchLastSection(True)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.sectionPressed.disconnect()

    def selected_spans(self) -> list[range]:
        return [range(part.top(), part.bottom() + 1) for part in self.selectionModel().selection()]  # type: ignore[attr-defined]
