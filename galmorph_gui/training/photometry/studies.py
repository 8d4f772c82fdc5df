"""The measurements of Vavilova et al.'s sections 4 and 5, for one method on one sample."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold, train_test_split

from galmorph_gui.arrays import Array
from galmorph_gui.photometry.types import TYPES
from galmorph_gui.progress import Monitor
from galmorph_gui.training.evaluation import Trial, pooled
from galmorph_gui.training.photometry import estimators

FOLDS, HOLD_OUT, REPEATS = 5, 0.2, 10
CURVE_SHARES = (0.03, 0.1, 0.3, 1)  # of the galaxies outside the hold-out
_LARGEST_ON_CURVE = 10_000
_REDSHIFT_EDGES = (0, 0.04, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.5)
_AMBIGUOUS = 0.05  # either side of one half


@dataclass(frozen=True, eq=False)
class Study:
    method: str
    features: Array
    labels: Array
    seed: int
    monitor: Monitor

    def cross_validate(self, rows: Array, stage: str) -> list[Trial]:
        folds = StratifiedKFold(FOLDS, shuffle=True, random_state=self.seed)
        trials = []
        for done, (training, test) in enumerate(folds.split(rows, self.labels[rows])):
            self.monitor.report(stage, done, FOLDS)
            trials += self._trials(rows[training], rows[test])
        return trials

    def hold_out(self) -> dict[str, Any]:
        """And the paper's experiment: to train without the ambiguous zone, and then with it."""
        training, test = self._split(self.seed)
        trial = pooled(self.cross_validate(training, "Finding the ambiguous zone"))
        is_ambiguous = np.abs(trial.probabilities[:, 0] - 0.5) <= _AMBIGUOUS
        if np.bincount(trial.truth[~is_ambiguous], minlength=2).min() < 2:
            is_ambiguous[:] = False  # nothing would be left to learn from
        without, with_zone = (
            accuracies(self._trials(rows, test)[0])
            for rows in (np.sort(trial.rows[~is_ambiguous]), np.sort(training))
        )
        zone = {"zone": accuracies(trial, is_ambiguous), "without": without, "with": with_zone}
        return {"hold_out": with_zone, "ambiguous_zone": zone}

    def learning_curve(self) -> list[dict[str, Any]]:
        most = min(len(self._split(0)[0]), _LARGEST_ON_CURVE)
        sizes = sorted({round(share * most) for share in CURVE_SHARES})
        scores: dict[int, list[list[float]]] = {}
        for repeat in range(REPEATS):
            training, test = self._split(self.seed * 1000 + repeat)
            for size in sizes:
                self.monitor.report("Learning curve", repeat, REPEATS)
                rows = training[:size]
                if np.bincount(self.labels[rows], minlength=2).min() >= 2:
                    trials = self._trials(rows, rows, test[:_LARGEST_ON_CURVE])
                    scores.setdefault(size, []).append([accuracies(t)["accuracy"] for t in trials])
        return [
            {"galaxies": size, "repeats": len(pairs), "held_out_sd": _rounded(np.std(pairs, 0)[1])}
            | dict(zip(("training", "held_out"), map(_rounded, np.mean(pairs, 0)), strict=True))
            for size, pairs in sorted(scores.items())
        ]

    def _split(self, seed: int) -> list[Array]:
        rows = np.arange(len(self.labels))
        return list(
            train_test_split(rows, test_size=HOLD_OUT, random_state=seed, stratify=self.labels)
        )

    def _trials(self, training: Array, *tests: Array) -> list[Trial]:
        self.monitor.check()
        fitted = estimators.fit(
            self.method, self.features[training], self.labels[training], self.seed
        )
        return [
            Trial(rows, self.labels[rows], fitted.predict_proba(self.features[rows]))
            for rows in tests
        ]


def accuracies(trial: Trial, among: Array | None = None) -> dict[str, Any]:
    """In total and on each type; None where there is no galaxy."""
    among = np.ones(len(trial.rows), bool) if among is None else among
    truth, is_right = trial.truth[among], (trial.probabilities.argmax(1) == trial.truth)[among]
    parts = {"accuracy": is_right} | {name: is_right[truth == n] for n, name in enumerate(TYPES)}
    shares = {name: _rounded(part.mean()) if len(part) else None for name, part in parts.items()}
    return {"galaxies": len(truth), **shares}


def by_redshift(trial: Trial, redshifts: Array) -> list[dict[str, Any]]:
    bins = []
    for low, high in pairwise(_REDSHIFT_EDGES):
        if (among := (redshifts > low) & (redshifts <= high)).any():
            facts = {
                "range": f"{low:g}–{high:g}",
                "redshift": _rounded(np.median(redshifts[among])),
                "early_share": _rounded((trial.truth[among] == 0).mean()),
            }
            bins.append(facts | accuracies(trial, among))
    return bins


def accuracy_without_selection(bins: list[dict[str, Any]], early_share: float) -> float | None:
    """As if every redshift had the same share of early types."""
    mixed = [each for each in bins if None not in (each["early"], each["late"])]
    scores = [early_share * each["early"] + (1 - early_share) * each["late"] for each in mixed]
    sizes = [each["galaxies"] for each in mixed]
    return _rounded(np.average(scores, weights=sizes)) if mixed else None


def fisher_score(values: Array, labels: Array) -> float | None:
    """The variance between the types over that within them."""
    groups = [values[(labels == n) & np.isfinite(values)] for n in range(len(TYPES))]
    if min(map(len, groups)) < 2:
        return None
    mean = np.concatenate(groups).mean()
    between = sum(len(group) * (group.mean() - mean) ** 2 for group in groups)
    within = sum(len(group) * group.var() for group in groups)
    return _rounded(between / within) if within else None


def _rounded(value: Any) -> float:
    return round(float(value), 4)
