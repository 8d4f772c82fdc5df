"""Evaluate one method on one data set over repeated splits, then fit it on all the data."""

import shutil
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.classify.features import Features, Frame, PixelFeatures, ZernikeFeatures
from galmorph_gui.classify.library import find_model
from galmorph_gui.classify.manifest import sha256
from galmorph_gui.classify.worker import attempt
from galmorph_gui.cores import available_cores
from galmorph_gui.locations import cache_folder
from galmorph_gui.morphology.zernike import moment_count
from galmorph_gui.progress import Monitor
from galmorph_gui.training import evaluation
from galmorph_gui.training.datasets import Dataset, address_state
from galmorph_gui.training.evaluation import Trial
from galmorph_gui.training.extraction import Samples, extract, features_of, oversampled
from galmorph_gui.training.learner import Fitted, Fitting, make_learner
from galmorph_gui.training.metadata import absolute_magnitudes
from galmorph_gui.training.settings import SWEPT_ORDERS, Settings

if TYPE_CHECKING:
    from galmorph_gui.training.default_model.learner import TuningLearner


@dataclass(frozen=True, eq=False)
class Outcome:
    dataset: Dataset  # as it was used
    features: Features
    fitted: Fitted
    trials: list[Trial]
    metrics: dict[str, Any]


class Experiment:
    def __init__(self, dataset: Dataset, settings: Settings, metadata: Path | None = None) -> None:
        """Refuses at once what would fail later."""
        dataset.check()
        if metadata:
            absolute_magnitudes(metadata, dataset.examples)
        if dataset.task == "type":  # the paper oversamples only its gate
            settings = replace(settings, oversample=False)
        self.dataset, self.settings, self._metadata = dataset, settings, metadata
        self.learner = make_learner(settings)
        frame: Frame = "whole" if dataset.task == "gate" else "source"
        self.features: Features = (
            ZernikeFeatures(frame, settings.order, normalised=settings.oversample)
            if settings.uses_moments
            else PixelFeatures(frame, settings.image_size)
        )
        if settings.method == "galmorph":
            self.features = cast("TuningLearner", self.learner).features
        # The same run, started again, finds its checkpoints.
        states = [(each, address_state(each.address)) for each in dataset.examples]
        identity = ascii(
            (states, dataset.task, settings, find_model().encoder, self.learner.device)
        )
        self._checkpoints = cache_folder() / "runs" / sha256(identity.encode())[:16]

    def seconds(self) -> float:
        """An estimate from short measurements on this computer, if no network stops early."""
        examples, settings = self.dataset.examples, self.settings
        attempt(lambda address: features_of(self.features, address), examples[0].address)
        started = time.perf_counter()
        for example in examples[:8]:
            attempt(lambda address: features_of(self.features, address), example.address)
        extracting = (time.perf_counter() - started) / 8 * len(examples) / available_cores()
        preparing, fitting = self.learner.seconds(len(examples))
        trials = settings.splits * (1 + settings.sweep * len(SWEPT_ORDERS) * 0.6)
        return 3 + extracting + preparing + fitting * (1 + trials * (1 - evaluation.TEST_SHARE))

    def run(self, monitor: Monitor) -> Outcome:
        self._checkpoints.mkdir(parents=True, exist_ok=True)
        samples = self._samples(self.features, monitor)
        dataset = samples.dataset
        for note in dataset.notes[len(self.dataset.notes) :]:
            monitor.on_note(note)
        trials = self._trials(samples, "Split", monitor)
        metrics = evaluation.summarise(trials, dataset.classes)
        metrics |= {
            "images": dict(dataset.counts),
            "notes": dataset.notes,
            "device": self.learner.device,
        }
        if self._metadata:
            magnitudes = absolute_magnitudes(self._metadata, dataset.examples)
            if unknown := int(np.isnan(magnitudes).sum()):
                dataset.notes.append(f"{unknown:,} have no absolute magnitude in the table.")
            metrics["by_magnitude"] = evaluation.by_magnitude(trials, magnitudes)
        if self.settings.sweep:
            metrics["by_order"] = self._sweep(monitor)
        everything = samples.with_copies(samples.originals)
        fitted = self._fit(samples, everything, self.settings.seed, "Final fit", monitor)
        return Outcome(dataset, self.features, fitted, trials, metrics)

    def forget_checkpoints(self) -> None:
        shutil.rmtree(self._checkpoints, ignore_errors=True)

    def _samples(self, features: Features, monitor: Monitor) -> Samples:
        samples = extract(self.dataset, features, monitor)
        if isinstance(features, ZernikeFeatures) and self.settings.oversample:
            samples = oversampled(samples, features, monitor)
        return self.learner.prepare(samples, monitor)

    def _trials(self, samples: Samples, title: str, monitor: Monitor) -> list[Trial]:
        trials, originals, splits = [], samples.originals, self.settings.splits
        for repeat in range(splits):
            seed = self.settings.seed * 1000 + repeat
            is_test = evaluation.held_out(samples.labels[originals], seed)
            training, test = samples.with_copies(originals[~is_test]), originals[is_test]
            fitted = self._fit(
                samples, training, seed, f"{title} {repeat + 1} of {splits}", monitor
            )
            answers = []
            for start in range(0, len(test), 16):
                monitor.check()
                answers.append(fitted.predict_proba(samples.features[test[start : start + 16]]))
            trials.append(Trial(test, samples.labels[test], np.concatenate(answers)))
        return trials

    def _fit(
        self, samples: Samples, rows: Array, seed: int, stage: str, monitor: Monitor
    ) -> Fitted:
        checkpoint = self._checkpoints / f"{stage}.pt"
        return self.learner.fit(samples, Fitting(rows, seed, stage, checkpoint, monitor))

    def _sweep(self, monitor: Monitor) -> list[dict[str, Any]]:
        """Only reported: choosing the order by these scores would tune on the test parts."""
        assert isinstance(self.features, ZernikeFeatures)
        samples = self._samples(replace(self.features, order=SWEPT_ORDERS[-1]), monitor)
        points = []
        for order in SWEPT_ORDERS:
            lower = replace(samples, features=samples.features[:, : moment_count(order)].copy())
            trials = self._trials(lower, f"Order {order}, split", monitor)
            summary = evaluation.summarise(trials, samples.dataset.classes)
            points.append({"order": order, "accuracy": summary["accuracy"], "tss": summary["tss"]})
        return points
