import csv

import pytest
from astropy.io import fits

from galmorph_gui.classify.measurement import measure_file
from galmorph_gui.morphology.shapes.flags import SHAPE_FLAGS
from galmorph_gui.morphology.shapes.psf import Seeing


@pytest.fixture
def galaxies(data, labelled):
    picture = labelled("gz2", split="train", label="spiral")[0][0]
    return str(data / "fits_galaxies" / "PGC0023498.fits"), picture


def shown(qtbot, user):
    """The pane's facts, once it is filled."""
    pane = user.window.inspect.shape
    qtbot.waitUntil(lambda: pane.shapes.measurement is not None, timeout=60_000)
    return pane.facts.facts


def test_the_pane_follows_the_galaxy_and_the_psf(launch, qtbot, galaxies, answer_with, tmp_path):
    user = launch(*galaxies)
    pane, failures = user.window.inspect.shape, []
    user.session.failed.connect(failures.append)

    def enter(text):
        user.focus()
        pane.seeing.setFocus()
        pane.seeing.selectAll()
        user.type(text)
        user.press("Return")

    facts, values = shown(qtbot, user), measure_file(galaxies[0]).values
    assert facts["Gini"] == f"{values['gini']:.2f}"
    assert facts["Petrosian radius"].startswith(f"{values['petrosian_radius_arcsec']:.1f}″")
    assert facts["Position angle"].endswith("E of N") and pane.notes.text() == SHAPE_FLAGS["no-psf"]

    enter("3px")
    sharpened = shown(qtbot, user)["Sérsic index"]
    assert float(sharpened) > float(facts["Sérsic index"]) and not pane.notes.isVisible()
    enter("wide")
    assert "not a seeing width" in failures[0] and pane.seeing.text() == "3 px"
    assert user.labels == [None, None]

    fits.writeto(tmp_path / "star.fits", Seeing.parse("3px").kernel(None))
    answer_with(tmp_path / "star.fits")
    user.click(pane.psf)
    assert pane.seeing.text() == "star.fits" and shown(qtbot, user)["Sérsic index"] == sharpened

    user.press("Ctrl+2", "Right")
    qtbot.wait(200)
    assert pane.shapes.measurement is None
    user.press("Ctrl+1")
    assert "″" not in shown(qtbot, user)["Petrosian radius"]
    assert pane.notes.text() == SHAPE_FLAGS["stretched"]


def test_an_export_holds_what_the_command_gives(launch, galaxies, answer_with, tmp_path):
    (tmp_path / "empty.png").touch()
    user = launch(*galaxies, tmp_path / "empty.png")
    user.window.inspect.shape.shapes.set_seeing("1.5")
    answer_with(tmp_path / "out.csv")
    user.press("Ctrl+Alt+E")
    with (tmp_path / "out.csv").open() as file:
        linear, picture, empty = csv.DictReader(file)
    expected = measure_file(galaxies[0], Seeing(1.5)).values["sersic_index"]
    assert float(linear["sersic_index"]) == pytest.approx(expected, rel=1e-3)
    assert linear["model_label"] and "no-psf" not in linear["shape_flags"]
    assert "stretched" in picture["shape_flags"] and float(picture["gini"]) > 0
    assert (empty["gini"], empty["shape_error"]) == ("", "The file is empty.")
