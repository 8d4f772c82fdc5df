"""Figures 4, 5, 6 and 9 of Ghaderi et al. (2025), computed afresh."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.scene import FIGURE_4, FIGURE_6, FIGURE_9, Scene, round_terms
from galmorph_gui.morphology.zernike import DEFAULT_ORDER
from galmorph_gui.ui import widgets
from galmorph_gui.ui.inspect.spectrum import Spectrum
from galmorph_gui.ui.lab.charts import Agreement, Chart
from galmorph_gui.ui.lab.page import Page, segments, shared
from galmorph_gui.ui.lab.specimen import Specimen
from galmorph_gui.ui.picture import Picture
from galmorph_gui.ui.state.lane import Lane
from galmorph_gui.ui.theme import theme

_CAPTIONS = {
    "Figure 4: round galaxies": "A round galaxy has only q = 0 terms, one at each even order. The "
    "specks far below come from square pixels. The sharper core of n = 4 reaches higher orders.",
    "Figure 5: ellipticity": "At a fixed major axis and intensity, a flatter galaxy holds less "
    "light, so its q = 0 terms shrink, and head for zero together as it thins to a line.",
    "Figure 6: arms": "Within each order, q runs from −p to p. Two arms add the pairs at q = ±2, "
    "in proportion to their amplitude, and leave the q = 0 terms and the odd orders alone.",
    "Figure 9: turning and tilting": "The paper calls |Z| invariant under inclination. It is only "
    "correlated. The exact invariance is to a turn in the plane of the image, added here.",
}
_ELLIPTICITIES = np.linspace(0, 0.95, 20)
_LINE_COLOURS = "#8590a6", "#56b4e9", "#e69f00", "#1fbf92", "#f0603c", "#c79bf2"
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class FiguresPage(Page):
    lesson = (
        "Section 4.1 of Ghaderi, Alipour & Safari (2025), computed here. The paper gives neither "
        "its frame nor its formula for arms, so the patterns match and the scales need not."
    )
    scene_chosen = Signal(object)

    def __init__(self, lane: Lane) -> None:
        super().__init__(theme.changed)
        self._lane, self.number = lane, 0
        self.buttons = segments(self, _CAPTIONS, self._choose)
        self.caption = widgets.text(wrap=True)
        self.figure, self._holder = QWidget(), QStackedWidget()
        self._holder.addWidget(self.figure)
        self._holder.setMinimumWidth(1)  # no figure may widen the window
        top = widgets.row(*self.buttons, None, spacing=4)
        heading = widgets.card(widgets.column(top, self.caption, margin=10))
        self.setLayout(shared(widgets.column(heading, self._holder), 0, 1))

    def step(self, by: int) -> None:
        self.buttons[(self.number + by) % len(self.buttons)].click()

    def refresh(self) -> None:
        self.caption.setText(list(_CAPTIONS.values())[self.number])
        (
            partial(self._simulate, FIGURE_4, partial(self._spectra, DEFAULT_ORDER)),
            self._flatten,
            partial(self._simulate, FIGURE_6, partial(self._spectra, 4)),
            partial(self._simulate, FIGURE_9, self._invariance),
        )[self.number]()

    def _choose(self, number: int) -> None:
        self.number = number
        self.refresh()

    def _simulate(
        self, scenes: dict[str, Scene], lay_out: Callable[[list[Specimen]], QLayout]
    ) -> None:
        self._lane.submit(
            lambda: [Specimen.simulated(*each) for each in scenes.items()],
            lambda specimens: self._show(lay_out(specimens)),
            key="lab figure",
        )

    def _flatten(self) -> None:
        self._lane.submit(
            lambda: {
                name: round_terms(each, _ELLIPTICITIES, 10) for name, each in FIGURE_4.items()
            },
            lambda terms: self._show(widgets.row(*(_curves(*each) for each in terms.items()))),
            key="lab figure",
        )

    def _show(self, layout: QLayout) -> None:
        before, self.figure = self.figure, QWidget()
        self.figure.setLayout(layout)
        self._holder.addWidget(self.figure)
        self._holder.removeWidget(before)
        before.deleteLater()

    def _portrait(self, specimen: Specimen) -> widgets.Card:
        picture = Picture(specimen.name, "Shown with an asinh stretch")
        picture.show_light(specimen.tone(specimen.grey))
        play = widgets.button(
            "Open in the simulator", lambda: self.scene_chosen.emit(specimen.scene)
        )
        return widgets.card(
            widgets.column(picture, widgets.row(None, play, None), margin=10, spacing=2)
        )

    def _spectra(self, order: int, specimens: list[Specimen]) -> QLayout:
        spectra = []
        for specimen in specimens:
            spectrum = Spectrum(f"Spectrum, {specimen.name}", top=1)
            spectrum.set_moments(specimen.moments)
            if order < DEFAULT_ORDER:
                spectrum.zoom_to(order)
            spectra.append(spectrum)
        return self._table(specimens, spectra)

    def _invariance(self, specimens: list[Specimen]) -> QLayout:
        face_on, *views = specimens
        spectrum = Spectrum("Face-on (blue), inclined (amber)", top=1)
        spectrum.set_moments(face_on.moments, overlay=views[-1].moments)
        plots: list[QWidget] = [spectrum]
        for view, title in zip(views, ("Turned: invariant", "Inclined: correlated"), strict=True):
            plots.append(agreement := Agreement(title, face_on.name, view.name))
            agreement.compare(face_on.moments, view.moments)
        return self._table(specimens, plots)

    def _table(self, specimens: list[Specimen], plots: Sequence[QWidget]) -> QLayout:
        rows = widgets.row(*map(self._portrait, specimens)), widgets.row(*plots)
        return shared(widgets.column(*(shared(row, *[1] * len(plots)) for row in rows)), 1, 1)


def _curves(name: str, terms: Array) -> Chart:
    chart = Chart(f"The q = 0 terms, {name}", "ellipticity", "|Z|")
    lines = {
        f"Z{str(2 * number).translate(_LOWERED)}⁰": (terms[:, number], QColor(colour))
        for number, colour in enumerate(_LINE_COLOURS)
    }
    chart.draw(_ELLIPTICITIES, lines)
    chart.plot.setRange(xRange=(0, 1), yRange=(0, float(terms.max())), padding=0.03)
    return chart
