"""Start Qt and show the window."""

import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from galmorph_gui.ui.state.memory import collect_garbage_on_gui_thread, give_back_freed_memory
from galmorph_gui.ui.window import MainWindow


def run_window(paths: list[str], project: Path | None) -> int:
    application = QApplication(["galmorph"])
    window = open_window(paths, project)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    sys.excepthook = lambda kind, error, trace: report_surprise(window, error)
    return application.exec()


def report_surprise(window: MainWindow, error: BaseException) -> None:
    from galmorph_gui.ui.dialogs.surprises import SurpriseDialog

    (window.findChild(SurpriseDialog) or SurpriseDialog(window)).report(error)


def open_window(paths: list[str], project: Path | None) -> MainWindow:
    os.environ.setdefault("PYQTGRAPH_QT_LIB", "PySide6")
    sys.setswitchinterval(0.0001)  # how long a worker thread may keep the GUI thread waiting
    window = MainWindow()
    collect_garbage_on_gui_thread(window.session)
    give_back_freed_memory(window.session)
    window.show()
    QApplication.processEvents()  # the rest loads once the welcome page has been painted
    QTimer.singleShot(15, window, lambda: window.start(paths, project))
    return window
