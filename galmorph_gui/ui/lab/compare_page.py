"""Two galaxies side by side: their spectra, and how fast each is rebuilt."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QColor

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.spectra import ORDERS
from galmorph_gui.tables.columns import valid_text
from galmorph_gui.ui import widgets
from galmorph_gui.ui.inspect.spectrum import Spectrum
from galmorph_gui.ui.lab.bench import Bench
from galmorph_gui.ui.lab.charts import Agreement, Chart
from galmorph_gui.ui.lab.page import Page, shared
from galmorph_gui.ui.lab.specimen import Specimen
from galmorph_gui.ui.picture import Picture
from galmorph_gui.ui.theme import theme


class ComparePage(Page):
    lesson = (
        "Pin a galaxy, then change it or choose another. Turn it, and the points keep to the "
        "diagonal: |Z| ignores rotation. Tilt it, and they scatter: it does not ignore inclination."
    )

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench.changed, theme.changed)
        self._bench = bench
        self.pictures = Picture("", "The galaxy on the bench"), Picture("", "The pinned galaxy")
        self.pin = widgets.button("Pin this galaxy", bench.pin, "primary")
        self.remark = widgets.text(role="muted", wrap=True)
        self.remark.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.agreement = Agreement("Moment by moment", "pinned", "now")
        self.spectrum = Spectrum("Now (blue) and pinned (amber)", top=1)
        self.errors = Chart("Reconstruction error", "highest order used", "error (%)")
        self.errors.plot.setRange(xRange=(0, ORDERS[-1]), yRange=(0, 100), padding=0.03)
        pinning = shared(widgets.row(self.pin, self.remark, spacing=12), 0, 1)
        pair = widgets.card(widgets.column(widgets.row(*self.pictures), pinning, margin=10))
        left = shared(widgets.column(pair, self.spectrum), 3, 2)
        right = shared(widgets.column(self.agreement, self.errors), 3, 2)
        self.setLayout(shared(widgets.row(left, right), 3, 2))

    def refresh(self) -> None:
        now, pinned = self._bench.specimen, self._bench.pinned
        for picture, role, each in zip(
            self.pictures, ("Now", "Pinned"), (now, pinned), strict=True
        ):
            picture.title = valid_text(f"{role}: {each.name if each else 'nothing yet'}")
            picture.show_light(each.tone(each.grey)) if each else picture.clear()
        moments, pinned_moments = (each.moments if each else None for each in (now, pinned))
        self.spectrum.set_moments(moments, overlay=pinned_moments)
        self.agreement.compare(pinned_moments, moments)
        self.pin.setEnabled(now is not None)
        self.remark.setText(_remark(now, pinned))
        both = {name: each for name, each in (("now", now), ("pinned", pinned)) if each}
        self._bench.session.lane.stream(
            "lab errors",
            lambda: {name: each.errors for name, each in both.items()},
            self._show_errors,
        )

    def _show_errors(self, errors: dict[str, Array]) -> None:
        colours = {"now": theme.colours.accent, "pinned": theme.colours.warning}
        lines = {name: (100 * each, QColor(colours[name])) for name, each in errors.items()}
        self.errors.draw(ORDERS, lines)


def _remark(now: Specimen | None, pinned: Specimen | None) -> str:
    if now is None or pinned is None:
        return "Pin this galaxy, and then move a slider or choose an open image."
    if np.array_equal(now.moments, pinned.moments):
        return "Pinned. Now move Rotation or Inclination, or choose another galaxy."
    if (now.source is None) != (pinned.source is None):
        return "One is linear and one stretched. To match them, tick “Crop and stretch”."
    if now.scene and pinned.scene:
        if replace(now.scene, rotation=pinned.scene.rotation) == pinned.scene:
            cause = "the noise, which did not turn" if now.scene.noise else "the square pixels"
            return f"Only turned. What differs comes from {cause}."
        if replace(now.scene, inclination=pinned.scene.inclination) == pinned.scene:
            return "Only tilted. The spectra are correlated, but they are not the same."
    return "Points off the diagonal are the moments that tell these two apart."
