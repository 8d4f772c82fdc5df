"""Keep the current file inspected, follow its edits, and work on the next one ahead of time."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.prediction import Prediction
from galmorph_gui.classify.worker import Worker
from galmorph_gui.errors import ModelError
from galmorph_gui.images.edit import Edit
from galmorph_gui.locations import RESOURCES
from galmorph_gui.review.item import NO_ANNOTATION, Item
from galmorph_gui.ui.state import isolated
from galmorph_gui.ui.state.collection import Collection
from galmorph_gui.ui.state.examiner import Examiner, Inspection
from galmorph_gui.ui.state.lane import Lane

if TYPE_CHECKING:  # the window opens before these are imported
    from galmorph_gui.classify.evidence import Evidence

_HURRY_MS = 700  # steps closer than this leave no time to read the slower panes


class Inspector(QObject):
    inspected = Signal()
    painted = Signal()  # by now, so background work will not slow it
    lingered = Signal()  # the user is staying with this image, so slow work on it is worthwhile
    opinions_changed = Signal()

    def __init__(self, collection: Collection, parent: QObject) -> None:
        super().__init__(parent)
        self.inspection: Inspection | None = None
        self.draft: tuple[Item, Edit] | None = None  # an edit that is not saved yet
        self.opinions: dict[str, Prediction] = {}  # of the other models, by name
        self.lane, self.opinion_lane = Lane(self), Lane(self)
        self._collection = collection
        self.awaited: Item | None = None  # it is being read and analysed
        self._is_watched = False
        self._chosen: Manifest | None = None
        self._others: list[Manifest] = []
        self.examiner = Examiner(self._edit_of)
        # Label keys already act on the new file, so the old one must not stay on screen.
        self._clear_if_slow = QTimer(self, singleShot=True, interval=150)
        self._clear_if_slow.timeout.connect(lambda: self._publish(None))
        self._work_ahead_soon = QTimer(self, singleShot=True, interval=25)  # after the painting
        self._work_ahead_soon.timeout.connect(self._work_ahead)
        self._is_hurried = False
        self._position = self._move = 0
        self._stride = 1  # to the likeliest next image: a move that repeats tends to go on
        self._last_step = QTimer(self, singleShot=True, interval=_HURRY_MS)
        self._last_step.timeout.connect(self._calm_down)
        collection.current_changed.connect(self._step)
        collection.annotated.connect(self._follow_edit)

    @property
    def is_idle(self) -> bool:
        return not self._work_ahead_soon.isActive()

    @property
    def device(self) -> str:
        """What the chosen model really runs on, once it is loaded."""
        model = self._chosen and self.examiner.models.get(
            (self._chosen.name, self._chosen.fingerprint)
        )
        return model.device if model else "not loaded yet"

    def use(self, chosen: Manifest, others: list[Manifest]) -> None:
        self._chosen, self._others = chosen, others
        self.examiner.reader = self.examiner.reader or Worker(isolated.read, niceness=0)
        self.examiner.keep_models([chosen, *others])
        self._inspect()
        self.lane.submit(partial(self.examiner.model, chosen), key="model")

    def rehearse(self) -> None:
        """While nothing is open, load on a sample all that the first image would wait for."""
        if self._chosen:
            sample = Item(str(RESOURCES / "samples" / "simulated_spiral.fits"))
            self.lane.submit(partial(self.examiner.examine, sample, self._chosen, None), key="next")

    def watch(self, is_watched: bool) -> None:
        """Slow work is done only while its results can be seen."""
        self._is_watched = is_watched
        self._work_ahead_soon.start()

    def preview(self, draft: tuple[Item, Edit] | None) -> None:
        self.draft = draft
        self._follow_edit()

    def find_evidence(self, done: Callable[[Evidence | None], object]) -> None:
        inspection, chosen = self.inspection, self._chosen
        if inspection and chosen and (image := inspection.image) and (seen := inspection.analysis):
            self.opinion_lane.submit(
                lambda: self.examiner.model(chosen).evidence(image, seen.source),
                done,
                key="evidence",
            )

    def close(self) -> None:
        self.lane.close(waiting_on=self.examiner.reader)
        self.opinion_lane.close()

    def _edit_of(self, item: Item, key: str | None) -> Edit:
        if (draft := self.draft) and draft[0] is item:
            return draft[1]
        return Edit.of(self._collection.annotations.get(key or "", NO_ANNOTATION).edit)

    def _follow_edit(self) -> None:
        """Each analysis is let finish, so that the panes follow even a steady drag."""
        shown = self.inspection
        if (
            shown
            and shown.image
            and not self.awaited
            and shown.edit != self._edit_of(shown.item, shown.result.object_key)
        ):
            self._inspect()

    def _step(self) -> None:
        if self.inspection and self.inspection.item is not self._collection.current:
            self._is_hurried = self._last_step.isActive()
            self._last_step.start()
            move = self._collection.position - self._position
            self._stride, self._move = move if move in (-1, self._move) else 1, move
        self._position = self._collection.position
        self._inspect()

    def _calm_down(self) -> None:
        if self._is_hurried:
            self._is_hurried = False
            self._work_ahead_soon.start()

    def _inspect(self) -> None:
        item = self._collection.current
        self.lane.drop("next")
        self.opinion_lane.drop("opinions")
        self.opinion_lane.drop("evidence")
        if item is None or self._chosen is None:
            self.lane.drop("current")
            self.awaited = None
            self._publish(None)
        else:
            is_another = not (self.inspection and self.inspection.item is item)
            if is_another and not self._clear_if_slow.isActive():
                self._clear_if_slow.start()
            self.awaited = item
            self.lane.submit(
                partial(self.examiner.examine, item, self._chosen, self.inspection),
                self._finish,
                key="current",
            )

    def _finish(self, inspection: Inspection) -> None:
        self.awaited = None
        self._publish(inspection)
        self._follow_edit()

    def _publish(self, inspection: Inspection | None) -> None:
        self._clear_if_slow.stop()
        self.inspection, self.opinions = inspection, {}
        collection = self._collection
        if inspection:
            collection.set_results([(inspection.item, inspection.result)])
        self.inspected.emit()
        self.opinions_changed.emit()
        self._work_ahead_soon.start()

    def _work_ahead(self) -> None:
        inspection, collection = self.inspection, self._collection
        self.painted.emit()
        if not (inspection and self._chosen) or self.awaited:
            return
        ahead = collection.position + self._stride
        if 0 <= ahead < len(collection.shown) and inspection.is_small:
            examine = partial(self.examiner.examine, collection.shown[ahead], self._chosen, None)
            self.lane.submit(examine, key="next")
        if self._is_watched and not self._is_hurried:
            self.lingered.emit()
            if inspection.result.prediction.label:
                ask = partial(self._ask_others, inspection, self._others)
                self.opinion_lane.submit(ask, self._publish_opinions, key="opinions")

    def _publish_opinions(self, opinions: dict[str, Prediction]) -> None:
        self.opinions = opinions
        self.opinions_changed.emit()

    def _ask_others(self, inspection: Inspection, others: list[Manifest]) -> dict[str, Prediction]:
        opinions = {}
        for manifest in others:
            if inspection is self.inspection and inspection.image and inspection.analysis:
                with suppress(ModelError):  # it is reported if the user chooses that model
                    model = self.examiner.model(manifest)
                    opinion = model.predict(inspection.image, inspection.analysis.source)
                    opinions[manifest.name] = opinion
        return opinions
