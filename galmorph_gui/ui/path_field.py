"""A path to type or to browse for."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from galmorph_gui.ui import widgets


class PathField(QWidget):
    changed = Signal()

    def __init__(self, hint: str, *, file: bool = True, folder: bool = False) -> None:
        super().__init__()
        self.edit = widgets.field(hint)
        self.edit.editingFinished.connect(self._finish_typing)
        layout = widgets.row(self.edit, spacing=4)
        if file:
            layout.addWidget(
                widgets.button(
                    "File…", lambda: self.set(QFileDialog.getOpenFileName(self, hint)[0])
                )
            )
        if folder:
            layout.addWidget(
                widgets.button(
                    "Folder…", lambda: self.set(QFileDialog.getExistingDirectory(self, hint))
                )
            )
        self.setLayout(layout)

    @property
    def path(self) -> Path | None:
        typed = self.edit.text().strip().strip("\"'")
        return Path(typed).expanduser() if typed else None

    def set(self, path: str | Path) -> None:
        if path:
            self.edit.setText(str(path))
            self.changed.emit()

    def _finish_typing(self) -> None:
        if self.edit.isModified():
            self.edit.setModified(False)
            self.changed.emit()
