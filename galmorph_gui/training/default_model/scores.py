"""Score an exported default model as users run it: from the file, through the batch runner."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score, roc_curve

from galmorph_gui.classify.batch import classify_files
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.training.default_model.examples import CLASSES, read_labels
from galmorph_gui.training.evaluation import score

_PAPER_CLASSES = ["spiral", "elliptical", "odd"]


def score_model(manifest: Manifest, data: Path, split: str) -> dict[str, Any]:
    """`split` applies to gz2/ and stars/. decals/ has only `val`; the rest are never fitted."""
    gz2, stars = (_answers(manifest, data / name, split) for name in ("gz2", "stars"))
    decals = _answers(manifest, data / "decals", "val").dropna(subset="label")
    labelled, typed = gz2.dropna(subset="label"), gz2.dropna(subset="paper_class")
    galaxies, shaped = labelled[labelled["label"] != "non-galaxy"], gz2.dropna(subset="shape")
    gated, unselected = gz2.dropna(subset="gate"), gz2[gz2["unselected"] == 1]
    false_rate, true_rate, _ = roc_curve(gated["gate"] == "non-galaxy", gated["non-galaxy"])
    right = {
        "label": labelled["answer"] == labelled["label"],
        "four_galaxy_labels": galaxies["answer"] == galaxies["label"],
        "paper_class": typed[_PAPER_CLASSES].idxmax(axis=1) == typed["paper_class"],
        "shape": shaped["answered_shape"] == shaped["shape"],
        "star_or_galaxy": (stars["answer"] == "non-galaxy") == (stars["label"] == "star"),
        "unselected_called_galaxy": unselected["answer"] != "non-galaxy",
        "decals_val": decals["answer"] == decals["label"],
    }
    for name in ("efigi", "fits_galaxies"):
        other = _answers(manifest, data / name)
        is_early = other[list(CLASSES[:4])].idxmax(axis=1) == "elliptical"
        right[f"{name}_early_or_late"] = is_early == (other["label"] == "early")
        right[f"{name}_called_galaxy"] = other["answer"] != "non-galaxy"
    overall = score(
        pd.Index(CLASSES).get_indexer(labelled["label"]), labelled[list(CLASSES)].to_numpy()
    )
    paper = score(
        pd.Index(_PAPER_CLASSES).get_indexer(typed["paper_class"]), typed[_PAPER_CLASSES].to_numpy()
    )
    return {
        "split": split,
        "accuracy": round(float(right["label"].mean()), 4),
        "tss": round(overall.overall["tss"], 4),
        "paper_class_tss": round(paper.overall["tss"], 4),
        "gate_auc": round(roc_auc_score(gated["gate"] == "non-galaxy", gated["non-galaxy"]), 4),
        "gate_best_tss": round(float((true_rate - false_rate).max()), 4),
        "calibration_error": _calibration_error(
            labelled[list(CLASSES)].max(axis=1), right["label"]
        ),
        "tasks": {name: _with_interval(hits) for name, hits in right.items()},
        "confusion": dict(zip(CLASSES, overall.confusion.tolist(), strict=True)),
    }


def _answers(manifest: Manifest, folder: Path, split: str | None = None) -> pd.DataFrame:
    table = read_labels(folder)
    table = table[table["split"] == split].reset_index() if split else table
    predictions = [result.prediction for _, result in classify_files(table["path"], manifest)]
    table["answer"] = [each.label for each in predictions]
    table["answered_shape"] = [each.details.get("shape") for each in predictions]
    table[list(CLASSES)] = [[p.probabilities.get(name, 0) for name in CLASSES] for p in predictions]
    return table


def _with_interval(hits: pd.Series) -> dict[str, Any]:
    interval = binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    bounds = [round(float(bound), 3) for bound in interval]
    return {"share": round(float(hits.mean()), 4), "of": len(hits), "interval_95": bounds}


def _calibration_error(confidence: pd.Series, is_right: pd.Series) -> float:
    gaps = (confidence - is_right).groupby(np.ceil(confidence * 10)).sum()
    return round(float(gaps.abs().sum() / len(confidence)), 4)
