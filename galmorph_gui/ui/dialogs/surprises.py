"""An unexpected error goes into a log and a short dialog, and the work goes on."""

import logging
import platform
import traceback
from contextlib import closing, suppress
from importlib.metadata import version
from logging.handlers import RotatingFileHandler

from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget

from galmorph_gui.locations import user_folder
from galmorph_gui.tables.columns import valid_text
from galmorph_gui.ui import widgets

_LOG_BYTES = 1 << 20


class SurpriseDialog(QDialog):
    """One for the window, so that an error that repeats does not bury it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Something went wrong")
        self._log, self._seen = user_folder() / "errors.log", set[str]()
        words = f"Your labels are safe, and you can go on. The details are also in {self._log}."
        self.details = QPlainTextEdit(readOnly=True)
        copy = widgets.button("Copy the details", self._copy)
        buttons = widgets.row(None, copy, widgets.button("Go on", self.close, "primary"))
        advice = widgets.text(valid_text(words), wrap=True)
        self.setLayout(widgets.column(advice, self.details, buttons, margin=14, spacing=10))
        self.resize(640, 300)

    def report(self, error: BaseException) -> None:
        about = f"GalMorph {version('galmorph-gui')} on {platform.platform()}\n"
        details = valid_text(about + "".join(traceback.format_exception(error)))
        if details in self._seen:
            return
        self._seen.add(details)
        with (
            suppress(OSError),
            closing(RotatingFileHandler(self._log, "a", _LOG_BYTES, 1, "utf-8")) as log,
        ):
            log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            log.emit(logging.makeLogRecord({"msg": details}))
        self.details.setPlainText(details)
        self.show()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
