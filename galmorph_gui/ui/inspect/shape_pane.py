"""The shape statistics of the galaxy on screen."""

from collections.abc import Mapping

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog

from galmorph_gui.errors import GalMorphError
from galmorph_gui.morphology.shapes.flags import SHAPE_FLAGS
from galmorph_gui.ui import widgets
from galmorph_gui.ui.facts import Facts
from galmorph_gui.ui.state.session import Session

_MISSING = "–"
_NOTES = ("stretched", "no-psf")  # true of whole folders, so they are not shown as warnings
_MEANINGS = """\
Concentration: about 2.7 for a disc, and 4 or more for an elliptical.
Asymmetry: the share of the light that a half turn changes.
Smoothness: the share of the light in small clumps; 0 is smooth.
Gini: 0 if the light is spread evenly, and 1 if one pixel holds it all.
M20: the more negative, the more central the brightest fifth of the light.
Petrosian radius: where the brightness falls to a fifth of the mean within.
Position angle: from north through east, or else anticlockwise from the top.
Sérsic index: 1 for a disc, and about 4 for an elliptical."""


class ShapePane(widgets.Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._failed, self.shapes = session.failed, session.shapes
        self.facts = Facts()
        self.facts.setToolTip(widgets.tooltip(_MEANINGS))
        self.seeing = widgets.field("1.3″ or 3 px")
        self.seeing.setAccessibleName("Seeing")
        self.seeing.setToolTip("Full width at half maximum, for the Sérsic fit and for exports")
        self.seeing.setClearButtonEnabled(True)
        self.psf = widgets.button("PSF…", self._choose_psf)
        self.psf.setToolTip("Or choose an image of a star, at this image’s pixel scale")
        self.flags = widgets.text(role="warning", wrap=True)
        self.notes = widgets.text(role="muted", wrap=True)
        heading = widgets.text("Shape statistics", "heading")
        blur = widgets.row(widgets.text("Seeing", "muted"), 4, self.seeing, self.psf, spacing=4)
        parts = heading, self.facts, blur, self.flags, self.notes, None
        self.setLayout(widgets.column(*parts, margin=10, spacing=4))

        self.seeing.editingFinished.connect(self._take_seeing)
        self.seeing.textEdited.connect(lambda text: None if text else self._take_seeing())
        self.seeing.returnPressed.connect(self.seeing.clearFocus)
        self.shapes.psf_changed.connect(lambda: self.seeing.setText(self.shapes.psf_name))
        self.shapes.measured.connect(self._show)
        self._show()

    def showEvent(self, event: QShowEvent) -> None:
        self.shapes.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.shapes.watch(False)

    def _take_seeing(self) -> None:
        if self.seeing.text() != self.shapes.psf_name:
            try:
                self.shapes.set_seeing(self.seeing.text())
            except GalMorphError as error:
                self.seeing.setText(self.shapes.psf_name)
                self._failed.emit(str(error))

    def _choose_psf(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "Choose an image of the PSF")[0]:
            self.shapes.read_psf(path)

    def _show(self) -> None:
        measurement = self.shapes.measurement
        if measurement is None:  # the labels keep their places, so that nothing jumps
            self.facts.set_facts(dict.fromkeys(_facts({}), ""))
            self.flags.hide()
            return
        self.facts.set_facts(_facts(measurement.values))
        flags = [flag for flag in measurement.flags if flag in SHAPE_FLAGS]
        warnings = [SHAPE_FLAGS[flag] for flag in flags if flag not in _NOTES]
        notes = [SHAPE_FLAGS[flag] for flag in _NOTES if flag in flags][:1]  # the graver one
        if measurement.error:
            warnings.append(measurement.error)
        if measurement.planes:
            notes.append(f"Uses the file’s {' and '.join(measurement.planes)}.")
        for label, lines in ((self.flags, warnings), (self.notes, notes)):
            label.setText("\n".join(lines))
            label.setVisible(bool(lines))


def _facts(values: Mapping[str, float]) -> dict[str, str]:
    def number(name: str, digits: int = 2, unit: str = "") -> str:
        if name not in values:
            return _MISSING
        return f"{values[name]:z.{digits}f}{unit}".replace("-", "−")

    def length(name: str) -> str:
        pixels = number(f"{name}_px", 1, " px")
        arcsec = values.get(f"{name}_arcsec")
        return f"{arcsec:.{2 if arcsec < 10 else 1}f}″ · {pixels}" if arcsec else pixels

    on_sky = "sky_position_angle_deg"
    return {
        "Concentration": number("concentration"),
        "Asymmetry": number("asymmetry"),
        "Smoothness": number("smoothness"),
        "Gini": number("gini"),
        "M20": number("m20"),
        "Petrosian radius": length("petrosian_radius"),
        "Half-light radius": length("half_light_radius"),
        "Ellipticity": number("ellipticity"),
        "Position angle": number(on_sky, 0, "° E of N")
        if on_sky in values
        else number("position_angle_deg", 0, "°"),
        "Sérsic index": number("sersic_index"),
        "Sérsic radius": length("sersic_radius"),
    }
