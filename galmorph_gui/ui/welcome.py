"""What the window shows while no image is open."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.theme import DARK, icon


class Welcome(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        emblem = widgets.text()
        emblem.setPixmap(icon("galaxy", DARK.accent).pixmap(88, 88))
        title = widgets.text("Drop galaxies here", "title")
        hint = widgets.text(
            "FITS, JPEG, PNG or TIFF: one image, or a folder of a million.", "muted"
        )
        for label in (emblem, title, hint):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.samples = widgets.button("Try the samples", actions["samples"].trigger, "primary")
        files = widgets.button("Open images…", actions["open_files"].trigger)
        folder = widgets.button("Open a folder…", actions["open_folder"].trigger)
        table = widgets.button("Open a catalogue…", actions["open_catalogue"].trigger)
        buttons = widgets.row(None, self.samples, files, folder, table, None)
        self.setLayout(widgets.column(None, emblem, title, hint, 14, buttons, None, 40))
        self.setFocusProxy(self.samples)
