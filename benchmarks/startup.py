"""From starting Python to the first painted window, against an empty pyqtgraph window."""

import statistics
import subprocess
import sys
import time

from common import scratch

STOP_AT_FIRST_PAINT = """
import os
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QWidget

class Watcher(QObject):
    def eventFilter(self, target, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False

watcher, show = Watcher(), QWidget.show
QWidget.show = lambda self: (QApplication.instance().installEventFilter(watcher), show(self))
"""
PROGRAMS = {
    "GalMorph": "from galmorph_gui.cli import main; main([])",
    "pyqtgraph": "import pyqtgraph as g; g.mkQApp(); w = g.GraphicsLayoutWidget()\n"
    "w.show(); g.exec()",
}

times = {name: [] for name in PROGRAMS}
with scratch():
    for _ in range(11):
        for name, program in PROGRAMS.items():
            started = time.perf_counter()
            subprocess.run(
                [sys.executable, "-c", STOP_AT_FIRST_PAINT + program], check=True, timeout=20
            )
            times[name].append(time.perf_counter() - started)
ours, peer = map(statistics.median, times.values())
print(f"Window: {ours:.2f} s; empty pyqtgraph window {peer:.2f} s; {ours / peer:.2f}×")
