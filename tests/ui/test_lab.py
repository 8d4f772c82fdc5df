import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from galmorph_gui.morphology.spectra import P, Q
from galmorph_gui.ui.inspect.spectrum import Spectrum
from galmorph_gui.ui.lab.charts import Agreement, Chart

LEFT = Qt.MouseButton.LeftButton


def enter_lab(user):
    user.press("Ctrl+4")
    return user.window.lab


def click_moment(user, spectrum, x, y):
    place = spectrum.plot.mapFromScene(spectrum.plot.getViewBox().mapViewToScene(QPointF(x, y)))
    QTest.mouseMove(spectrum.plot.viewport(), place)
    QTest.mouseClick(spectrum.plot.viewport(), LEFT, pos=place)
    user.wait()


def error_of(page):
    return float(page.reconstruction.error.text().split()[1].rstrip("%"))


def change_in(agreement):
    return float(agreement.note.text().split()[-1].rstrip("%"))


def test_everything_follows_the_sliders_with_no_image_open(launch):
    lab = enter_lab(user := launch())
    page, panel = lab.simulator, lab.controls.simulator
    assert page.answers.label.text() == "galmorph: spiral" and all(
        page.answers.others.facts.values()
    )
    assert user.window.minimumSizeHint().width() <= 1366
    assert user.window.minimumSizeHint().height() <= 700
    for slider in panel.sliders.values():
        before = page.reconstruction.cutout.image, page.reconstruction.rebuilt.image
        stems = page.spectrum.stems.getData()[1]
        slider.setFocus()
        user.press("PgUp")
        assert page.reconstruction.cutout.image != before[0]
        assert page.reconstruction.rebuilt.image != before[1]
        assert (page.spectrum.stems.getData()[1] != stems).any()
    assert panel.presets.currentIndex() == -1 and panel.topic.text() == "Noise"

    for preset, label in (("Elliptical", "elliptical"), ("Edge-on disc", "edge-on")):
        user.choose(panel.presets, preset)
        assert page.answers.label.text() == f"galmorph: {label}"
    user.press("Ctrl+Alt+]")
    facts = page.physics.facts
    assert panel.presets.currentText() == "Figure 4: n = 2" and facts["Power in q = 0"] == "100.0%"
    assert float(facts["Magnitude from πZ₀⁰"]) == pytest.approx(
        float(facts["by Sérsic"]), abs=0.002
    )

    panel.as_cutout.click()
    for end in ("minimum", "maximum"):
        for slider in panel.sliders.values():
            slider.setValue(getattr(slider, end)())
        user.wait()
        assert error_of(page) > 0 and not user.window.banner.isVisible()

    user.press("Ctrl+Alt+6")
    assert "No image is open" in lab.controls.open_image.note.text()
    assert page.reconstruction.cutout.image.isNull() and not any(page.answers.others.facts.values())
    for keys in ("Ctrl+Alt+2", "Ctrl+Alt+7", "Ctrl+Alt+8"):
        user.press(keys)
    assert lab.classes.proceed.isVisible() and lab.classes.proceed.text() == "Open a folder…"


