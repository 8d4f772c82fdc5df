"""Classify the open files in the background, into the project's journal."""

from collections import deque
from collections.abc import Iterator
from contextlib import closing, nullcontext
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from galmorph_gui.classify.batch import classify_files
from galmorph_gui.classify.journal import Journal
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.result import Result
from galmorph_gui.images.edit import NO_EDIT, Edit, Edits
from galmorph_gui.progress import Monitor
from galmorph_gui.review.annotation import edits_in
from galmorph_gui.review.item import NO_ANNOTATION, Item
from galmorph_gui.review.query import models_disagree
from galmorph_gui.ui.state.activity import Activity
from galmorph_gui.ui.state.collection import Collection
from galmorph_gui.ui.state.inspector import Inspector
from galmorph_gui.ui.state.store import still_there

_LARGE = 5000
_PATIENCE = 60  # twentieths of a second


class Batch(Activity):
    finished = Signal()

    def __init__(self, collection: Collection, inspector: Inspector, parent: QObject) -> None:
        super().__init__(parent)
        self._collection, self._inspector = collection, inspector
        self._fresh: deque[tuple[Item, Result]] = deque()  # the worker fills it
        courier = QTimer(self, interval=100)
        courier.timeout.connect(self._deliver)
        courier.start()
        self.changed.connect(self._deliver)

    def classify(
        self, project: Path | None, chosen: Manifest, others: list[Manifest], *, ask_others: bool
    ) -> None:
        """Other models' saved results always count; `ask_others` makes those that are missing."""
        items, fresh = self._collection.items, self._fresh
        annotations = self._collection.annotations

        def work(monitor: Monitor) -> None:
            for _ in range(_PATIENCE):  # the image on screen comes first
                if not self._inspector.awaited or monitor.cancel.wait(0.05):
                    break
            if len(items) > _LARGE:
                monitor.cancel.wait(0.6)  # so that the first thumbnails come first
            labels, edits = [], edits_in(dict(annotations))
            for item, result in _classified(items, project, chosen, edits, monitor, "Classifying"):
                # An image that was edited meanwhile has its result from the inspector.
                key = result.object_key or ""
                if Edit.of(annotations.get(key, NO_ANNOTATION).edit) == edits.get(key, NO_EDIT):
                    fresh.append((item, result))
                labels.append(result.prediction.label)
            for other in others:
                if ask_others:
                    answers = _classified(
                        items, project, other, edits, monitor, f"Asking {other.name}"
                    )
                else:
                    answers = _recalled(items, project, other, monitor)
                for (item, answer), label in zip(answers, labels, strict=False):
                    if models_disagree(
                        label, chosen.classes, answer.prediction.label, other.classes
                    ):
                        item.models_disagree = True

        def finish(_: None) -> None:
            self._deliver()
            self._collection.settle()
            self.finished.emit()

        if items:
            self.start("Classifying", work, finish)

    def abandon(self) -> None:
        """Cancel, and drop the results that are still on their way."""
        self.cancel()
        self._fresh = deque()

    def _deliver(self) -> None:
        if self._fresh:
            self._collection.set_results(self._fresh.popleft() for _ in range(len(self._fresh)))


def _classified(
    items: list[Item],
    project: Path | None,
    manifest: Manifest,
    edits: Edits,
    monitor: Monitor,
    stage: str,
) -> Iterator[tuple[Item, Result]]:
    paths = (item.path for item in items)
    with (
        Journal(still_there(project), manifest) if project else nullcontext() as journal,
        closing(classify_files(paths, manifest, journal, monitor=monitor, edits=edits)) as results,
    ):
        for done, (item, (_, result)) in enumerate(zip(items, results, strict=True), 1):
            yield item, result
            monitor.report(stage, done, len(items))


def _recalled(
    items: list[Item], project: Path | None, manifest: Manifest, monitor: Monitor
) -> Iterator[tuple[Item, Result]]:
    if project:
        with Journal(still_there(project), manifest) as journal:
            for item in items if journal.has_results() else ():
                monitor.check()
                yield item, journal.recall(item.path) or Result()
