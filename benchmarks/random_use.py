"""Use the window at random, and report every unexpected error and any growth.

python tools/random_use.py DATA SECONDS [SEED]
"""

import faulthandler
import random
import shutil
import sys
import tempfile
import threading
import time
import traceback
from collections import deque
from os import environ
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QPlainTextEdit,
    QSlider,
    QTextEdit,
)

from galmorph_gui.locations import RESOURCES
from galmorph_gui.ui import dialogs
from galmorph_gui.ui.application import open_window

LEFT = Qt.MouseButton.LeftButton


def answer_dialogs(files, home):
    suffixes = ".csv", ".fits", ".png", ".pdf", ".reg", ".galmorph", ".zip"
    QFileDialog.getOpenFileName = lambda *_: (str(draw.choice(files)), "")
    QFileDialog.getOpenFileNames = lambda *_: ([str(file) for file in draw.sample(files, 4)], "")
    QFileDialog.getExistingDirectory = lambda *_: str(home / "images")
    dialogs.save_path = lambda *_, **__: home / f"{draw.randrange(5)}{draw.choice(suffixes)}"
    dialogs.ask_text = lambda *_: draw.choice(["", "a", "<b>"])
    dialogs.confirm = lambda *_: draw.random() < 0.5
    dialogs.open_report = lambda _: None


def act(window):
    dialog = next((each for each in window.findChildren(QDialog) if each.isVisible()), None)
    if dialog and draw.random() < 0.2:
        dialog.close()
        return "closed a dialog"
    if not dialog and draw.random() < 0.5:
        name = draw.choice([*window.commands, *["inspect", "gallery", "catalogue", "next"] * 4])
        action = (
            draw.choice(window.commands.on_images.actions())
            if name == "quit"
            else window.commands[name]
        )
        action.trigger()
        return action.text()
    kinds = QAbstractButton, QComboBox, QSlider, QAbstractScrollArea
    controls = [each for kind in kinds for each in (dialog or window).findChildren(kind)]
    if not (controls := [each for each in controls if each.isVisible() and each.isEnabled()]):
        return "nothing"
    control = draw.choice(controls)
    if isinstance(control, QComboBox) and control.count():
        control.setCurrentIndex(index := draw.randrange(control.count()))
        control.activated.emit(index)
        control.textActivated.emit(control.currentText())
    elif not isinstance(control, QComboBox):
        target = control.viewport() if isinstance(control, QAbstractScrollArea) else control
        start, end = (
            QPoint(draw.randint(0, target.width()), draw.randint(0, target.height()))
            for _ in range(2)
        )
        is_text = isinstance(
            control, QTextEdit | QPlainTextEdit
        )  # whose drags wait for a real mouse
        QTest.mousePress(target, LEFT, pos=start)
        QTest.mouseMove(target, end := start if is_text else draw.choice([start, end]), 20)
        QTest.mouseRelease(target, LEFT, pos=end)
    return f"{type(control).__name__} {control.accessibleName() or control.toolTip()}"


def report(kind, error, trace):
    text = "".join(traceback.format_exception(error))
    if text not in errors:
        errors.add(text)
        print(f"After {list(recent)}:\n{text}", flush=True)


if __name__ == "__main__":
    data, seconds = Path(sys.argv[1]), float(sys.argv[2])
    draw, errors, recent = random.Random("".join(sys.argv[3:])), set(), deque(maxlen=6)
    with tempfile.TemporaryDirectory() as environ["GALMORPH_HOME"]:
        home = Path(environ["GALMORPH_HOME"])
        images = shutil.copytree(RESOURCES / "samples", home / "images")
        others = [*(data / "fits_forms").glob("*.fits"), *(data / "photometry").rglob("*.csv")]
        answer_dialogs([*images.iterdir(), *others], home)
        sys.excepthook, application = report, QApplication([])
        window = open_window([str(images), str(others[-1])], None)
        started = time.monotonic()
        for quarter in range(1, 5):
            while time.monotonic() - started < seconds * quarter / 4:
                QTimer.singleShot(draw.choice([20, 40, 80, 300]), (loop := QEventLoop()).quit)
                QTimer.singleShot(0, lambda: recent.append(act(window)))
                faulthandler.dump_traceback_later(30, exit=True)  # the window has hung
                loop.exec()
            memory = psutil.Process().memory_info().rss / 1e6
            print(f"{quarter}/4: {memory:.0f} MB, {threading.active_count()} threads", flush=True)
        window.close()
    sys.exit(bool(errors))
