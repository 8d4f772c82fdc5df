import os
import shutil
import sqlite3
from contextlib import closing, contextmanager

import pytest
from astropy.io import fits
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QWidget

from galmorph_gui.classify.library import user_models
from galmorph_gui.review.project import Project
from galmorph_gui.ui import dialogs, widgets
from galmorph_gui.ui.gallery import tile


@contextmanager
def full_disk(*_):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only(folder):
    folder.chmod(0o555)
    try:
        if os.access(folder, os.W_OK):
            pytest.skip("this user can write anywhere")
        yield
    finally:
        folder.chmod(0o755)


def saved_in(path):
    with closing(Project(path, create=False)) as project:
        return [(each.label, *each.notes.values()) for each in project.annotations().values()]


@pytest.fixture
def questions(monkeypatch):
    """Those that were asked. The answer to each is no."""
    asked = []
    monkeypatch.setattr(dialogs, "confirm", lambda *words: bool(asked.append(words[-1])))
    return asked


@pytest.mark.parametrize("refusal", [full_disk, read_only])
def test_a_disk_that_refuses_loses_nothing(
    launch, samples, tmp_path, answer_with, questions, refusal
):
    (folder := tmp_path / "work").mkdir()
    with refusal(folder):
        pass  # a skip should come before the window
    (earlier := folder / "earlier.csv").write_text("as it was")
    user = launch(*sorted(samples.glob("*.png"))[:3], project=(project := folder / "p.galmorph"))
    user.press("1")
    answer_with(earlier)
    with refusal(folder):
        for key in ("2", "Ctrl+E", "Ctrl+Shift+E", "Ctrl+S"):
            user.press("Esc", key)
            assert (
                user.window.banner.isVisible() and str(folder) in user.window.banner.message.text()
            )
        assert user.collection.position == 1 and user.labels == ["spiral", None, None]
        user.press("N")
        user.type("a faint tail")
        assert not user.window.close() and "could not be saved" in questions[0]
    assert earlier.read_text() == "as it was" and set(folder.iterdir()) == {earlier, project}
    assert user.window.close()
    assert set(saved_in(project)) == {("spiral",), (None, "a faint tail")}


def test_files_vanish_names_stay_text_and_the_last_keys_are_saved(launch, samples, tmp_path):
    markup = "<img src=x><b>&amp;" if os.name != "nt" else "&amp;"
    (folder := tmp_path / "images").mkdir()
    pixels = fits.getdata(samples / "simulated_spiral.fits")
    hdus = [fits.PrimaryHDU(pixels), fits.ImageHDU(pixels, name=markup)]
    fits.HDUList(hdus).writeto(folder / f"{markup}.fits")
    for number in (1, 2, 3, 4):
        shutil.copy(samples / f"hubble_{number}.png", folder)
    user = launch(folder)
    user.press("N")
    user.type(markup)
    user.press("Return")
    tips = [each.toolTip() for each in user.window.findChildren(QWidget)]
    tips = [tip for tip in tips if "amp;" in tip]
    assert tips
    for tip in (*tips, widgets.tooltip(tile.describe(user.collection.current, blind=False))):
        (shown := QTextDocument()).setHtml(tip)
        assert f"{markup}.fits" in shown.toPlainText()
    labels = [each for each in user.window.findChildren(QLabel) if markup in each.text()]
    assert labels and all(each.textFormat() == Qt.TextFormat.PlainText for each in labels)

    if os.name != "nt":  # where an open file cannot be moved
        away = (project := user.session.store.path).rename(tmp_path / "away")
        user.press("1", "Ctrl+R")
        assert "moved or deleted" in user.window.banner.message.text() and not project.exists()
        away.rename(project)

    shutil.rmtree(folder)
    user.press("Right", "Right")
    assert user.window.inspect.viewer.message.text() == "The file does not exist."
    for key in "123":
        QTest.keyClick(user.window, key)
    user.window.close()
    assert set(saved_in(user.session.store.path)) == {
        (None, markup),
        ("spiral",),
        ("elliptical",),
        ("edge-on",),
    }


def test_quitting_during_a_batch_and_a_training(launch, data, class_folders, qtbot, questions):
    user = launch()
    user.press("Ctrl+Shift+T")
    wizard, session = user.window.wizard, user.session
    wizard.data.folder.set(class_folders)
    user.wait()
    user.click(wizard.next)
    wizard.method.repeats.setValue(1000)
    user.click(wizard.next)
    wizard.next.click()
    session.open([str(data / "gz2" / "images")])
    qtbot.waitUntil(
        lambda: "Split" in session.training.progress[0] and session.batch.progress[1] > 5,
        timeout=60_000,
    )
    user.window.commands["quit"].trigger()
    assert user.window.isVisible() and "not finished" in questions[0]
    done = session.batch.progress[1]
    assert user.window.close() and not wizard.isVisible()
    with closing(sqlite3.connect(session.store.path)) as project:
        assert project.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        assert project.execute("SELECT count(*) FROM results").fetchone()[0] >= done
    assert not list(user_models().glob("*"))
