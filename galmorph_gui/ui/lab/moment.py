"""One moment: its polynomial, and what it adds to a galaxy."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QWidget

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.cutout import CUTOUT_SIZE
from galmorph_gui.morphology.spectra import P, Q, polynomials, power_share, typical_reach, with_twin
from galmorph_gui.morphology.zernike import zernike_reconstruct
from galmorph_gui.ui import widgets
from galmorph_gui.ui.picture import Picture

_SENSES = {
    0: "Round: it follows how the light falls off with radius.",
    1: "Lopsided: it answers to more light on one side.",
    2: "Two-fold: it answers to flattening, a bar or two arms.",
    3: "Three-fold: it answers to three arms or a disturbance.",
    4: "Four-fold: it answers to four arms, or a thin or boxy shape.",
}
_NOTHING = 1e-3  # of Z₀⁰; a term that stays below it is drawn faint, not blown up


class MomentPane(widgets.Card):
    def __init__(self) -> None:
        super().__init__()
        self.name, self.figures = widgets.text(role="heading"), widgets.Elided("muted")
        self.polynomial = Picture("Polynomial", "Orange is positive, and blue negative")
        self.added = Picture(
            "What it adds",
            "With its twin at −q, scaled to its own peak. The phase sets how it is turned.",
        )
        self.meaning = widgets.Elided("muted")
        heading = widgets.row(self.name, None, self.figures)
        pictures = widgets.row(self.polynomial, self.added, spacing=6)
        self.setLayout(widgets.column(heading, pictures, self.meaning, margin=10, spacing=4))

    def show_moment(self, moments: Array | None, index: int) -> None:
        p, q, reach = int(P[index]), int(Q[index]), typical_reach(index)
        self.name.setText(f"p = {p}, q = {q}")
        self.meaning.setText(_SENSES.get(abs(q), f"{abs(q)}-fold: it answers to clumps and noise."))
        self.polynomial.show_signed(polynomials(np.array([index]), CUTOUT_SIZE)[0], reach)
        if moments is None:
            self.added.clear()
            self.figures.clear()
            return
        pair = with_twin(index)
        added = zernike_reconstruct(moments * pair, CUTOUT_SIZE)
        self.added.show_signed(added, max(reach * abs(added).max(), _NOTHING * abs(moments[0])))
        share = power_share(moments, pair)
        self.figures.setText(f"|Z| = {abs(moments[index]):.2g}, {share:.3%} of the power")


class MomentPopup(QFrame):
    """Opens above a spectrum, or below it if there is no room. Esc or a click closes it."""

    def __init__(self, spectrum: QWidget, moments: Array, index: int) -> None:
        super().__init__(spectrum, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.pane = MomentPane()
        self.pane.show_moment(moments, index)
        self.setLayout(widgets.column(self.pane, margin=3))
        line = self.fontMetrics().height()
        self.resize(30 * line, 19 * line)
        left = (spectrum.width() - self.width()) // 2
        place = spectrum.mapToGlobal(QPoint(left, -self.height() - 4))
        if place.y() < spectrum.window().geometry().top():
            place = spectrum.mapToGlobal(QPoint(left, spectrum.height() + 4))
        self.move(place)
