import threading
import warnings

import numpy as np
import pytest
from astropy.io import fits
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from galmorph_gui import load_model, read_image
from galmorph_gui.classify.model import Model
from galmorph_gui.classify.prediction import FLAGS
from galmorph_gui.classify.worker import Worker
from galmorph_gui.ui.actions import MENUS, ON_ROWS


def test_the_first_start_offers_samples_that_are_outlined_decomposed_and_classified(launch):
    user = launch()
    user.click(user.window.welcome.samples)
    view = user.window.inspect
    assert view.isVisible() and len(user.shown) == 9
    assert view.classification.label.text() == "Spiral"
    expected = load_model().classify(read_image(user.collection.current.path)).probabilities
    assert {bar.name: bar.share for bar in view.classification.bars.bars} == expected
    assert list(view.classification.opinions.facts) == [
        "Shape",
        "cnn",
        "zernike-cnn",
        "zernike-svm",
    ]
    assert all(view.classification.opinions.facts.values())
    assert all(len(curve.getData()[0]) > 4 for curve in view.viewer.canvas.overlay.values())
    assert len(view.spectrum.stems.getData()[0]) == 2 * 1081
    assert (
        user.window.minimumSizeHint().width() <= 1366
        and user.window.minimumSizeHint().height() <= 700
    )


def drop(user, *paths):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = (
        Qt.DropAction.MoveAction | Qt.DropAction.CopyAction,
        content,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.ShiftModifier,
    )
    with warnings.catch_warnings(action="ignore"):  # only newer Qts take, and prefer, a QPointF
        entering = QDragEnterEvent(QPoint(300, 300), *how)
    for event in (entering, QDropEvent(QPointF(300, 300), *how)):
        QApplication.sendEvent(user.window, event)
        assert event.isAccepted() and event.dropAction() == Qt.DropAction.CopyAction
    user.wait()


@pytest.mark.parametrize("order", [1, -1])
def test_a_catalogue_dropped_with_images_opens_beside_them(launch, samples, tmp_path, order):
    (table := tmp_path / "galaxy.csv").write_text("u,g,r,i,z\n19.6,17.7,16.8,16.4,16.1\n")
    drop(user := launch(), *[table, samples / "hubble_1.png"][::order])
    assert user.shown == ["hubble_1.png"]
    assert user.session.catalogue.review.counts == {"early": 1, "late": 0}


@pytest.mark.parametrize("second", ["b.csv", "b.galmorph"])
def test_a_dropped_file_that_must_wait_is_named(launch, samples, tmp_path, second):
    for name in ("a.csv", second):
        (tmp_path / name).write_text("u,g,r,i,z\n19.6,17.7,16.8,16.4,16.1\n")
    drop(user := launch(), tmp_path / "a.csv", tmp_path / second, samples / "hubble_1.png")
    assert user.shown == ["hubble_1.png"]
    assert user.session.catalogue.review.counts == {"early": 1, "late": 0}
    assert user.window.banner.isVisible()
    assert f"Not opened: {second}." in user.window.banner.message.text()


def test_dropping_copies_and_arrow_keys_step(launch, samples):
    drop(user := launch(), samples)
    user.press("Right", "Right", "Right", "Left")
    assert user.window.inspect.viewer.name.text() == "hubble_3.png"
    user.press("End", "Right")
    assert user.window.inspect.viewer.name.text() == "simulated_spiral.fits"


def test_menus_open_files_and_remember_them(launch, samples, answer_with):
    user = launch()
    answer_with(samples)
    user.press("Ctrl+Shift+O")
    answer_with(samples / "hubble_2.png")
    user.press("Ctrl+O")
    user.window.close()
    again = launch()
    assert again.shown == ["hubble_2.png"]
    again.window.files.recent_menu.aboutToShow.emit()
    again.window.files.recent_menu.actions()[1].trigger()
    again.wait()
    assert len(again.shown) == 9


def test_the_reconstruction_follows_the_slider(launch, samples):
    user = launch(samples)
    pane, errors = user.window.inspect.reconstruction, []
    for order in (2, 10, 45):
        pane.slider.setValue(order)
        errors.append(float(pane.error.text().split()[1].rstrip("%")))
    assert errors[0] > errors[1] > errors[2]
    full = pane.rebuilt.image.copy()
    user.press("[")
    assert pane.order.text() == "Order 44" and pane.rebuilt.image != full


