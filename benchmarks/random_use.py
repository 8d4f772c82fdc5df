"""Use the window at random, and report every unexpected error and any growth.

python benchmarks/random_use.py SECONDS [SEED] [ACTIONS_PER_SECOND]
"""

import faulthandler
import os
import random
import shutil
import sys
import time
import traceback
from collections import deque
from contextlib import chdir
from pathlib import Path

import psutil
from common import DATA, IMAGES, megabytes, scratch
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QSplitterHandle,
    QTextEdit,
)

from galmorph_gui.locations import RESOURCES
from galmorph_gui.training import download
from galmorph_gui.ui import dialogs
from galmorph_gui.ui.application import open_window

REPORTS = 12
LEFT = Qt.MouseButton.LeftButton
CONTROLS = (
    *(QAbstractButton, QComboBox, QSlider, QAbstractScrollArea),
    *(QLineEdit, QAbstractSpinBox, QSplitterHandle),
)
KEYS = [
    getattr(Qt.Key, f"Key_{name}")
    for name in (
        *"12345AUNTQBOZFHX",
        *("Tab", "Backtab", "Space", "Return", "Escape", "Backspace", "Less", "Minus"),
        *("Left", "Right", "Up", "Down", "PageUp", "PageDown", "Home", "End"),
    )
]


def answer_dialogs(draw, files, folder):
    """Those that would wait for a person; and nothing may be downloaded or shown in a browser."""
    suffixes = ".csv", ".fits", ".png", ".pdf", ".reg", ".galmorph", ".zip"
    QFileDialog.getOpenFileName = lambda *_: (str(draw.choice(files)), "")
    QFileDialog.getOpenFileNames = lambda *_: ([str(file) for file in draw.sample(files, 4)], "")
    QFileDialog.getExistingDirectory = lambda *_: str(folder)
    dialogs.save_path = lambda *_, **__: Path(
        f"{draw.randrange(5)}{draw.choice(suffixes)}"
    ).absolute()
    dialogs.ask_text = lambda *_: draw.choice(["", "a", "<b>"])
    dialogs.confirm = lambda *_: draw.random() < 0.5
    dialogs.open_report = lambda _: None
    download.download = lambda *_: draw.sample(files, 3)
    os.environ["HF_HUB_OFFLINE"] = "1"


def act(draw, window):
    """Do one thing, and say what."""
    dialog = next((each for each in window.findChildren(QDialog) if each.isVisible()), None)
    if (top := QApplication.activePopupWidget() or dialog) and draw.random() < 0.2:
        top.close()
        return f"closed {type(top).__name__}"
    (dialog or window).activateWindow()
    chance = draw.random()
    if chance < 0.3:
        target = QApplication.activePopupWidget() or QApplication.focusWidget() or window
        QTest.keyClick(target, key := draw.choice(KEYS))
        return key.name
    if chance < 0.65 and not top:
        usual = ["inspect", "gallery", "catalogue", "next"] * 4
        name = draw.choice([name for name in (*window.commands, *usual) if name != "quit"])
        window.commands[name].trigger()
        return name
    found = [each for kind in CONTROLS for each in (dialog or window).findChildren(kind)]
    usable = [each for each in found if each.isVisible() and each.isEnabled()]
    return use(draw, draw.choice(usable)) if usable else "nothing"


def use(draw, control):
    name = f"{type(control).__name__} {control.accessibleName() or control.toolTip()}"
    if not isinstance(control, QComboBox):
        target = control.viewport() if isinstance(control, QAbstractScrollArea) else control
        start, end = (
            QPoint(draw.randint(0, target.width()), draw.randint(0, target.height()))
            for _ in range(2)
        )
        # Dragging selected text would wait for a real mouse.
        if isinstance(control, QTextEdit | QPlainTextEdit) or draw.random() < 0.5:
            end = start
        QTest.mousePress(target, LEFT, pos=start)
        QTest.mouseMove(target, end, 20)
        QTest.mouseRelease(target, LEFT, pos=end)
    elif control.count():
        control.setCurrentIndex(index := draw.randrange(control.count()))
        control.activated.emit(index)
        control.textActivated.emit(control.currentText())
    return name


def usage():
    process = psutil.Process()
    own, *helpers = megabytes(process)
    return (
        f"{own:.0f} MB, {process.num_threads()} threads, {len(process.open_files())} files, "
        f"{len(QApplication.allWidgets())} widgets; {len(helpers)} helpers, {sum(helpers):.0f} MB"
    )


def main(seconds, seed=0, rate=1):
    draw, errors, recent, done = random.Random(seed), set(), deque(maxlen=6), 0

    def report(kind, error, trace):
        if (text := "".join(traceback.format_exception(error))) not in errors:
            errors.add(text)
            print(f"After {list(recent)}:\n{text}", flush=True)

    images = shutil.copytree(RESOURCES / "samples", Path("images").absolute())
    for image in IMAGES[:30]:
        shutil.copyfile(image, images / image.name)
    tables = sorted((DATA / "photometry").rglob("*.csv"))
    files = [*sorted(images.iterdir()), *sorted((DATA / "fits_forms").glob("*.fits")), *tables]
    answer_dialogs(draw, files, images)
    sys.excepthook = report
    window, started = open_window([str(images), str(tables[-1])], None), time.monotonic()
    for part in range(1, REPORTS + 1):
        while time.monotonic() - started < seconds * part / REPORTS:
            faulthandler.dump_traceback_later(300, exit=True)  # the window has hung
            pause, loop = round(draw.choice([30, 100, 870, 3000]) / rate), QEventLoop()
            QTimer.singleShot(0, lambda: recent.append(act(draw, window)))
            QTimer.singleShot(pause, loop.quit)
            loop.exec()
            done += 1
        print(f"{time.monotonic() - started:.0f} s, {done:,} actions: {usage()}", flush=True)
    window.close()
    print(f"{len(errors)} unexpected errors")
    return bool(errors)


if __name__ == "__main__":
    faulthandler.enable()
    application = QApplication([])
    with scratch() as home, chdir(home):
        sys.exit(main(*map(int, sys.argv[1:])))
