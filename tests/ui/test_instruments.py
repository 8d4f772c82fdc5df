import numpy as np
import pandas as pd
import pytest
from astropy.io import fits
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from galmorph_gui import read_image, segment
from galmorph_gui.training.datasets import from_project, read_address
from galmorph_gui.ui.dialogs.composite import CompositeDialog
from galmorph_gui.ui.inspect.header_dialog import HeaderDialog

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def pair(samples, tmp_path):
    """A spiral in the middle, at x = 220, and an elliptical at x = 440."""
    spiral, elliptical = (
        fits.getdata(samples / f"simulated_{n}.fits") for n in ("spiral", "elliptical")
    )
    pixels = np.random.default_rng(0).normal(0, 0.05, (220, 550))
    pixels[:, 110:330], pixels[:, 330:] = spiral, elliptical
    fits.writeto(tmp_path / "pair.fits", pixels, fits.Header({"OBJECT": "two", "EXPTIME": 5}))
    return tmp_path / "pair.fits"


def drag(user, *points):
    canvas = user.window.inspect.viewer.canvas
    first, *rest = places = [
        canvas.mapFromScene(canvas.box.mapViewToScene(QPointF(*p))) for p in points
    ]
    QTest.mouseMove(canvas.viewport(), first, 30)
    QTest.mousePress(canvas.viewport(), LEFT, pos=first)
    for place in rest:
        QTest.qWait(30)
        QTest.mouseMove(canvas.viewport(), place)
    QTest.mouseRelease(canvas.viewport(), LEFT, pos=places[-1])
    user.wait()


def test_edits_follow_live_can_be_undone_and_reach_batches_and_training(
    launch, pair, galmorph, tmp_path
):
    user = launch(pair, project=(project := tmp_path / "p.galmorph"))
    inspector, (item,) = user.session.inspector, user.collection.items

    def source():
        return inspector.inspection.analysis.source

    user.press("Z", "F2")
    assert item.model_label == "spiral"
    drag(user, (440, 110))
    assert item.model_label == "elliptical" and source().centre == pytest.approx(
        (439.5, 109.5), abs=2
    )
    user.press("Alt+2")
    drag(user, (440, 110), (440, 160), (440, 205))
    assert source().mask[150:205, 440].all()
    user.press("Ctrl+Z")
    assert not source().mask[200, 440]
    area = source().mask.sum()
    user.window.inspect.viewer.edit_bar.threshold.setValue(15)
    user.wait()
    assert source().mask.sum() < 0.7 * area
    user.press("Alt+4")
    drag(user, (440, 110), (445, 110), (455, 110))
    assert source().centre[0] == pytest.approx(455, abs=3)
    user.press("Ctrl+Z", "Ctrl+Z", "2")

    (row,) = galmorph("classify", pair, "--project", project).rows
    assert row["label"] == "elliptical" and float(row["confidence"]) == item.confidence
    (shape,) = galmorph("measure", pair, "--project", project).rows
    assert (float(shape["x"]), float(shape["y"])) == pytest.approx((440.5, 110.5), abs=0.3)
    (example,) = from_project(project).examples
    assert example.name == "pair.fits" and segment(read_address(example.address)).centre[0] > 400
    user.press("Alt+0")
    assert (
        item.model_label
        == "spiral"
        == galmorph("classify", pair, "--project", project).rows[0]["label"]
    )


def test_a_fields_sources_are_ringed_clicked_labelled_and_kept(launch, pair, answer_with, tmp_path):
    user = launch(pair)
    user.press("Ctrl+Shift+F")
    viewer = user.window.inspect.viewer
    assert sorted(item.model_label for item in user.collection.items[1:]) == [
        "elliptical",
        "spiral",
    ]
    drag(user, (440, 110))
    assert user.collection.current.model_label == "elliptical"
    user.press("4", "Alt+Up")
    assert user.collection.current.name == "pair.fits"
    assert {colour for colour, ring in viewer.marks.rings.items() if not ring.path().isEmpty()} == {
        "#56b4e9",
        "#dd8ab8",
    }
    answer_with(tmp_path / "out.reg")
    user.press("Ctrl+Alt+X")
    (odd,) = [line for line in (tmp_path / "out.reg").read_text().splitlines() if "{odd}" in line]
    assert odd.startswith("image;circle(44")
    answer_with(tmp_path / "sorted")
    user.press("Ctrl+Shift+C")
    (copy,) = (tmp_path / "sorted" / "odd").iterdir()
    section, alone = read_image(copy), segment(fits.getdata(pair)[:, 330:])
    assert segment(section).radius == pytest.approx(alone.radius, rel=0.1)
    assert section.pixels.shape != (220, 550)
    user.window.close()
    assert "odd" in launch().labels


