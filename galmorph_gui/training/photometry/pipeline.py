"""A whole run on a catalogue, as the wizard and `galmorph train photometry` both make it."""

import re
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from galmorph_gui.classify.manifest import Manifest, Stage
from galmorph_gui.errors import TrainingError
from galmorph_gui.photometry.types import EARLY, TYPES
from galmorph_gui.progress import Monitor
from galmorph_gui.tables.names import plain
from galmorph_gui.training import credits
from galmorph_gui.training.evaluation import Trial, calibration_error, pooled, summarise
from galmorph_gui.training.photometry import estimators, studies
from galmorph_gui.training.photometry.report import section
from galmorph_gui.training.photometry.sample import Sample
from galmorph_gui.training.report import render_report
from galmorph_gui.training.saving import model_name, save_trained, saving_to
from galmorph_gui.training.settings import PHOTOMETRIC_METHODS

_MAX_FOR_SVM = 30_000
_AXIS_RATIO = re.compile(r"(dev|exp)ab[ugriz]?")
_NOTES = {"early": "Elliptical or lenticular.", "late": "Spiral or irregular."}


class PhotometryRun:
    device, has_epochs = "CPU", False

    def __init__(
        self, sample: Sample, method: str, *, seed: int = 0, subsets: Sequence[str] = ()
    ) -> None:
        """Refuses at once what would fail later."""
        sample.check()
        if method == "svm" and len(sample.rows) > _MAX_FOR_SVM:
            raise TrainingError(f"svm takes at most {_MAX_FOR_SVM:,} galaxies: use best.")
        self.sample, self.method, self._seed = sample, method, seed
        self._subsets = {condition: sample.subset(condition) for condition in subsets}
        self._sets = estimators.feature_sets(method, sample.catalogue.quantities)
        self._features = next(iter(self._sets.values()))

    def seconds(self) -> float:
        """An estimate from one short fit on this computer."""
        labels = self.sample.labels
        rows = np.concatenate([np.flatnonzero(labels == n)[:500] for n in range(len(TYPES))])
        started = time.perf_counter()
        with threadpool_limits(1):
            estimators.fit(self.method, self.sample.features(self._features)[rows], labels[rows], 0)
        growth = (len(labels) / len(rows)) ** (1.5 if self.method == "svm" else 1)
        fits = 5 * len(self._sets) + 5 + studies.REPEATS * sum(studies.CURVE_SHARES)
        return 2 + (time.perf_counter() - started) * growth * fits

    def train(self, folder: Path, monitor: Monitor) -> Manifest:
        """Save the model with its metrics and report."""
        sample, name = self.sample, model_name(folder)
        with saving_to(folder), threadpool_limits(1):  # the matrices are too small for threads
            trials, metrics = self._evaluate(monitor)
            monitor.report("Writing the model and its report", 0, 0)
            stages, files = [], {}
            for fallback, features in self._sets.items():
                stage, weights = self._fit_stage(fallback, features)
                stages.append(stage)
                files[stage.weights] = weights
            title = f"Early or late from photometry, by {PHOTOMETRIC_METHODS[self.method]}"
            thanks = [*sample.credits, credits.K_CORRECTIONS, credits.PHOTOMETRY_PAPER]
            parts = [section(sample, trials, metrics)]
            return save_trained(
                folder,
                stages,
                files,
                metrics=metrics,
                summary=f"{metrics['accuracy']:.1%} in cross-validation",
                report=render_report(name, title, parts, metrics["settings"], thanks),
                description=f"{title}.",
                class_notes=_NOTES,
                training_data=f"{len(sample.rows):,} galaxies from {sample.catalogue.name}, "
                f"{metrics['early_share']:.0%} of them early types.",
                credits=thanks,
            )

    def _study(self, features: list[str], monitor: Monitor) -> studies.Study:
        sample = self.sample
        return studies.Study(
            self.method, sample.features(features), sample.labels, self._seed, monitor
        )

    def _evaluate(self, monitor: Monitor) -> tuple[list[Trial], dict[str, Any]]:
        sample, study = self.sample, self._study(self._features, monitor)
        everything = np.arange(len(sample.rows))
        trials = study.cross_validate(everything, "Cross-validation")
        trial, early_share = pooled(trials), sample.counts[EARLY] / len(everything)
        fallbacks = {
            name: self._study(features, monitor).cross_validate(everything, f"Fallback {name}")
            for name, features in list(self._sets.items())[1:]
        }
        confidence, answers = trial.probabilities.max(axis=1), trial.probabilities.argmax(axis=1)
        metrics = summarise(trials, TYPES) | {
            "task": "photometry",
            "galaxies": sample.counts,
            "early_share": round(early_share, 4),
            "calibration_error": round(calibration_error(confidence, answers == trial.truth), 4),
            "cross_validation": studies.accuracies(trial),
            **study.hold_out(),
            "fallbacks": {n: studies.accuracies(pooled(t)) for n, t in fallbacks.items()},
            "subsets": {n: studies.accuracies(trial, rows) for n, rows in self._subsets.items()},
            "fisher": self._fisher_scores(),
            "learning_curve": study.learning_curve(),
            "notes": sample.notes,
            "device": self.device,
            "settings": {
                "method": self.method,
                "seed": self._seed,
                "features": ", ".join(self._features),
                "columns": str(sample.catalogue.columns),
            },
        }
        if "redshift" in sample.catalogue.quantities:
            bins = metrics["by_redshift"] = studies.by_redshift(trial, sample.values("redshift"))
            even = studies.accuracy_without_selection(bins, early_share)
            metrics["accuracy_without_selection"] = even
        return trials, metrics

    def _fisher_scores(self) -> dict[str, float]:
        sample, known = self.sample, self.sample.catalogue.quantities
        of_paper = next(iter(estimators.feature_sets("svm", known).values()))
        ratios = [n for n in sample.catalogue.cells.column_names if _AXIS_RATIO.fullmatch(plain(n))]
        names = dict.fromkeys([*self._features, *of_paper, *known.keys() & {"redshift"}, *ratios])
        scores = {name: studies.fisher_score(sample.values(name), sample.labels) for name in names}
        found = {name: score for name, score in scores.items() if score is not None}
        return dict(sorted(found.items(), key=lambda pair: -pair[1]))

    def _fit_stage(self, fallback: str, features: list[str]) -> tuple[Stage, bytes]:
        sample = self.sample
        fitted = estimators.fit(self.method, sample.features(features), sample.labels, self._seed)
        weights = estimators.to_onnx(fitted)
        watched = {
            name: sample.values(name)
            for name in [*features, "r", *["redshift"] * ("M_r" in features)]
        }
        preprocessing = {
            "kind": "photometry",
            "fallback": fallback,
            "features": features,
            "ranges": {
                name: [np.floor(values.min() * 1e3) / 1e3, np.ceil(values.max() * 1e3) / 1e3]
                for name, values in watched.items()
            },
        }
        return Stage.of(list(TYPES), preprocessing, weights, ".onnx"), weights
