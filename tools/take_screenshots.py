"""Take the pictures in docs/ from the real window. The argument is the folder of labelled data."""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from galmorph_gui.ui.application import open_window
from galmorph_gui.ui.wizard.data_page import GZ2

DOCS = Path(__file__).parents[1] / "docs"


def settle():
    for _ in range(2):
        loop, poll = QEventLoop(), QTimer(interval=500)
        poll.timeout.connect(lambda loop=loop: window.session.is_idle and loop.quit())
        poll.start()
        loop.exec()


if __name__ == "__main__":
    release = Path(sys.argv[1]) / "hart16"
    with tempfile.TemporaryDirectory() as os.environ["GALMORPH_HOME"]:
        application = QApplication([])
        window = open_window([str(release / "images")], None)
        settle()
        collection = window.session.collection
        spirals = [item for item in collection.items if item.model_label == "spiral"]
        collection.go_to(collection.shown.index(max(spirals, key=lambda item: item.confidence)))
        settle()
        window.grab().save(str(DOCS / "inspect.png"))

        window.commands["gallery"].trigger()
        collection.go_to(0)
        for _ in range(9):
            window.commands["accept"].trigger()
        settle()
        window.grab().save(str(DOCS / "gallery.png"))

        window.catalogues.open(str(release.parent / "photometry" / "sdss_gz1.csv"))
        settle()
        window.grab().save(str(DOCS / "catalogue.png"))

        window.commands["lab"].trigger()
        settle()
        window.grab().save(str(DOCS / "lab.png"))

        window.commands["sample_field"].trigger()
        settle()
        window.commands["find_galaxies"].trigger()
        settle()
        window.inspect.viewer.canvas.frame((470, 200), 640, 280)
        settle()
        window.grab().save(str(DOCS / "field.png"))

        window.commands["train"].trigger()
        page = window.wizard.data
        page.source.setCurrentText(GZ2)
        os.chdir(release)
        names = "gz2_hart16_excerpt.csv", "gz2_filename_mapping_excerpt.csv", "images"
        for field, name in zip(page.gz2.files.values(), names, strict=True):
            field.set(name)
        settle()
        window.wizard.grab().save(str(DOCS / "wizard.png"))
        window.close()
