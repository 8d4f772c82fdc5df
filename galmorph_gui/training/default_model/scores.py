"""Every figure of the default model's `metrics.json`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix, roc_auc_score, roc_curve

from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.prediction import UNCERTAIN_BELOW
from galmorph_gui.training.default_model.answers import PREDICTED_VOTES, answered
from galmorph_gui.training.default_model.changes import HARSH, MILD
from galmorph_gui.training.default_model.contaminants import contaminated
from galmorph_gui.training.default_model.examples import (
    CLASSES,
    NEBULAE_AND_CLUSTERS,
    SHAPES,
    VOTES,
    read_labels,
    read_votes,
)
from galmorph_gui.training.default_model.measures import Figure, resampled, share
from galmorph_gui.training.default_model.strangers import STRANGERS
from galmorph_gui.training.evaluation import calibration_error, score

_GALAXIES, _PAPER_CLASSES = list(CLASSES[:4]), ["spiral", "elliptical", "odd"]
_CHANGED = 400  # galaxies to put through each change
_PAINTED = 100  # pictures from which to make each kind of stranger, and contaminated ones


def score_model(manifest: Manifest, data: Path, split: str) -> dict[str, Any]:
    """`split` applies to gz2/, stars/ and deep_sky/. decals/ has only `val`.

    efigi/ and fits_galaxies/ must not guide any choice, so they are scored only with `test`.
    """

    def files(name: str, query: str = "path.notna()") -> pd.DataFrame:
        return read_labels(data / name).query(query).join(votes, on="stem")

    votes, ask, in_split = read_votes(data), partial(answered, manifest), f"split == '{split}'"
    gz2, stars = ask(files("gz2", in_split)), ask(files("stars", in_split))
    decals = ask(files("decals", "split == 'val'"))
    others = {name: ask(files(name)) for name in ("efigi", "fits_galaxies") if split == "test"}
    deep_sky = ask(files("deep_sky", in_split))
    real_galaxies = {
        "gz2": gz2[gz2["label"] != "non-galaxy"],
        "stars": stars[stars["label"] == "galaxy"],
        "decals": decals,
        **others,
        "deep_sky": deep_sky[~deep_sky["label"].isin(NEBULAE_AND_CLUSTERS)],
    }
    others["deep_sky"] = deep_sky[deep_sky["label"].isin(["early", "late"])]
    labelled = gz2.dropna(subset="label")
    return {
        "split": split,
        "accuracy": round(float(_is_right(labelled).mean()), 4),
        "tss": round(_tss(list(CLASSES), "label", labelled), 4),
        "galaxy_zoo": _galaxy_zoo(gz2),
        "other_images": _other_images(stars, decals, others),
        "changed_pictures": _changed_pictures(manifest, gz2),
        "unselected": _ordinary_galaxies(gz2[gz2["unselected"] == 1]),
        "unselected_of_all_splits": _ordinary_galaxies(ask(files("gz2", "unselected == 1"))),
        "galaxies_unfamiliar": {name: share(t["unfamiliar"]) for name, t in real_galaxies.items()},
        "flags": _flags(manifest, files("gz2", f"{in_split} and unselected == 1")[:_PAINTED], gz2),
        "nebulae_and_clusters": _nebulae_and_clusters(deep_sky),
        "confusion": {
            "label": _confusion(gz2, "label", "answer", CLASSES),
            "shape": _confusion(gz2, "shape", "answered_shape", SHAPES),
            "decals": _confusion(decals, "label", "answer", CLASSES),
        },
    }


def _galaxy_zoo(gz2: pd.DataFrame) -> dict[str, Figure]:
    labelled, typed, shaped, gated = (
        gz2.dropna(subset=column) for column in ("label", "paper_class", "shape", "gate")
    )
    galaxies = labelled[labelled["label"] != "non-galaxy"]
    return {
        "label": share(_is_right(labelled)),
        "four_galaxy_labels": share(_is_right(galaxies)),
        "paper_class": share(typed[_PAPER_CLASSES].idxmax(axis=1) == typed["paper_class"]),
        "paper_class_tss": resampled(partial(_tss, _PAPER_CLASSES, "paper_class"), typed),
        "shape": share(shaped["answered_shape"] == shaped["shape"]),
        "gate_auc": resampled(_gate_auc, gated),
        "gate_best_tss": resampled(_gate_best_tss, gated),
        "calibration_error": resampled(_calibration_error, labelled),
        "calibration_error_on_galaxies": resampled(_calibration_error, galaxies),
    }


def _other_images(
    stars: pd.DataFrame, decals: pd.DataFrame, early_or_late: dict[str, pd.DataFrame]
) -> dict[str, Figure]:
    figures = {
        "star_or_galaxy": share((stars["answer"] == "non-galaxy") == (stars["label"] == "star")),
        "decals_val": share(_is_right(decals.dropna(subset="label"))),
    }
    for name, table in early_or_late.items():
        is_early = table[_GALAXIES].idxmax(axis=1) == "elliptical"
        figures[f"{name}_early_or_late"] = share(is_early == (table["label"] == "early"))
        figures[f"{name}_called_galaxy"] = share(table["answer"].isin(_GALAXIES))
    return figures


def _changed_pictures(manifest: Manifest, gz2: pd.DataFrame) -> dict[str, dict[str, Figure]]:
    before = gz2[gz2["label"].isin(_GALAXIES)].sample(frac=1, random_state=0)[:_CHANGED]
    before = before.reset_index(drop=True)
    figures = {}
    for change in (*MILD, *HARSH):
        after = answered(manifest, before[["path", "label"]], change)
        figures[change.__name__] = {
            "label_kept": share(after["answer"] == before["answer"]),
            "right": share(_is_right(after)),
            "unfamiliar": share(after["unfamiliar"]),
        }
    return figures


def _ordinary_galaxies(unselected: pd.DataFrame) -> dict[str, Figure]:
    agrees = unselected["answer"] == _majority_label(unselected)
    is_split, is_flagged = unselected["label"].isna(), unselected["uncertain"]
    return {
        "called_non_galaxy": share(unselected["answer"] == "non-galaxy"),
        "agreement": share(agrees),
        "agreement_without_uncertain": share(agrees[~is_flagged]),
        "split_called_uncertain": share(is_flagged[is_split]),
        "settled_called_uncertain": share(is_flagged[~is_split]),
        "split_over_90_percent_sure": share(unselected["confidence"][is_split] > 0.9),
        "contaminated": share(unselected["contaminated"]),
        "vote_rmse": resampled(_vote_rmse, unselected),
        "vote_rmse_of_complete_rows": resampled(_vote_rmse, unselected.dropna(subset=VOTES)),
    }


def _flags(manifest: Manifest, pictures: pd.DataFrame, gz2: pd.DataFrame) -> dict[str, Figure]:
    figures = {
        f"{kind.__name__}_unfamiliar": share(answered(manifest, pictures, kind)["unfamiliar"])
        for kind in dict.fromkeys(STRANGERS)
    }
    return figures | {
        "painted_contaminated": share(answered(manifest, pictures, contaminated)["contaminated"]),
        "artifacts_contaminated": share(gz2["contaminated"][gz2["label"] == "non-galaxy"]),
    }


def _nebulae_and_clusters(deep_sky: pd.DataFrame) -> dict[str, dict[str, Figure]]:
    is_misled = deep_sky["answer"].isin(_GALAXIES) & (deep_sky["confidence"] >= UNCERTAIN_BELOW)
    return {
        kind: {
            "unfamiliar": share(deep_sky["unfamiliar"][deep_sky["label"] == kind]),
            "confidently_called_galaxy": share(is_misled[deep_sky["label"] == kind]),
        }
        for kind in NEBULAE_AND_CLUSTERS
    }


def _is_right(rows: pd.DataFrame) -> pd.Series:
    return rows["answer"] == rows["label"]


def _majority_label(rows: pd.DataFrame) -> pd.Series:
    """Where following the larger vote at each fork of the tree leads."""
    forks = {
        "odd": rows["Class6.1"] > 0.5,
        "elliptical": rows["Class1.1"] >= rows["Class1.2"],
        "edge-on": rows["Class2.1"] > rows["Class2.2"],
    }
    return pd.Series(np.select(list(forks.values()), list(forks), "spiral"), rows.index)


def _tss(classes: list[str], column: str, rows: pd.DataFrame) -> float:
    truth = pd.Index(classes).get_indexer(rows[column])
    return score(truth, rows[classes].to_numpy()).overall["tss"]


def _gate_auc(rows: pd.DataFrame) -> float:
    return float(roc_auc_score(rows["gate"] == "non-galaxy", rows["non-galaxy"]))


def _gate_best_tss(rows: pd.DataFrame) -> float:
    false_rate, true_rate, _ = roc_curve(rows["gate"] == "non-galaxy", rows["non-galaxy"])
    return float((true_rate - false_rate).max())


def _calibration_error(rows: pd.DataFrame) -> float:
    return calibration_error(rows["confidence"].to_numpy(), _is_right(rows).to_numpy())


def _vote_rmse(rows: pd.DataFrame) -> float:
    errors = rows[PREDICTED_VOTES].to_numpy() - rows[list(VOTES)].to_numpy()
    return float(np.sqrt(np.nanmean(errors**2)))


def _confusion(
    rows: pd.DataFrame, truth: str, answer: str, classes: Sequence[str]
) -> dict[str, list[int]]:
    known = rows.dropna(subset=[truth, answer])
    counts = confusion_matrix(known[truth], known[answer], labels=list(classes))
    return dict(zip(classes, counts.tolist(), strict=True))
