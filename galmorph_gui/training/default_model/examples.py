"""The default model's examples: stamps from four data sets, and what is known about each."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from galmorph_gui.arrays import Array
from galmorph_gui.classify.pool import map_files
from galmorph_gui.morphology.fisheye import Fisheye
from galmorph_gui.progress import Monitor
from galmorph_gui.training.default_model.renditions import (
    MOST_RENDITIONS,
    PHOTOGRAPHED,
    SIMULATED,
    render,
)
from galmorph_gui.training.default_model.simulated import SIMULATED_CLASSES

CLASSES = ("spiral", "elliptical", "edge-on", "odd", "non-galaxy")
SHAPES = ("round", "in-between", "cigar", "edge-on", "spiral")
FLAGS = ("unfamiliar", "contaminated", "uncertain")
NEBULAE_AND_CLUSTERS = ("nebula", "cluster")
_SIMULATED_COUNT = 400
# Of each photograph. Early types are the rarest, and must not be lost among globular clusters.
_DRAWS = {"early": 14, "late": 5, "galaxy": 5, "nebula": 5, "cluster": 3}
# The classes that an image may belong to, where its label is not one of them.
_POSSIBLE = {
    "galaxy": CLASSES[:4],
    "early": ("elliptical", "edge-on", "odd"),
    "late": ("spiral", "edge-on", "odd"),
}
_OF_THE_PLAIN = ("plain", "changed", "outshone", "contaminated")  # these keep a survey's galaxy
# Galaxy Zoo 2's decision tree, in the order of the Galaxy Challenge's columns.
QUESTIONS = {
    "appearance": ["smooth", "features or disc", "star or artifact"],
    "edge-on": ["yes", "no"],
    "bar": ["yes", "no"],
    "spiral arms": ["yes", "no"],
    "bulge": ["none", "just noticeable", "obvious", "dominant"],
    "anything odd": ["yes", "no"],
    "roundness": ["round", "in-between", "cigar"],
    "odd feature": [
        "ring",
        "lens or arc",
        "disturbed",
        "irregular",
        "other",
        "merger",
        "dust lane",
    ],
    "bulge shape": ["rounded", "boxy", "none"],
    "arm winding": ["tight", "medium", "loose"],
    "arm count": ["1", "2", "3", "4", "more than 4", "unclear"],
}
VOTES = tuple(
    f"Class{question}.{answer + 1}"
    for question, answers in enumerate(QUESTIONS.values(), 1)
    for answer in range(len(answers))
)


@dataclass(frozen=True)
class Examples:
    """One row per stamp. What is unknown is NaN, or −1 for a class number."""

    stamps: Array  # (n, side, side, 3) uint8
    label: Array
    possible: Array  # (n, classes) bool: the classes that the image may belong to
    voted_label: Array  # (n, classes): a soft label where the votes settled on none
    shape: Array
    odd: Array
    votes: Array
    flags: Array  # (n, flags): 1 or 0
    original: Array  # the row of the plain stamp that shows the same galaxy, or −1
    needs_surroundings: Array  # bool: the reason for its label may lie far from the centre
    is_training: Array  # bool; the rest are for validation


def load_examples(data: Path, fisheye: Fisheye, monitor: Monitor) -> Examples:
    """The `train` and `val` splits of the surveys, deep_sky/'s `train`, and simulated images."""
    stamps, table = _render_all(_catalogue(data), fisheye, monitor)
    kind = table["kind"]
    rows = pd.Series(range(len(table)))
    original = rows.where(kind == "plain").ffill().where(kind.isin(_OF_THE_PLAIN), -1)
    is_painted = kind.isin(["stranger", "star"])
    table.loc[is_painted, ["label", "shape", "odd", "galaxy10_class", *VOTES]] = np.nan
    table.loc[kind == "star", "label"] = "star"
    table.loc[(kind == "merged") & table["label"].isin(_POSSIBLE), "label"] = "odd"

    label = _numbers(table["label"].replace(["star", *NEBULAE_AND_CLUSTERS], "non-galaxy"), CLASSES)
    possible = np.where(label[:, None] < 0, True, np.eye(len(CLASSES), dtype=bool)[label])
    for name, classes in _POSSIBLE.items():
        possible[table["label"] == name] = np.isin(CLASSES, classes)
    is_cigar = table["galaxy10_class"].str.contains("cigar", na=False)
    possible[is_cigar] = np.isin(CLASSES, ["elliptical", "edge-on"])
    possible[kind == "contaminated", CLASSES.index("non-galaxy")] = True  # as volunteers might say
    is_artifact = _is_artifact(table)
    flags = {
        "unfamiliar": (kind == "stranger") | table["label"].isin(NEBULAE_AND_CLUSTERS),
        "contaminated": table["contaminated"].mask(is_artifact & (table["contaminated"] == 0)),
        "uncertain": table["label"].isna().where(table[VOTES[0]].notna()),
    }
    return Examples(
        stamps=stamps,
        label=label,
        possible=possible,
        voted_label=np.where(label[:, None] < 0, _voted_label(table), np.nan).astype(np.float32),
        shape=_numbers(table["shape"], SHAPES),
        odd=_numbers(table["odd"], ("no", "yes")),
        votes=np.array(table[list(VOTES)], np.float32),
        flags=np.column_stack([flags[name].to_numpy(np.float32) for name in FLAGS]),
        original=np.array(original, np.int64),
        needs_surroundings=np.array(is_artifact),
        is_training=np.array(table["split"] == "train"),
    )