def test_switching_moments_off_comparing_and_the_papers_figures(launch):
    lab = enter_lab(user := launch())
    user.choose(lab.controls.simulator.presets, "Figure 9: face-on")
    user.press("Ctrl+Alt+2")
    basis, pyramid = lab.basis, lab.basis.pyramid
    whole = error_of(basis)
    QTest.mouseClick(pyramid, LEFT, pos=pyramid.repetition_switch(3).center().toPoint())
    assert error_of(basis) == whole  # two arms have nothing at q = 3
    QTest.mouseClick(pyramid, LEFT, pos=pyramid.repetition_switch(-2).center().toPoint())
    armless = error_of(basis)
    QTest.mouseClick(pyramid, LEFT, pos=pyramid.order_switch(4).center().toPoint())
    assert whole < armless < error_of(basis)
    assert (pyramid.kept == ((P != 4) & (abs(Q) != 2) & (abs(Q) != 3))).all()
    user.press("Ctrl+Alt+0")
    assert error_of(basis) == whole
    QTest.mouseClick(pyramid, LEFT, pos=pyramid.cell(3, -1).center().toPoint())
    user.press("Down", "Right")
    assert basis.moment.name.text() == "p = 4, q = 2"
    user.click(basis.repetition_on)
    assert error_of(basis) == armless
    click_moment(user, basis.spectrum, 20, 0)
    assert basis.moment.name.text().startswith("p = 20") and pyramid.order == 20

    user.press("Ctrl+Alt+7")
    compare, sliders = lab.compare, lab.controls.simulator.sliders
    sliders["rotation"].setValue(71)
    user.wait()
    assert change_in(compare.agreement) < 0.5 and "Only turned" in compare.remark.text()
    sliders["rotation"].setValue(0)
    sliders["inclination"].setValue(60)
    user.wait()
    assert change_in(compare.agreement) > 30 and "Only tilted" in compare.remark.text()
    assert len(compare.spectrum.overlay.getData()[0]) == 2 * 1081
    assert compare.errors.curves[1].getData()[1][-1] == pytest.approx(whole, abs=0.06)

    user.press("Ctrl+Alt+4")
    assert len(lab.figures.figure.findChildren(Spectrum)) == 2
    user.press("Ctrl+Alt+]")
    assert [len(chart.curves) for chart in lab.figures.figure.findChildren(Chart)] == [6, 6]
    user.press("Ctrl+Alt+]", "Ctrl+Alt+]")
    turned, inclined = lab.figures.figure.findChildren(Agreement)
    assert change_in(turned) < 0.5 and change_in(inclined) > 30
    user.press("Ctrl+Alt+[")
    user.click(lab.figures.figure.findChildren(QPushButton)[1])
    assert lab.simulator.isVisible() and sliders["arm_amplitude"].value() == 20


def test_a_moment_in_inspect_shows_its_polynomial(launch, samples):
    user = launch(samples / "hubble_1.png", samples / "hubble_2.png")
    view = user.window.inspect
    cutout = view.reconstruction.cutout.image
    view.reconstruction.slider.setValue(10)
    assert view.reconstruction.cutout.image is cutout
    click_moment(user, view.spectrum, 2, -1)
    popup = QApplication.activePopupWidget()
    assert popup.pane.name.text() == "p = 2, q = 0" and not popup.pane.added.image.isNull()
    QTest.keyClick(popup, Qt.Key.Key_Escape)
    assert QApplication.activePopupWidget() is None
    view.spectrum.setFocus()
    user.press("Right", "Return")
    assert QApplication.activePopupWidget().pane.name.text() == "p = 2, q = 2"
    assert user.collection.position == 0
    QApplication.activePopupWidget().close()


def test_the_open_classes_densities_and_blind_mode(launch, class_folders):
    lab = enter_lab(user := launch(class_folders))
    page = lab.classes
    user.press("Ctrl+Alt+5")
    assert page.proceed.text() == "Measure 32 images"
    user.click(page.proceed)
    densities, mark = page.tally.densities, page.charts.marks[0]
    assert list(densities.counts) == ["elliptical", "spiral"] and page.boundaries.facts
    assert page.tally.model_labelled == sum(densities.counts.values())
    user.press("Ctrl+Alt+]", "]")
    assert mark.value() == pytest.approx(
        page.census.strengths[user.collection.shown[1]][4], rel=1e-4
    )
    assert mark.isVisible() and sum(bar.share for bar in page.bars.bars) == pytest.approx(1)
    user.choose(page.grouping, "Galaxy or not (Figure 8)")
    assert "two classes" in page.notice.text() and page.notice.isVisible()
    user.choose(page.grouping, "Every class")

    user.press("B")
    assert not page.charts.isVisible() and "Only people’s labels" in page.notice.text()
    user.press("Ctrl+1", *"111111", *"444444")
    user.press("Ctrl+4")
    assert page.tally.densities.counts == {"odd": 6, "spiral": 6} and page.tally.model_labelled == 0
    assert not mark.isVisible() and not any(bar.share for bar in page.bars.bars)
    user.press("Ctrl+Alt+1")
    answers = lab.simulator.answers
    assert not any(answers.others.facts.values()) and "Blind" in answers.label.text()
    user.press("B")
    assert answers.label.text() == f"galmorph: {user.collection.current.model_label}"
