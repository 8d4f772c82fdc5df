"""The basis functions, and the galaxy rebuilt from any choice of them."""

from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.spectra import ORDERS, P, Q, moment_index
from galmorph_gui.morphology.zernike import DEFAULT_ORDER
from galmorph_gui.ui import widgets
from galmorph_gui.ui.inspect.reconstruction import Reconstruction
from galmorph_gui.ui.inspect.spectrum import Spectrum
from galmorph_gui.ui.lab.bench import Bench
from galmorph_gui.ui.lab.moment import MomentPane
from galmorph_gui.ui.lab.page import Page, shared
from galmorph_gui.ui.lab.pyramid import Pyramid, draw_tiles

_CHOICES = {
    "All": ORDERS >= 0,
    "Only q = 0": ORDERS == 0,
    "No q = 0": ORDERS > 0,
    "Even q": ORDERS % 2 == 0,
}


class BasisPage(Page):
    lesson = (
        "Each moment says how much of one pattern the galaxy holds. Click a pattern to see its "
        "part, or a number on either axis to switch it off. Try the arms without q = 0."
    )

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench.changed)
        self._bench = bench
        self.pyramid, self.moment = Pyramid(), MomentPane()
        self.reconstruction, self.spectrum = Reconstruction(), Spectrum(top=1, pops_up=False)
        self.reconstruction.cutout.title = "Galaxy"
        self.orders_shown = widgets.slider("The highest order in the gallery", 3, DEFAULT_ORDER, 7)
        self.orders_shown.setFixedWidth(140)
        self.order_on, self.repetition_on = QCheckBox(), QCheckBox()
        self.choices = {
            title: widgets.button(title, partial(self.keep, repetitions))
            for title, repetitions in _CHOICES.items()
        }
        heading = widgets.text("Basis functions", "heading")
        top = widgets.row(heading, None, widgets.text("Orders shown", "muted"), self.orders_shown)
        switches = widgets.row(self.order_on, self.repetition_on, None, spacing=16)
        choices = widgets.row(widgets.text("Keep", "muted"), *self.choices.values(), spacing=6)
        gallery = widgets.card(widgets.column(top, self.pyramid, switches, choices, margin=10))
        right = shared(widgets.column(self.moment, self.reconstruction, self.spectrum), 1, 1, 1)
        self.setLayout(shared(widgets.row(gallery, right), 1, 1))
        self.setFocusProxy(self.pyramid)

        pyramid = self.pyramid
        pyramid.index = moment_index(4, 2)
        pyramid.picked.connect(self._pick)
        self.spectrum.picked.connect(self._pick)
        pyramid.order_switched.connect(partial(self._switch, pyramid.orders_on))
        pyramid.repetition_switched.connect(partial(self._switch, pyramid.repetitions_on))
        self.order_on.clicked.connect(lambda: self._switch(pyramid.orders_on, P[pyramid.index]))
        self.repetition_on.clicked.connect(
            lambda: self._switch(pyramid.repetitions_on, abs(Q[pyramid.index]))
        )
        self.reconstruction.slider.valueChanged.connect(self.spectrum.set_order)
        self.orders_shown.valueChanged.connect(self._draw_tiles)
        self._draw_tiles()

    def keep(self, repetitions: Array = _CHOICES["All"]) -> None:
        """Switch on every order, and only these repetitions."""
        self.pyramid.orders_on[:], self.pyramid.repetitions_on[:] = True, repetitions
        self.pyramid.update()
        self.refresh_if_visible()

    def refresh(self) -> None:
        specimen, pyramid = self._bench.specimen, self.pyramid
        if specimen:
            kept = specimen.moments * pyramid.kept
            self.reconstruction.set_galaxy(specimen.grey, kept, specimen.tone)
            self.spectrum.set_moments(specimen.moments, kept=pyramid.kept)
        else:
            self.reconstruction.set_analysis(None)
            self.spectrum.set_moments(None)
        self.spectrum.mark(pyramid.index)
        self.moment.show_moment(specimen.moments if specimen else None, pyramid.index)
        p, q = P[pyramid.index], abs(Q[pyramid.index])
        self.order_on.setText(f"Use order {p}")
        self.order_on.setChecked(bool(pyramid.orders_on[p]))
        self.repetition_on.setText(f"Use repetition {'±' if q else ''}{q}")
        self.repetition_on.setChecked(bool(pyramid.repetitions_on[q]))

    def _pick(self, index: int) -> None:
        self.pyramid.index = index
        self.orders_shown.setValue(max(self.orders_shown.value(), int(P[index])))
        self.pyramid.update()
        self.refresh()

    def _switch(self, switches: Array, number: int) -> None:
        switches[number] = not switches[number]
        self.pyramid.update()
        self.refresh()

    def _draw_tiles(self) -> None:
        def show(tiles: list[QImage]) -> None:
            self.pyramid.tiles = tiles
            self.pyramid.update()

        self._bench.session.lane.stream(
            "lab tiles",
            partial(draw_tiles, self.orders_shown.value()),
            show,
        )
