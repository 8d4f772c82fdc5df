"""Define the project's classes and their keys."""

from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from galmorph_gui.review.annotation import UNSURE, class_key
from galmorph_gui.review.project import LabelClass
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import RESERVED_KEYS

_HINT = "Type in the last row to add a class. Empty a name to remove one; its labels are kept."


class ClassesDialog(QDialog):
    def __init__(self, classes: list[LabelClass], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Classes and keys")
        self.table = QTableWidget(len(classes) + 1, 2)
        self.table.setHorizontalHeaderLabels(["Class", "Key"])
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.setTabKeyNavigation(False)
        self.table.verticalHeader().hide()
        for row, pair in enumerate(classes):
            for column, value in enumerate(pair):
                self.table.setItem(row, column, QTableWidgetItem(value))
        self.problem = widgets.text(role="warning", wrap=True)
        save = widgets.button("Save", self.accept, "primary")
        buttons = widgets.row(None, widgets.button("Cancel", self.reject), save)
        hint = widgets.text(_HINT, "muted", wrap=True)
        self.setLayout(widgets.column(hint, self.table, self.problem, buttons, margin=14))
        self.resize(400, 430)
        self.table.cellChanged.connect(self._keep_a_free_row)

    def classes(self) -> list[LabelClass]:
        def cell(row: int, column: int) -> str:
            item = self.table.item(row, column)
            return item.text().strip() if item else ""

        rows = range(self.table.rowCount())
        return [LabelClass(cell(row, 0), cell(row, 1).upper()) for row in rows if cell(row, 0)]

    def accept(self) -> None:
        self.problem.setText(_problem(self.classes()))
        if not self.problem.text():
            super().accept()

    def _keep_a_free_row(self, row: int) -> None:
        if row == self.table.rowCount() - 1:
            self.table.insertRow(row + 1)


def _problem(classes: list[LabelClass]) -> str:
    names, keys = {UNSURE}, dict(RESERVED_KEYS)
    for name, key in classes:
        if class_key(name) in names:
            return f"There is already a class “{name}”."
        if len(key) > 1:
            return f"The key for “{name}” must be one character."
        if key and key in keys:
            return f"The key {key} is taken by “{keys[key]}”."
        names.add(class_key(name))
        keys[key] = name
    return "" if classes else "Keep at least one class."