def read_labels(folder: Path) -> pd.DataFrame:
    table = pd.read_csv(folder / "labels.csv")
    table["path"] = [str(folder / file) for file in table["file"]]
    table["stem"] = [Path(file).stem for file in table["file"]]
    return table


def read_votes(data: Path) -> pd.DataFrame:
    """To be joined on `stem`."""
    return pd.read_csv(data / "gz2" / "votes.csv", dtype={"GalaxyID": str}, index_col="GalaxyID")


def _catalogue(data: Path) -> pd.DataFrame:
    table = pd.concat([read_labels(data / name) for name in ("gz2", "decals", "stars")])
    table = table[table["split"] != "test"].join(read_votes(data), on="stem")
    simulated = {
        "path": [f"{SIMULATED}{number}" for number in range(_SIMULATED_COUNT)],
        "label": np.resize(SIMULATED_CLASSES, _SIMULATED_COUNT),
        "split": "train",
    }
    deep_sky = read_labels(data / "deep_sky").query("split == 'train'")
    drawn = deep_sky.loc[deep_sky.index.repeat(deep_sky["label"].map(_DRAWS))]
    drawn["path"] = [f"{PHOTOGRAPHED}{path}#{draw}" for draw, path in enumerate(drawn["path"])]
    return pd.concat([table, pd.DataFrame(simulated), drawn], ignore_index=True)


def _render_all(
    files: pd.DataFrame, fisheye: Fisheye, monitor: Monitor
) -> tuple[Array, pd.DataFrame]:
    """The stamps, and for each its file's row with its `kind` and whether it is `contaminated`."""
    side, is_artifact = fisheye.stamp_size, _is_artifact(files)
    stamps = np.empty((MOST_RENDITIONS * len(files), side, side, 3), np.uint8)
    rows: list[tuple[int, str, float]] = []
    for file, (_, renditions) in enumerate(map_files(partial(render, fisheye), files["path"])):
        monitor.report("Cutting stamps", file + 1, len(files))
        if isinstance(renditions, Exception):
            raise renditions
        # A change could remove what made a picture an artifact.
        for kind, stamp, contaminated in renditions[:1] if is_artifact[file] else renditions:
            stamps[len(rows)] = stamp
            rows.append((file, kind, contaminated))
    table = pd.DataFrame(rows, columns=["row", "kind", "contaminated"])
    return stamps[: len(rows)], table.join(files, on="row")


def _is_artifact(table: pd.DataFrame) -> pd.Series:
    return (table["label"] == "non-galaxy") & table["file"].notna()


def _numbers(names: pd.Series, known: tuple[str, ...]) -> Array:
    return np.array(pd.Index(known).get_indexer(names), np.int64)


def _voted_label(table: pd.DataFrame) -> Array:
    """Class shares from vote fractions. `odd` rises from none at 0.3 of votes to all at 0.7."""
    odd = np.clip((table["Class6.1"].to_numpy() - 0.3) / 0.4, 0, 1)
    armless = table["Class4.2"].fillna(table["Class2.2"] / 2)  # some rows lack that question
    regular = np.column_stack(
        [table["Class2.2"] - armless / 2, table["Class1.1"] + armless / 2, table["Class2.1"]]
    )
    regular = regular**2 + 1e-6  # a majority of volunteers is surer than any one of them
    regular *= ((1 - odd) / regular.sum(axis=1))[:, None]
    shares = np.column_stack([regular, odd, np.zeros_like(odd)])
    return np.where(np.isnan(regular[:, :1]), np.nan, shares)
