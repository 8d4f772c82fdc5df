"""Choose three single-band files, and save and open them as one colour image."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from galmorph_gui.progress import Monitor
from galmorph_gui.ui import dialogs, widgets
from galmorph_gui.ui.path_field import PathField
from galmorph_gui.ui.state.session import Session

_BANDS = {
    "Red": "longest wavelength, such as i",
    "Green": "middle one, such as r",
    "Blue": "shortest, such as g",
}
_HINT = "They are aligned on the sky and saved as one FITS cube, which the models see in colour."


class CompositeDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Colour composite")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        self.fields = [PathField(f"The {hint}") for hint in _BANDS.values()]
        self.save = widgets.button("Save and open…", self._save, "primary")
        form = widgets.form(zip(_BANDS, self.fields, strict=True))
        for field in self.fields:
            field.edit.textChanged.connect(self._enable)
        buttons = widgets.row(None, widgets.button("Cancel", self.reject), self.save)
        self.setLayout(
            widgets.column(form, widgets.text(_HINT, "muted", wrap=True), buttons, margin=14)
        )
        self.setMinimumWidth(520)
        self._enable()

    def _enable(self) -> None:
        self.save.setEnabled(all(field.path for field in self.fields))

    def _save(self) -> None:
        session, paths = self._session, [str(field.path) for field in self.fields]
        target = dialogs.save_path(
            self, "Save the composite", "colour", "FITS (*.fits)", confirm=False
        )

        def write(monitor: Monitor) -> Path | None:
            from galmorph_gui.images.composite import write_composite

            if target:
                write_composite(paths, target)
            return target

        if target and session.errand.is_free():
            session.errand.start(
                "Aligning the bands", write, lambda path: session.visit([str(path)])
            )
            self.accept()
