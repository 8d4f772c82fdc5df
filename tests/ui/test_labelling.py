import csv
import sqlite3
from contextlib import closing

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit, QTableWidgetItem
from sklearn.datasets import load_sample_image

from galmorph_gui.classify.prediction import FLAGS
from galmorph_gui.errors import ProjectError
from galmorph_gui.review.project import Project
from galmorph_gui.ui import dialogs
from galmorph_gui.ui.dialogs.classes import ClassesDialog
from galmorph_gui.ui.gallery.tile import describe


def test_fast_keys_each_label_the_right_image(launch, samples):
    user = launch(samples)
    user.press("4", "A", "Right", "U", "5", "Left", "Left", "Backspace")
    assert user.labels[:6] == ["odd", "elliptical", None, None, "non-galaxy", None]
    assert user.collection.position == 3


def test_the_window_waits_for_the_disk_and_stays_put_if_it_fails(
    launch, samples, qtbot, monkeypatch
):
    user = launch(samples)
    user.focus()
    with closing(sqlite3.connect(user.session.store.path, isolation_level=None)) as rival:
        rival.execute("BEGIN EXCLUSIVE")
        QTest.keyClick(user.window, "1")
        qtbot.wait(200)
        assert (user.collection.position, user.labels[0]) == (0, None)
    user.wait()
    assert (user.collection.position, user.labels[0]) == (1, "spiral")

    def fail(*_):
        raise ProjectError("The disk is full.")

    monkeypatch.setattr(Project, "apply", fail)
    user.press("2", "3")
    assert (user.collection.position, user.labels[1]) == (1, None)
    assert user.window.banner.message.text() == "The disk is full."


def test_notes_tags_and_undo_survive_a_restart_and_a_moved_folder(launch, samples, tmp_path):
    user = launch(samples)
    user.press("N")
    user.type("a 12 arm")
    user.press("Return", "T")
    user.type("lens, ring")
    user.press("Return", "1", "2", "N")
    user.type("unfinished")
    user.window.close()
    again = launch(samples.rename(tmp_path / "moved"))
    first, _, third = (item.annotation for item in again.collection.items[:3])
    assert (first.label, first.tags, *first.notes.values()) == (
        "spiral",
        ("lens", "ring"),
        "a 12 arm",
    )
    assert list(third.notes.values()) == ["unfinished"]
    again.press("Ctrl+Z", "Ctrl+Z")
    assert (again.labels[:2], again.collection.position) == (["spiral", None], 1)
    again.press("Ctrl+Y")
    assert again.labels[:2] == ["spiral", "elliptical"]


def test_many_thumbnails_are_labelled_as_one_step(launch, samples):
    user = launch(samples)
    user.press("Ctrl+2")
    grid, modifier = user.window.gallery.grid, Qt.KeyboardModifier
    for position, held in (
        (1, modifier.NoModifier),
        (3, modifier.ShiftModifier),
        (6, modifier.ControlModifier),
    ):
        QTest.mouseClick(
            grid.viewport(), Qt.MouseButton.LeftButton, held, grid.area_of(position).center()
        )
    user.press("4")
    assert [n for n, label in enumerate(user.labels) if label] == [1, 2, 3, 6]
    user.press("Ctrl+Z")
    assert not any(user.labels)
    user.press("Ctrl+A", "A")
    assert user.labels == [item.model_label for item in user.collection.items]
    QTest.mouseDClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=grid.area_of(4).center())
    user.wait()
    assert (
        user.window.inspect.isVisible() and user.window.inspect.viewer.name.text() == "hubble_5.png"
    )


def test_filters_search_counts_and_the_review_queue(launch, samples, qtbot):
    (samples / "broken.jpg").touch()
    user = launch(samples)
    gallery = user.window.gallery
    user.press("Ctrl+2", "Right", "5", "Ctrl+F")
    user.type("SIMUL")
    user.press("Return")
    assert len(user.shown) == 3
    user.press("Ctrl+0")
    for state, names in {
        "Could not be read": ["broken.jpg"],
        "Person and model disagree": ["hubble_1.png"],
    }.items():
        user.choose(gallery.filters.boxes["state"], state)
        assert user.shown == names
    user.press("Ctrl+0", "Q")
    confidences = [item.confidence for item in user.collection.shown[:8]]
    assert confidences == sorted(confidences) and user.collection.position == 0
    assert gallery.review.progress.text() == "1 of 10 labelled"
    assert sum(int(bar.figure) for bar in gallery.review.counts.bars) == 9
    assert user.collection.summary.person_and_model.counts == {("non-galaxy", "spiral"): 1}


