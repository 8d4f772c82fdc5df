"""What the Catalogue view shows while it has no rows: what to do, or what went wrong."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from galmorph_gui.tables.columns import valid_text
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.state.catalogue import OpenCatalogue

_INVITATION = "Drop a table of SDSS magnitudes here: CSV, FITS, VOTable, ECSV or Parquet."


class EmptyPage(QWidget):
    def __init__(self, catalogue: OpenCatalogue, actions: Actions) -> None:
        super().__init__()
        self._catalogue = catalogue
        self.message = widgets.text(role="notice", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._mend = widgets.button("Columns…", actions["columns"].trigger)
        first = widgets.button("Open a catalogue…", actions["open_catalogue"].trigger, "primary")
        typed = widgets.button("Type one galaxy…", actions["one_galaxy"].trigger)
        buttons = widgets.row(None, first, self._mend, typed, None)
        self.setLayout(widgets.column(None, self.message, buttons, None, 40))
        catalogue.loaded.connect(self._explain)
        catalogue.changed.connect(self._explain)
        self._explain()

    def _explain(self) -> None:
        catalogue = self._catalogue
        waiting = "Reading the catalogue…" if catalogue.is_running else _INVITATION
        self.message.setText(valid_text(catalogue.problem or waiting))
        self._mend.setVisible(bool(catalogue.problem) and catalogue.table is not None)
