"""What the Lab's pages observe: the galaxy under study, and the models' answers to it."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QObject, Signal

from galmorph_gui.arrays import Array
from galmorph_gui.classify.features import ZernikeFeatures
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.prediction import Prediction
from galmorph_gui.errors import ModelError
from galmorph_gui.morphology.scene import PRESETS, Scene
from galmorph_gui.morphology.segmentation import segment
from galmorph_gui.morphology.spectra import order_strengths
from galmorph_gui.ui.lab.specimen import Specimen
from galmorph_gui.ui.state.session import Session

HIDDEN = "Blind mode: press B to show"


@dataclass(frozen=True, eq=False)
class Verdict:
    predictions: dict[str, Prediction] = field(default_factory=dict)  # by model
    strengths: Array | None = None  # of each order, measured as for the open images


class Bench(QObject):
    set_up = Signal()  # the scene or the kind of galaxy, before anything is drawn
    changed = Signal()
    judged = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.scene = next(iter(PRESETS.values()))
        self.is_simulating, self.as_cutout = True, False
        self.specimen: Specimen | None = None
        self.pinned: Specimen | None = None
        self.verdict = Verdict()
        self._is_watched = False
        session.inspector.inspected.connect(self._follow_image)
        session.shelf.changed.connect(self._judge)
        session.collection.query_changed.connect(self.judged)

    @property
    def is_blind(self) -> bool:
        return self.session.collection.query.blind and not self.is_simulating

    @property
    def preset(self) -> str | None:
        return next((name for name, scene in PRESETS.items() if scene == self.scene), None)

    def watch(self, is_watched: bool) -> None:
        """Nothing is computed while the Lab is out of sight."""
        self._is_watched = is_watched
        self._update()

    def simulate(self, scene: Scene) -> None:
        self.scene, self.is_simulating = scene, True
        self._update()

    def use_open_image(self, is_used: bool) -> None:
        self.is_simulating = not is_used
        self._update()

    def use_cutout(self, is_used: bool) -> None:
        self.as_cutout = is_used
        self._update()

    def pin(self) -> None:
        self.pinned = self.specimen
        self.changed.emit()

    def _follow_image(self) -> None:
        if not self.is_simulating:
            self._update()

    def _update(self) -> None:
        self.set_up.emit()
        if not self._is_watched:
            return
        seen = self.session.inspector.inspection
        if self.is_simulating:
            name = self.preset or "Simulated"
            draw = partial(Specimen.simulated, name, self.scene, as_cutout=self.as_cutout)
            self.session.lane.stream("lab scene", draw, self._show_simulated)
        elif seen and seen.image and seen.analysis:
            self._show(Specimen.real(seen.item.name, seen.image, seen.analysis))
        else:
            self._show(None)

    def _show_simulated(self, specimen: Specimen) -> None:
        if self.is_simulating:
            self._show(specimen)

    def _show(self, specimen: Specimen | None) -> None:
        before, self.specimen = self.specimen, specimen
        if not _are_simulated(before, specimen):
            self.verdict = Verdict()
            self.judged.emit()
        self.changed.emit()
        self._judge()

    def _judge(self) -> None:
        session = self.session
        if self._is_watched and self.specimen and session.manifest:
            ask = partial(self._ask, self.specimen, [session.manifest, *session.shelf.others()])
            session.inspector.opinion_lane.submit(ask, key="lab verdict")

    def _ask(self, specimen: Specimen, manifests: list[Manifest]) -> None:
        """On a lane. The chosen model answers first, and the others only once a drag rests."""
        inspector, image, predictions = self.session.inspector, specimen.image, {}
        source = specimen.source or segment(image)
        strengths = order_strengths(ZernikeFeatures().extract(image, source)) if source else None
        for manifest in manifests:
            with suppress(ModelError):  # the inspector reports it if that model is chosen
                predictions[manifest.name] = inspector.examiner.model(manifest).predict(
                    image, source
                )
            verdict = Verdict(dict(predictions), strengths)
            inspector.opinion_lane.post(partial(self._publish, specimen, verdict))
            if specimen is not self.specimen or specimen.scene not in (None, self.scene):
                return

    def _publish(self, specimen: Specimen, verdict: Verdict) -> None:
        if specimen is self.specimen or _are_simulated(specimen, self.specimen):
            self.verdict = verdict
            self.judged.emit()


def _are_simulated(*specimens: Specimen | None) -> bool:
    """Then one verdict may stand until the next arrives, so that a drag does not flicker."""
    return all(each and each.scene for each in specimens)
