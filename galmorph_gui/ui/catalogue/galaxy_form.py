"""Classify one galaxy from typed values."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from galmorph_gui.errors import GalMorphError
from galmorph_gui.photometry.physics import BANDS
from galmorph_gui.ui import widgets
from galmorph_gui.ui.photometry_pane import PhotometryPane
from galmorph_gui.ui.state.session import Session

if TYPE_CHECKING:
    from galmorph_gui.classify.photometric import Answers

_LINES = {
    "modelMag": {band: band for band in BANDS},
    "Extinction": {f"extinction_{band}": band for band in BANDS},
    "Petrosian radii in r": {"petroR50_r": "R50 (″)", "petroR90_r": "R90 (″)"},
    "Redshift": {"redshift": "z"},
}


class GalaxyForm(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Classify one galaxy")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self.fields, self.answer = session, {}, PhotometryPane(None)
        self.answer.setMinimumSize(300, 250)
        grid = QGridLayout()
        for line, (title, roles) in enumerate(_LINES.items()):
            grid.addWidget(widgets.text(title), line, 0)
            for column, (role, hint) in enumerate(roles.items(), 1):
                field = self.fields[role] = widgets.field(hint)
                field.setAccessibleName(role)
                field.setFixedWidth(76)
                field.textChanged.connect(self._classify)
                grid.addWidget(field, line, column)
        advice = widgets.text("Type the five magnitudes. The rest make the answer surer.", "muted")
        close = widgets.row(widgets.button("Close", self.close), None)
        self.setLayout(
            widgets.row(
                widgets.column(advice, grid, None, close), self.answer, margin=14, spacing=16
            )
        )
        self.finished.connect(lambda: session.lane.drop("galaxy"))

    def _classify(self) -> None:
        cells = {role: field.text() for role, field in self.fields.items()}
        manifest = self._session.catalogue.manifest

        def work() -> tuple[Answers | None, int, str]:
            from galmorph_gui.classify.photometric import classify_catalogue
            from galmorph_gui.photometry.catalogue import typed_galaxy

            if not (manifest and all(cells[band].strip() for band in BANDS)):
                return None, 0, ""
            try:
                return classify_catalogue(typed_galaxy(cells), manifest), 0, ""
            except GalMorphError as error:
                return None, 0, str(error)

        self._session.lane.submit(work, lambda answer: self.answer.show_row(*answer), key="galaxy")