def test_the_table_sorts_and_shares_the_selection(launch, samples):
    user = launch(samples)
    user.press("Ctrl+2", "Ctrl+G")
    table = user.window.gallery.table
    for _ in range(2):
        table.horizontalHeader().sectionClicked.emit(0)
    user.wait()
    assert table.model().index(0, 0).data() == "simulated_spiral.fits"
    user.press("Down", "Shift+Down", "3")
    assert [table.model().index(row, 1).data() for row in range(4)] == [
        None,
        "edge-on",
        "edge-on",
        None,
    ]
    assert table.currentIndex().row() == 3


def test_blind_mode_hides_the_flags_that_hint_at_the_label(launch, tmp_path):
    Image.fromarray(load_sample_image("flower.jpg")).save(photograph := tmp_path / "a.png")
    user = launch(photograph)
    pane, item = user.window.inspect.classification, user.collection.current
    assert FLAGS["unfamiliar"] in pane.flags.text()
    user.press("B")
    assert FLAGS["unfamiliar"] not in pane.flags.text() + describe(item, blind=True)


def test_blind_mode_hides_the_model_everywhere(launch, samples):
    user = launch(samples)
    user.press("B", "A", "4")
    pane, gallery = user.window.inspect.classification, user.window.gallery
    assert user.labels[:2] == ["odd", None]
    assert pane.label.text() == "Hidden" and not pane.confidence.text()
    assert not any(bar.share for bar in pane.bars.bars) and not any(pane.opinions.facts.values())
    user.press("Ctrl+2")
    assert sum(
        int(bar.figure) for bar in gallery.review.counts.bars
    ) == 1 and gallery.table.isColumnHidden(2)
    before = gallery.grid.grab().toImage()
    for item in user.collection.items:
        item.model_label = "odd"
    assert gallery.grid.grab().toImage() == before


def test_own_classes_and_keys(launch, samples):
    user = launch(samples)
    user.press("Ctrl+K")
    dialog = user.window.findChild(ClassesDialog)
    dialog.table.setItem(5, 0, QTableWidgetItem("ring"))
    for key, problem in (("a", "taken by “Accept"), ("r", "")):
        dialog.table.setItem(5, 1, QTableWidgetItem(key))
        dialog.accept()
        assert problem in dialog.problem.text() and dialog.isVisible() == bool(problem)
    user.wait()
    user.press("R")
    assert user.labels[0] == "ring"


def test_two_windows_on_one_project_see_each_other(launch, samples, qtbot):
    one, two = launch(samples), launch(samples)
    one.press("1")
    two.press("Right", "2")
    qtbot.waitUntil(lambda: one.labels[:2] == two.labels[:2] == ["spiral", "elliptical"])


def test_projects_keep_their_own_labels_and_a_foreign_file_is_refused(
    launch, samples, tmp_path, answer_with
):
    user = launch(samples)
    default = user.session.store.path
    user.press("1")
    answer_with(tmp_path / "new.galmorph")
    user.press("Ctrl+N")
    assert user.labels[0] is None and "new" in user.window.windowTitle()
    answer_with(samples / "hubble_1.png")
    user.press("Ctrl+P")
    assert "not a GalMorph project" in user.window.banner.message.text()
    answer_with(default)
    user.press("Ctrl+P")
    assert user.labels[0] == "spiral"


def test_export_import_and_copy(launch, samples, tmp_path, answer_with):
    user = launch(samples)
    user.press("4", "2")
    answer_with(tmp_path / "out.csv")
    user.press("Ctrl+E")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [rows[0][name] for name in ("label", "person_label", "model_label")] == [
        "odd",
        "odd",
        "spiral",
    ]
    assert rows[8]["label"] == rows[8]["model_label"] == "spiral" and rows[0]["labelled_at"]
    answer_with(tmp_path / "sorted")
    user.press("Ctrl+Shift+C")
    assert (tmp_path / "sorted" / "odd" / "hubble_1.png").exists()

    answer_with(table := tmp_path / "theirs.csv")
    table.write_text("path,label,labeller\nhubble_1.png,odd,other\nhubble_2.png,spiral,other\n")
    user.press("Ctrl+I")
    assert "1 of 2 agree" in user.window.findChild(QPlainTextEdit).toPlainText()
    user.press("Q")
    assert user.shown[0] == "hubble_2.png" and user.labels[1] == "elliptical"
    assert sorted(file.suffix for file in samples.iterdir()) == [".fits"] * 3 + [".png"] * 6


