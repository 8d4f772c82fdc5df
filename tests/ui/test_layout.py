from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider


def test_the_layout_and_the_choices_come_back(launch, samples):
    user = launch(samples / "simulated_spiral.fits")
    user.press("Ctrl+T", "Ctrl+U", "Ctrl+U", "F3", "F6", "Ctrl+Shift+L")
    handle = (splitter := user.window.inspect.splitter).handle(1)
    before, left = splitter.sizes(), Qt.MouseButton.LeftButton
    QTest.mousePress(handle, left, pos=QPoint(9, 4))
    QTest.mouseMove(handle, QPoint(9, -56))
    QTest.mouseRelease(handle, left)
    assert (sizes := splitter.sizes())[0] == before[0] - 60
    size = user.window.size()
    user.press("Ctrl+Alt+2")
    user.window.close()

    again = launch()
    again.window.resize(size)  # the test's screen is too small for it
    assert again.window.lab.basis.isVisible() and again.window.commands["light"].isChecked()
    again.press("Ctrl+1")
    view, layer = again.window.inspect, again.window.inspect.viewer.layer
    assert view.splitter.sizes() == sizes
    assert (layer.stretch.currentText(), layer.colour_map.currentText()) == ("Linear", "Inverted")
    assert layer.histogram.isVisible() and not view.measurements.isVisible()
    assert layer.renderer.overview.levels.ndim == 2


def test_a_small_screen_shows_all_and_tab_reaches_all(launch, samples, sdss, saved, home):
    names = "geometry", "view", "stretch", "inspect_splitter", "thumbnail_side", "light"
    (home / "settings.ini").write_text("[General]\n" + "".join(f"{n}=0junk\n" for n in names))
    user = launch(samples / "simulated_elliptical.fits", saved(sdss[:50]))
    window = user.window
    window.resize(1366, 705)
    for key in ("Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+4"):
        user.press(key)
        reached = set()
        for _ in range(70):
            reached.add(QApplication.focusWidget())
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        for kind in (QAbstractButton, QComboBox, QLineEdit, QSlider):
            for control in window.findChildren(kind):
                group = getattr(control, "group", lambda: None)()  # arrows move within one
                is_own = not control.parent().inherits("QLineEdit") and not group
                if control.isVisible() and control.isEnabled() and is_own:
                    assert {control, control.focusProxy()} & reached, (key, control.toolTip())

    user.press("Ctrl+1")
    view = window.inspect
    assert window.width() == 1366 and view.shape.facts.visibleRegion().contains(
        view.shape.facts.rect().bottomLeft()
    )
    assert view.votes.facts.facts["Roundness"].count("%") == 3
    centre = view.viewer.canvas.box.viewRect().center()
    user.press("Ctrl+Right", "Ctrl+Up")
    moved = view.viewer.canvas.box.viewRect().center() - centre
    assert moved.x() > 0 and moved.y() > 0


def test_every_view_fits_a_small_screen_in_a_large_font(
    qapp, request, launch, samples, sdss, saved
):
    usual, large = qapp.font(), qapp.font()
    large.setPointSize(11)  # as on GNOME
    qapp.setFont(large)
    request.addfinalizer(lambda: qapp.setFont(usual))
    user = launch(samples / "simulated_elliptical.fits", saved(sdss[:50]))
    user.press("Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+4")
    least = user.window.minimumSizeHint()
    assert least.width() <= 1366 and least.height() <= 705
    user.window.resize(1366, 705)
    user.press("Ctrl+1")
    for box in user.window.inspect.viewer.layer.choices.values():
        assert box.width() >= box.sizeHint().width()
