"""The Catalogue view, on as many rows as the paper classified."""

import sys
from pathlib import Path

from common import large_catalogue, scratch, watch

ROWS = int(sys.argv[1]) if sys.argv[1:] else 316_031


def view(source):
    from PySide6.QtWidgets import QApplication

    from galmorph_gui.photometry.diagram import Boundaries, Corner
    from galmorph_gui.ui.application import open_window

    _application = QApplication([])
    window = open_window([], None)
    watch(window, "start", lambda: None)
    watch(window, "show the view", window.commands["catalogue"].trigger)
    watch(window, "open", lambda: window.catalogues.open(str(source)))
    page, catalogue = window.catalogue, window.session.catalogue
    watch(window, "zoom", lambda: page.diagram.box.scaleBy((0.8, 0.8)))
    watch(window, "select most", lambda: page.diagram.box.dragged.emit((0, 0), (1.2, 1), True))
    watch(window, "scroll", page.table.scrollToBottom)
    watch(window, "sort", lambda: page.table.horizontalHeader().sectionClicked.emit(8))
    watch(window, "label a row", window.commands["early"].trigger)
    watch(
        window, "move a boundary", lambda: catalogue.set_boundaries(Boundaries(Corner(1.1, 0.35)))
    )
    watch(window, "drop duplicates", window.commands["drop_duplicates"].trigger)
    window.close()


if __name__ == "__main__":
    with scratch() as home:
        catalogue = large_catalogue(Path(home, "catalogue.csv"), ROWS)
        view(catalogue)