def test_positions_keep_their_names_and_are_not_found_twice(launch, pair, answer_with, tmp_path):
    (table := tmp_path / "places.csv").write_text("name,x,y\nNGC 1,442,110\nNGC 2,900,900\n")
    user, said = launch(pair), []
    user.session.said.connect(said.append)
    answer_with(table)
    user.window.commands["cut_out"].trigger()
    user.wait()
    assert "outside the image: 1" in said[-1] and user.shown[1].startswith("NGC 1 in pair.fits[")
    user.press("Ctrl+Shift+F")
    answer_with(tmp_path / "out.csv")
    user.press("Ctrl+E")
    rows = pd.read_csv(tmp_path / "out.csv").fillna({"id": ""})
    assert sorted(zip(rows["id"], rows["label"], strict=True)) == [
        ("", "spiral"),
        ("NGC 1", "elliptical"),
    ]


def test_hdus_planes_header_histogram_figures_and_composites(launch, pair, answer_with, tmp_path):
    pixels = fits.getdata(pair)
    cube = fits.ImageHDU(np.stack([pixels + n for n in range(8)]), name="CUBE")
    fits.HDUList([fits.PrimaryHDU(pixels, fits.getheader(pair)), cube]).writeto(
        tmp_path / "many.fits"
    )
    user = launch(tmp_path / "many.fits")
    viewer = user.window.inspect.viewer
    user.press("H")
    dialog = user.window.findChild(HeaderDialog)
    dialog.search.setText("expt")
    assert dialog.page.toPlainText().split() == ["EXPTIME", "=", "5"]
    dialog.close()
    for key in ("Alt+Down", "Alt+Right", "Alt+Right"):
        user.press(key)
    assert user.shown == ["many.fits", "many.fits[1][*,*,3]"]
    assert viewer.inspection.image.pixels[0, 0] == pixels[0, 0] + 2

    user.press("F3")
    viewer.layer.histogram.region.setRegion((2.5, 2.6))
    user.press("Ctrl+U")  # another colour map keeps them
    levels = viewer.canvas.overview.image
    assert (levels[pixels < 0.49] == 0).all() and (levels[pixels > 0.61] == 255).all()

    for key, name in (
        ("Ctrl+S", "view.png"),
        ("Ctrl+Alt+S", "figure.png"),
        ("Ctrl+Alt+S", "figure.pdf"),
    ):
        answer_with(tmp_path / name)
        user.press(key)
    with Image.open(tmp_path / "view.png") as view, Image.open(tmp_path / "figure.png") as figure:
        assert view.getpixel((view.width // 2, view.height // 2))[:3] == (255, 255, 255)
        assert figure.getpixel((1175, 925))[:3] == (255, 255, 255) != figure.getpixel((300, 50))[:3]
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")

    user.press("Alt+Down")
    assert user.shown == ["many.fits"]
    user.press("Ctrl+Alt+K")
    dialog = user.window.findChild(CompositeDialog)
    for field in dialog.fields:
        field.set(pair)
    answer_with(tmp_path / "colour.fits")
    user.click(dialog.save)
    assert (
        viewer.inspection.image.pixels.shape == (220, 550, 3) and not viewer.inspection.image.flags
    )


def test_undoing_the_edit_of_a_hidden_image_restores_its_answer(launch, pair, samples):
    user = launch(pair, samples / "hubble_1.png")
    item = user.collection.items[0]
    user.session.editor.change(target=(440, 110))
    user.session.editor.save("Chose")
    user.wait()
    assert item.model_label == "elliptical"
    user.collection.set_query(text="hubble")
    user.wait()
    user.press("Ctrl+Z")
    assert user.shown == ["hubble_1.png"] and item.model_label == "spiral"
