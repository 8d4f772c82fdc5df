"""The shape statistics of the galaxy on screen, and the PSF that the user has given for them."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from galmorph_gui.classify.measurement import Measurement
from galmorph_gui.classify.worker import attempt
from galmorph_gui.ui.state.examiner import Inspection
from galmorph_gui.ui.state.inspector import Inspector

if TYPE_CHECKING:  # the window opens before these are imported
    from galmorph_gui.morphology.shapes.psf import Psf


class Shapes(QObject):
    measured = Signal()
    psf_changed = Signal()

    def __init__(self, inspector: Inspector, parent: QObject) -> None:
        super().__init__(parent)
        self.measurement: Measurement | None = None
        self.psf: Psf | None = None
        self.psf_name = ""
        self._inspector, self._lane = inspector, inspector.opinion_lane
        self._is_watched = False
        inspector.inspected.connect(self._forget)
        inspector.lingered.connect(self._measure)

    def watch(self, is_watched: bool) -> None:
        self._is_watched = is_watched
        self._measure()

    def set_seeing(self, text: str) -> None:
        """Blank for none. Raises GalMorphError if the text is not a width."""
        from galmorph_gui.morphology.shapes.psf import Seeing

        seeing = Seeing.parse(text) if text.strip() else None
        self._lane.drop("psf")
        self._use(str(seeing or ""), seeing)

    def read_psf(self, path: str) -> None:
        from galmorph_gui.morphology.shapes.psf import PsfImage

        use = partial(self._use, Path(path).name)
        self._lane.submit(partial(PsfImage.read, path), use, key="psf")

    def _use(self, name: str, psf: Psf | None) -> None:
        self.psf_name, self.psf = name, psf
        self.psf_changed.emit()
        self._forget()
        self._measure()

    def _forget(self) -> None:
        self._lane.drop("shapes")
        self._publish(None)

    def _measure(self) -> None:
        if self._is_watched and not self.measurement and (inspection := self._inspector.inspection):
            self._lane.submit(partial(_measure, inspection, self.psf), self._publish, key="shapes")

    def _publish(self, measurement: Measurement | None) -> None:
        self.measurement = measurement
        self.measured.emit()


def _measure(inspection: Inspection, psf: Psf | None) -> Measurement:
    from galmorph_gui.classify.shapes import measure_source

    if not (inspection.image and inspection.analysis):
        return Measurement()
    task = partial(
        measure_source, image=inspection.image, source=inspection.analysis.source, psf=psf
    )
    return Measurement.of(attempt(task, inspection.item.path))
