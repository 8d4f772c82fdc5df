"""Get a data set's embeddings, from a project's journal where it has them, and learn from them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.classify.journal import Journal
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.model import Model
from galmorph_gui.classify.worker import attempt
from galmorph_gui.cores import available_cores
from galmorph_gui.errors import TrainingError
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.source import Source
from galmorph_gui.progress import Monitor
from galmorph_gui.training.datasets import Dataset, from_project
from galmorph_gui.training.extraction import extract, features_of
from galmorph_gui.training.quick.graphs import DefaultGraph
from galmorph_gui.training.quick.lesson import Lesson
from galmorph_gui.training.saving import saving_to


@dataclass(frozen=True)
class Embedder:
    encoder: str  # names the feature cache
    manifest: Manifest = field(repr=False)

    @cached_property
    def _model(self) -> Model:
        return Model(self.manifest)

    def extract(self, image: SkyImage, source: Source) -> Array:
        return np.asarray(self._model.predict(image, source).embedding)


class QuickRun:
    method, device, has_epochs = "quick", "CPU", False

    def __init__(self, datasets: Sequence[Dataset], seed: int = 0) -> None:
        if len(datasets) > 1:
            raise TrainingError("quick learns one task at a time: choose the gate or the types.")
        self._graph, self._seed, (dataset,) = DefaultGraph(), seed, datasets
        known = self._graph.manifest.classes
        # Labels in a table or a project may be corrections to a few of the default's classes.
        if not dataset.names_all_classes and len(set(dataset.classes) - set(known)) < len(
            dataset.classes
        ):
            dataset = replace(dataset, known_classes=known)
        dataset.check()
        self._dataset = dataset

    def seconds(self) -> float:
        examples, embedder = self._dataset.examples, self._embedder()
        for _ in range(2):  # the first loads the model
            started = time.perf_counter()
            attempt(lambda address: features_of(embedder, address), examples[0].address)
        return 3 + (time.perf_counter() - started) * len(examples) / available_cores()

    def learn(self, monitor: Monitor, journal: Path | None = None) -> Lesson:
        examples, known = self._dataset.examples, {}
        if journal:
            with Journal(journal, self._graph.manifest) as saved:
                parts = saved.embeddings(example.identifier for example in examples)
                by_key = {key: row for part in parts for key, row in zip(*part, strict=True)}
            known = {e.address: by_key[e.identifier] for e in examples if e.identifier in by_key}
        samples = extract(self._dataset, self._embedder(), monitor, known)
        monitor.report("Fitting", 0, 0)
        return Lesson(samples.dataset, samples.features, self._graph, self._seed)

    def train(self, folder: Path, monitor: Monitor) -> Manifest:
        with saving_to(folder):
            return self.learn(monitor).save(folder)

    def _embedder(self) -> Embedder:
        return Embedder(self._graph.manifest.encoder, self._graph.manifest)


def learn_from_project(path: Path, me: str, monitor: Monitor) -> Lesson:
    return QuickRun([from_project(path, me)]).learn(monitor, path)
