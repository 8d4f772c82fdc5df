"""Classify the open files in the background, into the project's journal."""

import time
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from galmorph_gui.classify.batch import classify_files
from galmorph_gui.classify.journal import Journal
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.result import Result
from galmorph_gui.progress import Monitor
from galmorph_gui.review.item import Item
from galmorph_gui.review.query import models_disagree
from galmorph_gui.ui.state.activity import Activity
from galmorph_gui.ui.state.collection import Collection


class Batch(Activity):
    def __init__(self, collection: Collection, parent: QObject) -> None:
        super().__init__(parent)
        self._collection = collection

    def classify(
        self, project: Path | None, chosen: Manifest, others: list[Manifest], *, ask_others: bool
    ) -> None:
        """Other models' saved results always count; `ask_others` makes those that are missing."""
        items = self._collection.items

        def work(monitor: Monitor) -> None:
            labels = self._run(items, project, chosen, monitor, is_chosen=True)
            if project is None:
                return
            for other in others:
                if ask_others:
                    answers = self._run(items, project, other, monitor, is_chosen=False)
                else:
                    answers = _recall(items, project, other, monitor)
                for item, label, answer in zip(items, labels, answers, strict=False):
                    if models_disagree(label, chosen.classes, answer, other.classes):
                        item.models_disagree = True

        if items:
            self.start("Classifying", work, lambda _: self._collection.settle())

    def _run(
        self,
        items: list[Item],
        project: Path | None,
        manifest: Manifest,
        monitor: Monitor,
        *,
        is_chosen: bool,
    ) -> list[str | None]:
        stage = "Classifying" if is_chosen else f"Asking {manifest.name}"
        labels: list[str | None] = []
        fresh: list[tuple[Item, Result]] = []
        due = 0.0
        paths = (item.path for item in items)
        with (
            Journal(project, manifest) if project else nullcontext() as journal,
            closing(classify_files(paths, manifest, journal, monitor=monitor)) as results,
        ):
            for item, (_, result) in zip(items, results, strict=True):
                labels.append(result.prediction.label)
                fresh.append((item, result))
                if time.monotonic() > due or len(labels) == len(items) or monitor.pause.is_set():
                    if is_chosen:
                        self.lane.post(partial(self._deliver, fresh, monitor))
                    fresh, due = [], time.monotonic() + 0.1
                monitor.report(stage, len(labels), len(items))
        return labels

    def _deliver(self, results: list[tuple[Item, Result]], monitor: Monitor) -> None:
        if not monitor.cancel.is_set():
            self._collection.set_results(results)


def _recall(
    items: list[Item], project: Path, manifest: Manifest, monitor: Monitor
) -> list[str | None]:
    labels = []
    with Journal(project, manifest) as journal:
        for item in items if journal.has_results() else ():
            monitor.check()
            result = journal.recall(item.path)
            labels.append(result.prediction.label if result else None)
    return labels
