import gc
import multiprocessing
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from galmorph_gui.ui.application import open_window


class User:
    """Drives one real window."""

    def __init__(self, qtbot, paths, project):
        self._qtbot = qtbot
        self.window = open_window([str(path) for path in paths], project)
        self.session, self.collection = self.window.session, self.window.session.collection
        qtbot.waitUntil(lambda: self.session.manifest is not None, timeout=60_000)
        self.wait()

    def wait(self):
        for _ in range(2):
            self._qtbot.wait(20)
            self._qtbot.waitUntil(lambda: self.session.is_idle, timeout=120_000)

    def focus(self):
        self.window.activateWindow()
        self._qtbot.waitUntil(lambda: QApplication.activeWindow() is self.window)

    def press(self, *keys):
        """As fast as keys can come, and then wait."""
        self.focus()
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(
                QApplication.focusWidget() or self.window,
                combination.key(),
                combination.keyboardModifiers(),
            )
        self.wait()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def click(self, widget):
        assert widget.isEnabled() and widget.isVisible()
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton)
        self.wait()

    def choose(self, box, text):
        assert box.findText(text) >= 0
        box.setCurrentText(text)
        box.activated.emit(box.currentIndex())
        box.textActivated.emit(text)
        self.wait()

    @property
    def labels(self):
        return [item.annotation.label for item in self.collection.items]

    @property
    def shown(self):
        return [item.name for item in self.collection.shown]


@pytest.fixture
def launch(qtbot):
    """Opens windows, and fails the test if closing them leaves a thread or a process."""
    users = []

    def start(*paths, project=None):
        users.append(User(qtbot, paths, project))
        return users[-1]

    yield start
    for user in users:
        user.window.close()
        user.window.deleteLater()
    qtbot.wait(10)
    gc.unfreeze()
    gc.enable()
    gc.collect()
    assert "lane" not in [thread.name for thread in threading.enumerate()]
    assert not multiprocessing.active_children()


@pytest.fixture
def answer_with(monkeypatch):
    """Makes every file dialog give this path."""

    def answer(path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        monkeypatch.setattr("galmorph_gui.ui.dialogs.save_path", lambda *_, **__: path)

    return answer
