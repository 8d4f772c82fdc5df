"""Show which column is read as what, and let the user change it."""

from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from galmorph_gui.errors import TableError
from galmorph_gui.photometry.columns import ROLES, ColumnMap, Overrides, map_columns, with_bands
from galmorph_gui.photometry.physics import BANDS
from galmorph_gui.ui import widgets

if TYPE_CHECKING:
    import pyarrow as pa


class ColumnsDialog(QDialog):
    def __init__(self, table: pa.Table, columns: ColumnMap | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("The catalogue’s columns")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        table = with_bands(table)
        if columns is None:
            with suppress(TableError):
                columns = map_columns(table, {})
        names = ["(none)", *table.column_names]
        self.boxes = {role: widgets.choice(names, f"The column for {role}") for role in ROLES}
        for role, box in self.boxes.items():
            box.setFixedWidth(160)
            box.setCurrentIndex(columns.places.get(role, -1) + 1 if columns else 0)

        rows, bands = list(self.boxes.items()), len(BANDS)
        groups = rows[:bands], rows[bands : 2 * bands], rows[2 * bands :]
        forms = [widgets.column(widgets.form(group), None) for group in groups]
        self.dereddened = QCheckBox("Extinction has been taken off these magnitudes already")
        self.dereddened.setChecked(bool(columns and columns.dereddened))
        hint = "Only the five magnitudes are needed. Radii and redshifts make the answers surer."
        self.apply = widgets.button("Apply", self.accept, "primary")
        buttons = widgets.row(
            widgets.text(hint, "muted"), None, widgets.button("Cancel", self.reject), self.apply
        )
        self.setLayout(
            widgets.column(
                widgets.row(*forms, spacing=20), self.dereddened, buttons, margin=14, spacing=12
            )
        )

    def overrides(self) -> Overrides:
        prefix = "dered_" * self.dereddened.isChecked()
        return {
            (prefix * (role in BANDS) + role): box.currentText() if box.currentIndex() else ""
            for role, box in self.boxes.items()
        }
