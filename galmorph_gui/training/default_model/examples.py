"""The default model's examples: stamps from three data sets, and what is known about each."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from galmorph_gui.arrays import Array
from galmorph_gui.classify.pool import map_files
from galmorph_gui.images.reader import read_image
from galmorph_gui.morphology.fisheye import Fisheye
from galmorph_gui.morphology.segmentation import segment
from galmorph_gui.progress import Monitor
from galmorph_gui.training.default_model.simulated import SIMULATED_CLASSES, simulated_example

CLASSES = ("spiral", "elliptical", "edge-on", "odd", "non-galaxy")
SHAPES = ("round", "in-between", "cigar", "edge-on", "spiral")
_SIMULATED, _SIMULATED_COUNT = "simulated:", 400
_ANSWERS_PER_QUESTION = (3, 2, 2, 2, 4, 2, 3, 7, 3, 3, 6)
VOTES = tuple(
    f"Class{question}.{answer + 1}"
    for question, answers in enumerate(_ANSWERS_PER_QUESTION, 1)
    for answer in range(answers)
)


@dataclass(frozen=True)
class Examples:
    """One row per image. What is unknown is NaN, or −1 for a class number."""

    stamps: Array  # (n, side, side, 3) uint8
    label: Array
    possible: Array  # (n, classes) bool: the classes that the image may belong to
    voted_label: Array  # (n, classes): a soft label where the votes settled on none
    shape: Array
    odd: Array
    votes: Array
    needs_surroundings: Array  # bool: the reason for its label may lie far from the centre
    is_training: Array  # bool; the rest are for validation


def load_examples(data: Path, fisheye: Fisheye, monitor: Monitor) -> Examples:
    """The `train` and `val` splits of gz2/, decals/ and stars/, and some simulated images."""
    table = pd.concat([read_labels(data / name) for name in ("gz2", "decals", "stars")])
    table = table[table["split"] != "test"]
    votes = pd.read_csv(data / "gz2" / "votes.csv", dtype={"GalaxyID": str}, index_col="GalaxyID")
    numbers = range(_SIMULATED_COUNT)
    simulated = {
        "path": [f"{_SIMULATED}{number}" for number in numbers],
        "label": np.resize(SIMULATED_CLASSES, len(numbers)),
        "split": "train",
    }
    table = pd.concat([table.join(votes, on="stem"), pd.DataFrame(simulated)], ignore_index=True)

    stamps = np.zeros((len(table), fisheye.stamp_size, fisheye.stamp_size, 3), np.uint8)
    is_usable = np.zeros(len(table), bool)
    for index, (_, stamp) in enumerate(map_files(partial(_stamp, fisheye), table["path"])):
        monitor.report("Cutting stamps", index + 1, len(table))
        if isinstance(stamp, Exception):
            raise stamp
        if stamp is not None:
            stamps[index], is_usable[index] = stamp, True
    table = table[is_usable]

    label = _numbers(table["label"].replace("star", "non-galaxy"), CLASSES)
    possible = np.where(label[:, None] < 0, True, np.eye(len(CLASSES), dtype=bool)[label])
    possible[table["label"] == "galaxy"] = np.not_equal(CLASSES, "non-galaxy")
    is_cigar = table["galaxy10_class"].str.contains("cigar", na=False)
    possible[is_cigar] = np.isin(CLASSES, ["elliptical", "edge-on"])
    return Examples(
        stamps=stamps[is_usable],
        label=label,
        possible=possible,
        voted_label=np.where(label[:, None] < 0, _voted_label(table), np.nan).astype(np.float32),
        shape=_numbers(table["shape"], SHAPES),
        odd=_numbers(table["odd"], ("no", "yes")),
        votes=table[list(VOTES)].to_numpy(np.float32),
        needs_surroundings=((table["label"] == "non-galaxy") & table["file"].notna()).to_numpy(),
        is_training=(table["split"] == "train").to_numpy(),
    )


def read_labels(folder: Path) -> pd.DataFrame:
    table = pd.read_csv(folder / "labels.csv")
    table["path"] = [str(folder / file) for file in table["file"]]
    table["stem"] = [Path(file).stem for file in table["file"]]
    return table


def _stamp(fisheye: Fisheye, path: str) -> Array | None:
    number = path.removeprefix(_SIMULATED)
    image = read_image(path) if number == path else simulated_example(int(number))[0]
    source = segment(image)
    return None if source is None else fisheye.stamp(image, source)


def _numbers(names: pd.Series, known: tuple[str, ...]) -> Array:
    return np.asarray(pd.Index(known).get_indexer(names), np.int64)


def _voted_label(table: pd.DataFrame) -> Array:
    """Class shares from vote fractions. `odd` rises from none at 0.3 of votes to all at 0.7."""
    odd = np.clip((table["Class6.1"].to_numpy() - 0.3) / 0.4, 0, 1)
    armless_disc = table["Class4.2"] / 2
    regular = np.column_stack(
        [table["Class4.1"] + armless_disc, table["Class1.1"] + armless_disc, table["Class2.1"]]
    )
    regular = regular**2 + 1e-6  # a majority of volunteers is surer than any one of them
    regular *= ((1 - odd) / regular.sum(axis=1))[:, None]
    shares = np.column_stack([regular, odd, np.zeros_like(odd)])
    return np.where(np.isnan(regular[:, :1]), np.nan, shares)
