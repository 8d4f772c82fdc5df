import csv
import shutil

import numpy as np
import pytest
from astropy.io import fits
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from galmorph_gui.photometry.diagram import Boundaries
from galmorph_gui.review.query import PHOTOMETRY_DISAGREES
from galmorph_gui.ui.catalogue.columns_dialog import ColumnsDialog
from galmorph_gui.ui.catalogue.galaxy_form import GalaxyForm

LEFT = Qt.MouseButton.LeftButton


def on_screen(diagram, point):
    return diagram.mapFromScene(diagram.box.mapViewToScene(QPointF(*point)))


def drag(user, diagram, start, end):
    start, end = on_screen(diagram, start), on_screen(diagram, end)
    QTest.mouseMove(diagram.viewport(), start, 30)
    QTest.mousePress(diagram.viewport(), LEFT, pos=start)
    for place in ((start + end) / 2, end):
        QTest.qWait(30)
        QTest.mouseMove(diagram.viewport(), place)
    QTest.mouseRelease(diagram.viewport(), LEFT, pos=end)
    user.wait()


def test_select_correct_export_and_come_back(launch, sdss, saved, samples, answer_with, tmp_path):
    user = launch(samples, saved(sdss[:600]))
    view, catalogue = user.window.catalogue, user.session.catalogue
    assert view.isVisible() and len(view.table.rows) == 600
    assert user.window.model_box.currentText() == "best"
    drag(user, view.diagram, (0.5, 0.42), (0.75, 0.52))
    known = catalogue.review.answers.catalogue.quantities
    chosen = view.table.selected
    assert (
        len(chosen) > 20
        and known["g-i"][chosen].max() < 0.76
        and known["R50/R90"][chosen].min() > 0.41
    )
    user.press("1")
    assert np.flatnonzero(catalogue.review.corrected == "early").tolist() == chosen.tolist()
    assert not any(user.labels)  # the same key labels images in the other views
    user.press("2", "Ctrl+Z")
    drag(user, view.diagram, Boundaries().early, (1.1, 0.36))
    assert catalogue.boundaries.early == pytest.approx((1.1, 0.36), abs=0.01)
    answer_with(tmp_path / "out.csv")
    user.press("Ctrl+E")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [row["objid"] for row in rows] == sdss["objid"][chosen].tolist()
    assert {(row["predicted_type"], row["final_type"]) for row in rows} == {("late", "early")}
    user.press("Ctrl+1", "1")
    assert user.labels[0] == "spiral"
    user.window.close()

    saved(sdss[:600][::-1])  # labels go with the galaxies, not with their row numbers
    again = launch().session.catalogue
    assert (599 - np.flatnonzero(again.review.corrected == "early"))[
        ::-1
    ].tolist() == chosen.tolist()
    assert again.boundaries == catalogue.boundaries


def test_columns_cuts_axes_order_and_the_form(launch, sdss, saved):
    user = launch(saved(sdss[:300].rename(columns={"modelMag_u": "ultraviolet"})))
    view = user.window.catalogue
    assert "no magnitudes in u" in view.empty.message.text()
    user.press("Ctrl+Alt+C")
    dialog = user.window.findChild(ColumnsDialog)
    assert dialog.boxes["g"].currentText() == "modelMag_g"
    user.choose(dialog.boxes["u"], "ultraviolet")
    user.click(dialog.apply)
    assert view.galaxy.facts.facts["M_r"] == "−20.55" and view.galaxy.verdict.text() == "Late type"
    user.press("Ctrl+Alt+P")
    far = (sdss["redshift"][:300].astype(float) >= 0.1).sum()
    assert view.summary.dropped.facts["Cut: redshift of 0.1 or more"] == str(far)
    user.choose(view.axes[1], "petroR90_r")
    assert 4 < view.diagram.points[:, 1].min() < 5 and not view.diagram.handles[0].isVisible()
    header = view.table.horizontalHeader()
    header.setSortIndicator(1, Qt.SortOrder.DescendingOrder)
    header.sectionClicked.emit(1)
    user.wait()
    assert (np.diff(user.session.catalogue.review.answers.p_early[view.table.rows]) <= 0).all()

    user.press("Ctrl+Alt+G")
    form = user.window.findChild(GalaxyForm)
    for role, field in form.fields.items():
        field.setText(sdss[f"modelMag_{role}" if len(role) == 1 else role][0].replace(".", ","))
    user.wait()
    assert form.answer.facts.facts["M_r"] == "−20.55"
    form.fields["redshift"].setText("-1")
    user.wait()
    assert "not a positive redshift" in form.answer.flags.text()


def test_images_and_photometry_together(launch, sdss, saved, samples, tmp_path):
    early, late = (sdss[sdss["label"] == kind].index[:2] for kind in ("early", "late"))
    (folder := tmp_path / "images").mkdir()
    shutil.copy(samples / "simulated_elliptical.fits", folder / f"{sdss['objid'][early[0]]}.fits")
    shutil.copy(samples / "simulated_edge_on.fits", folder / "unknown.fits")
    pixels = fits.getdata(samples / "simulated_spiral.fits")
    header = fits.Header(
        {"CTYPE1": "RA---TAN", "CTYPE2": "DEC--TAN", "CDELT1": -1e-4, "CDELT2": 1e-4}
    )
    for axis, name in ((1, "ra"), (2, "dec")):
        header[f"CRVAL{axis}"], header[f"CRPIX{axis}"] = (
            float(sdss[name][early[1]]),
            len(pixels) / 2,
        )
    fits.writeto(folder / "red_spiral.fits", pixels, header)
    user = launch(folder, saved(sdss[: max(*early, *late) + 1]))
    view, inspect = user.window.catalogue, user.window.inspect
    assert [item.photometric_type for item in user.collection.items] == ["early", "early", ""]
    user.choose(view.filter, PHOTOMETRY_DISAGREES)
    assert view.table.rows.tolist() == [early[1]]
    place = on_screen(view.diagram, view.diagram.points[0])
    QTest.mouseClick(view.diagram.viewport(), LEFT, pos=place)
    QTest.mouseDClick(view.diagram.viewport(), LEFT, pos=place)
    QTest.mouseRelease(view.diagram.viewport(), LEFT, pos=place)
    user.wait()
    assert inspect.isVisible() and user.collection.current.name == "red_spiral.fits"
    assert (
        inspect.photometry.verdict.text() == "Early type"
        and "disagrees" in inspect.photometry.flags.text()
    )
    user.press("Right")
    assert not inspect.photometry.isVisible()
    user.press("Q")
    assert user.shown[0] == "red_spiral.fits"


def test_the_wizard_trains_on_the_open_catalogue_and_its_corrections(launch, sdss, saved):
    user = launch(saved(sdss[:200].drop(columns="label")))
    view = user.window.catalogue
    for name, key in (("Early", "1"), ("Late", "2")):
        user.choose(view.filter, name)
        view.table.selectAll()
        user.press(key)
    user.press("Ctrl+Shift+T")
    wizard = user.window.wizard
    assert sum(int(words.split()[0]) for words in wizard.data.counts.values()) == 200
    user.click(wizard.next)
    for name in ("best", "logistic", "naive-bayes"):
        wizard.photometry.methods[name].toggle()
    user.click(wizard.next)
    user.click(wizard.next)
    assert wizard.page is wizard.results and wizard.results.table.columnCount() == 2
    user.click(wizard.next)
    user.click(wizard.next)
    assert user.session.catalogue.review.answers.model.startswith("my-logistic@")
    assert user.session.manifest.name == "galmorph"