def test_an_export_comes_back_with_its_authors_and_no_question(
    launch, samples, tmp_path, answer_with, monkeypatch
):
    user = launch(samples)
    user.press("4", "N")
    user.type("a ring?")
    user.press("Return")
    answer_with(tmp_path / "out.csv")
    user.press("Ctrl+E")
    monkeypatch.setattr(dialogs, "ask_text", lambda *_: "asked")
    other = launch(samples, project=tmp_path / "other.galmorph")
    other.press("Ctrl+I")
    assert other.labels[0] == "odd"
    assert other.collection.items[1].annotation.notes == {user.session.store.me: "a ring?"}


@pytest.mark.parametrize(
    ("typed", "name"), [("a", "a.csv"), ("z0.1_sample", "z0.1_sample.csv"), ("a.fits", "a.fits")]
)
def test_a_typed_name_gets_its_extension(qtbot, tmp_path, monkeypatch, typed, name):
    monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
    assert dialogs.save_path(None, "", str(tmp_path / typed), dialogs.TABLES) == tmp_path / name


def test_a_batch_pauses_cancels_and_goes_on(launch, data, qtbot):
    user = launch()
    batch, bar = user.session.batch, user.window.status.batch
    user.session.open([str(data / "gz2" / "images")])
    qtbot.waitUntil(lambda: batch.progress[1] > 50, timeout=60_000)
    bar.pause.click()
    qtbot.wait(300)
    done = batch.progress[1]
    qtbot.wait(300)
    assert batch.progress[1] == done and bar.words.text() == f"Paused: {done:,} of 10,170"
    user.click(bar.cancel)
    assert not bar.isVisible() and all(item.result for item in user.collection.items[:done])
    user.window.commands["classify"].trigger()
    qtbot.waitUntil(lambda: batch.progress[1] > done + 50, timeout=60_000)


def test_labels_show_and_export_though_no_batch_has_run(
    launch, samples, tmp_path, answer_with, monkeypatch
):
    user = launch(samples)
    user.press("Right", "Right", "4")
    monkeypatch.setattr(user.session.batch, "classify", lambda *_, **__: None)
    user.session.open([str(samples)])
    user.wait()
    assert user.labels[2] == "odd"
    user.session.open([str(samples.rename(tmp_path / "moved"))])
    user.wait()
    answer_with(tmp_path / "out.csv")
    user.press("Ctrl+E")
    assert (
        list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))[2]["label"] == "odd"
    )


def test_many_unclassified_files_can_be_labelled_at_once(launch, data, monkeypatch):
    user = launch()
    monkeypatch.setattr(user.session.batch, "classify", lambda *_, **__: None)
    user.session.open([str(data / "hart16" / "images")])
    user.wait()
    user.press("Ctrl+A", "4")
    assert user.labels == ["odd"] * 263


def test_my_labels_follow_my_new_name(launch, samples, monkeypatch):
    user = launch(samples)
    user.press("1", "2")
    monkeypatch.setattr("galmorph_gui.ui.dialogs.ask_text", lambda *_: "observer")
    monkeypatch.setattr("galmorph_gui.ui.dialogs.confirm", lambda *_: True)
    user.press("Ctrl+Shift+K")
    user.press("Ctrl+Z")
    assert [item.annotation.labels for item in user.collection.items[:2]] == [
        {"observer": "spiral"},
        {},
    ]


def test_a_project_that_is_away_is_reported_and_not_forgotten(launch, samples, tmp_path):
    launch(samples).window.close()
    launch(samples, project=(path := tmp_path / "away.galmorph")).window.close()
    path.unlink()
    user = launch()
    assert user.window.banner.isVisible() and user.session.settings.value("project") == str(path)