def test_hovering_names_a_moment(launch, samples):
    spectrum = launch(samples).window.inspect.spectrum
    spectrum.plot.scene().sigMouseMoved.emit(
        spectrum.plot.getViewBox().mapViewToScene(QPointF(4.2, -1))
    )
    assert spectrum.readout.text().startswith("p = 4, q = 2, |Z| = ")


def test_the_cursor_reads_value_and_position_with_north_up(launch, data):
    user = launch(path := data / "fits_forms" / "example_a.fits")
    canvas = user.window.inspect.viewer.canvas
    here, above = (canvas.box.mapViewToScene(QPointF(211, y)) for y in (212, 250))
    canvas.scene().sigMouseMoved.emit(here)
    words = user.window.status.message.text()
    assert f"x 212   y 213   value {fits.getdata(path)[2, 212, 211]:.6g}," in words
    assert "RA 146.7142" in words and "Dec -1.0412" in words and above.y() < here.y()


def test_each_stretch_limit_and_colour_map_looks_different(launch, data):
    user = launch(data / "fits_galaxies" / "PGC0054488.fits")
    viewer = user.window.inspect.viewer
    for box, key in (
        (viewer.layer.stretch, "Ctrl+T"),
        (viewer.layer.limits, "Ctrl+L"),
        (viewer.layer.colour_map, "Ctrl+U"),
    ):
        looks = set()
        for _ in range(box.count()):
            user.press(key)
            picture = viewer.canvas.grab().toImage()
            looks.add(bytes(picture.constBits()))
        assert len(looks) == box.count() - (
            box is viewer.layer.colour_map
        )  # its own colours are grey
    width = viewer.canvas.box.viewRect().width()
    user.press("=", "O")
    assert viewer.canvas.box.viewRect().width() == pytest.approx(0.7 * width)
    assert not viewer.canvas.overlay["galaxy"].isVisible()


def test_every_fits_form_shows_its_image_or_its_fault_in_place(launch, data):
    user = launch(data / "fits_forms")
    view, seen = user.window.inspect, {}
    for name in user.shown:
        is_image = view.viewer.canvas.isVisible()
        seen[name] = view.classification.flags.text() if is_image else view.viewer.message.text()
        user.press("Right")
    assert seen["tb.fits"] == "The FITS file holds a table and no image."
    assert seen["fixed-1890.fits"] == FLAGS["blank"]
    assert not user.window.banner.isVisible() and QApplication.activeModalWidget() is None


def test_a_large_image_sharpens_when_zoomed(launch, tmp_path, qtbot):
    fits.writeto(
        path := tmp_path / "large.fits",
        np.random.default_rng(0).normal(size=(3300, 3400)).astype("f4"),
    )
    canvas = launch(path).window.inspect.viewer.canvas
    assert canvas.overview.image.shape == (1100, 1133)
    canvas.frame((1000, 2000), 100, 100)
    qtbot.waitUntil(lambda: canvas.detail.image is not None)
    covered = canvas.detail.mapRectToParent(canvas.detail.boundingRect())
    assert covered.contains(canvas.box.viewRect()) and covered.width() == pytest.approx(
        canvas.detail.width()
    )


def test_no_file_is_read_and_no_model_run_on_the_gui_thread(launch, samples, monkeypatch):
    threads = {}
    for owner, name in ((Model, "predict"), (Model, "__init__"), (Worker, "call")):
        real = getattr(owner, name)

        def watched(*arguments, name=name, real=real):
            threads.setdefault(name, set()).add(threading.current_thread())
            return real(*arguments)

        monkeypatch.setattr(owner, name, watched)
    launch(samples).press("Right")
    assert len(threads) == 3 and all(
        threading.main_thread() not in each for each in threads.values()
    )


def test_choosing_a_model_classifies_again(launch, samples):
    user = launch(samples)
    user.choose(user.window.model_box, "zernike-svm")
    assert all(len(item.result.prediction.probabilities) == 4 for item in user.collection.items)
    assert "galmorph" in user.window.inspect.classification.opinions.facts


def test_every_command_has_its_own_key():
    commands = [each for menu in MENUS.values() for each in menu if each and each.name != "recent"]
    keys = [key for each in commands if each.name not in ON_ROWS for key in each.keys.split()]
    assert all(command.keys for command in commands) and len(keys) == len(set(keys))
