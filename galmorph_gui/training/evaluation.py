"""The scores of Ghaderi et al.'s Table 2, and the splits that they are measured on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import StratifiedKFold

from galmorph_gui.arrays import Array

SCORES = ("recall", "precision", "f1", "tss", "auc")
TEST_SHARE = 0.25
FALSE_POSITIVE_RATES = np.linspace(0, 1, 201)


@dataclass(frozen=True, eq=False)
class Scores:
    confusion: Array  # true class by predicted class
    per_class: dict[str, Array]  # each class against the rest
    overall: dict[str, float]  # accuracy, and the rest weighted by class size


def score(truth: Array, probabilities: Array) -> Scores:
    count = probabilities.shape[1]
    confusion = np.zeros((count, count), int)
    np.add.at(confusion, (truth, probabilities.argmax(axis=1)), 1)
    hits, actual, called = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    recall = hits / np.maximum(actual, 1)
    per_class = {
        "recall": recall,
        "precision": hits / np.maximum(called, 1),
        "f1": 2 * hits / np.maximum(actual + called, 1),
        "tss": recall - (called - hits) / np.maximum(len(truth) - actual, 1),
        "auc": np.array(
            [
                roc_auc_score(truth == each, probabilities[:, each])
                if 0 < size < len(truth)
                else 0.5
                for each, size in enumerate(actual)
            ]
        ),
    }
    weighted = {name: float(values @ actual / len(truth)) for name, values in per_class.items()}
    return Scores(confusion, per_class, {"accuracy": float(hits.sum() / len(truth)), **weighted})


def calibration_error(confidence: Array, is_right: Array) -> float:
    """The mean gap between confidence and accuracy, over ten bins of confidence."""
    gaps = np.bincount(np.ceil(confidence * 10).astype(int), confidence - is_right)
    return float(np.abs(gaps).sum() / len(confidence))


def held_out(labels: Array, seed: int) -> Array:
    """bool: a quarter of each class, drawn at random."""
    random, is_held_out = np.random.default_rng(seed), np.zeros(len(labels), bool)
    for label in np.unique(labels):
        rows = random.permutation(np.flatnonzero(labels == label))
        is_held_out[rows[: max(1, round(TEST_SHARE * len(rows)))]] = True
    return is_held_out


def inner_folds(
    labels: Array, origins: Array, count: int, seed: int
) -> Iterator[tuple[Array, Array]]:
    """Stratified folds in which an image's oversampled copies stay with it.

    Gives the positions to fit on, and those of the original images to check on.
    """
    _, originals = np.unique(origins, return_index=True)
    count = min(count, int(np.bincount(labels[originals]).min()))
    for _, checked in StratifiedKFold(count, shuffle=True, random_state=seed).split(
        originals, labels[originals]
    ):
        yield np.flatnonzero(~np.isin(origins, origins[originals[checked]])), originals[checked]


@dataclass(frozen=True, eq=False)
class Trial:
    """One fit's answers on its test part."""

    rows: Array
    truth: Array
    probabilities: Array


def pooled(trials: Sequence[Trial]) -> Trial:
    """The trials as one, in the order of the rows."""
    rows, truth, probabilities = (
        np.concatenate([getattr(trial, part) for trial in trials])
        for part in ("rows", "truth", "probabilities")
    )
    order = rows.argsort(kind="stable")
    return Trial(rows[order], truth[order], probabilities[order])


def summarise(trials: Sequence[Trial], classes: Sequence[str]) -> dict[str, Any]:
    """Means over the trials, each with its standard deviation under `<name>_sd`."""
    scores = [score(trial.truth, trial.probabilities) for trial in trials]

    def mean_and_spread(name: str, values: list[float]) -> dict[str, float | None]:
        spread = round(float(np.std(values, ddof=1)), 4) if len(values) > 1 else None
        return {name: round(float(np.mean(values)), 4), f"{name}_sd": spread}

    summary: dict[str, Any] = {}
    for name in ("accuracy", *SCORES):
        summary |= mean_and_spread(name, [each.overall[name] for each in scores])
    summary["per_class"] = {label: {} for label in classes}
    for index, label in enumerate(classes):
        for name in SCORES:
            summary["per_class"][label] |= mean_and_spread(
                name, [s.per_class[name][index] for s in scores]
            )
    confusion = np.sum([each.confusion for each in scores], axis=0)
    return summary | {
        "classes": list(classes),
        "confusion": confusion.tolist(),
        "repeats": len(trials),
    }


def mean_roc(trials: Sequence[Trial], class_index: int) -> Array:
    """The true positive rate at each of FALSE_POSITIVE_RATES."""
    curves = [
        roc_curve(each.truth == class_index, each.probabilities[:, class_index]) for each in trials
    ]
    return np.asarray(
        np.mean([np.interp(FALSE_POSITIVE_RATES, *curve[:2]) for curve in curves], axis=0)
    )


def by_magnitude(trials: Sequence[Trial], magnitudes: Array) -> list[dict[str, float]]:
    """Accuracy and TSS in up to eight bins that hold about as many test images each."""
    rows, truth, probabilities = vars(pooled(trials)).values()
    known = np.flatnonzero(np.isfinite(magnitudes[rows]))
    ordered = known[np.argsort(magnitudes[rows[known]], kind="stable")]
    bins = []
    for part in np.array_split(ordered, int(np.clip(len(set(rows[known])) // 15, 1, 8))):
        if len(part):
            overall = score(truth[part], probabilities[part]).overall
            middle = float(np.median(magnitudes[rows[part]]))
            values = {"magnitude": middle, "accuracy": overall["accuracy"], "tss": overall["tss"]}
            bins.append(
                {name: round(value, 4) for name, value in values.items()}
                | {"images": len(set(rows[part]))}
            )
    return bins
