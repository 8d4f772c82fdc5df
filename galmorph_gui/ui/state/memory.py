"""Keep a window that stays open all day from growing, without stalling it."""

import ctypes
import gc
import platform
import sys

from PySide6.QtCore import QTimer

from galmorph_gui.ui.state.session import Session


def collect_garbage_on_gui_thread(session: Session) -> None:
    """Qt objects must not be freed by a worker thread, and a sweep of everything stalls."""
    modules = 0

    def tidy() -> None:
        nonlocal modules
        gc.collect(0)
        if modules != (modules := len(sys.modules)):
            gc.freeze()  # what imports have made needs no sweeping

    gc.disable()
    timer = QTimer(session, interval=500)
    timer.timeout.connect(tidy)
    timer.start()
    session.collection.opening.connect(lambda: gc.collect())


def give_back_freed_memory(session: Session) -> None:
    """glibc keeps what each thread has freed, and the most that each ever used adds up."""
    if platform.libc_ver()[0] == "glibc":
        timer, trim = QTimer(session, interval=20_000), ctypes.CDLL(None).malloc_trim
        timer.timeout.connect(lambda: session.inspector.opinion_lane.submit(lambda: trim(0)))
        timer.start()
