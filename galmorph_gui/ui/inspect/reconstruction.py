"""The cutout, what the moments rebuild of it, and what is left over."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.spectra import rebuilding_error
from galmorph_gui.morphology.zernike import DEFAULT_ORDER, unit_disc, zernike_reconstruct
from galmorph_gui.ui import widgets
from galmorph_gui.ui.picture import Picture

if TYPE_CHECKING:
    from galmorph_gui.classify.analysis import Analysis

Toning = Callable[[Array], Array]
_RESIDUAL_REACH, _FAINTEST = 0.25, 0.05


class Reconstruction(widgets.Card):
    def __init__(self) -> None:
        super().__init__()
        self._galaxy: tuple[Array, Array, Toning] | None = None
        self.cutout = Picture("Cutout", "The crop square, in grey")
        self.rebuilt = Picture("Rebuilt", "The sum of the moments up to the chosen order")
        self.residual = Picture("Residual", "Cutout minus rebuilt: orange is more, blue is less")
        self.slider = widgets.slider(
            "The highest order to rebuild from", 0, DEFAULT_ORDER, DEFAULT_ORDER
        )
        self.order, self.error = widgets.text(role="strong"), widgets.text(role="muted")
        for label, widest in ((self.order, "Order 400"), (self.error, "error 100.00%")):
            label.setFixedWidth(label.fontMetrics().horizontalAdvance(widest))
        self.error.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.error.setToolTip("The residual’s root mean square over the cutout’s, inside the disc")
        pictures = widgets.row(self.cutout, self.rebuilt, self.residual, spacing=6)
        controls = widgets.row(self.order, self.slider, self.error)
        self.setLayout(widgets.column(pictures, controls, margin=10, spacing=4))
        self.slider.valueChanged.connect(self._rebuild)
        self._rebuild()

    def set_analysis(self, analysis: Analysis | None) -> None:
        if analysis:
            self.set_galaxy(analysis.cutout.grey, analysis.moments)
            return
        self._galaxy = None
        for shown in (self.cutout, self.rebuilt, self.residual, self.error):
            shown.clear()

    def set_galaxy(self, grey: Array, moments: Array, tone: Toning = np.asarray) -> None:
        """`tone` brings the values to the screen's range, if they are not in it already."""
        self._galaxy = grey, moments, tone
        self.cutout.show_light(tone(grey))
        self._rebuild()

    def _rebuild(self) -> None:
        order = self.slider.value()
        self.order.setText(f"Order {order}")
        if self._galaxy is None:
            return
        grey, moments, tone = self._galaxy
        rebuilt = zernike_reconstruct(moments, len(grey), order=order)
        shown = tone(rebuilt)
        if moments[0]:
            self.rebuilt.show_light(shown)
        else:  # without Z₀⁰ there is as much below zero as above
            self.rebuilt.show_signed(shown, max(float(abs(shown).max()), _FAINTEST))
        self.residual.show_signed(tone(grey) * unit_disc(len(grey)) - shown, _RESIDUAL_REACH)
        self.error.setText(f"error {rebuilding_error(grey, rebuilt):.1%}")
