"""Rebuild one of Ghaderi et al.'s models, gate and types, from the labelled Galaxy Zoo 2 images."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from galmorph_gui.classify.batch import classify_files
from galmorph_gui.classify.library import is_bundled
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.progress import Monitor
from galmorph_gui.training import credits
from galmorph_gui.training.datasets import Dataset, from_table
from galmorph_gui.training.evaluation import score
from galmorph_gui.training.pipeline import Run
from galmorph_gui.training.saving import finish_bundled
from galmorph_gui.training.settings import METHODS, Settings

_COLUMNS = {"gate": "gate", "type": "paper_class"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds gz2/")
    parser.add_argument(
        "--method",
        choices=[name for name, each in METHODS.items() if each.paper_name],
        required=True,
    )
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--repeats", type=int)
    parser.add_argument("--epochs", type=int, default=Settings.epochs)
    parser.add_argument("--image-size", type=int, default=Settings.image_size)
    parser.add_argument("--oversample", action="store_true", help="make only the oversampled gate")
    options = parser.parse_args()

    table = options.data / "gz2" / "labels.csv"
    datasets = [oversampled_gate(table)] if options.oversample else gate_and_types(table)
    settings = Settings(
        options.method,
        options.repeats,
        oversample=options.oversample,
        epochs=options.epochs,
        image_size=options.image_size,
    )
    pickles: Literal["instead", "none"] = "instead" if is_bundled(options.output) else "none"
    manifest = Run(datasets, settings, pickles=pickles).train(
        options.output, Monitor(on_epoch=print)
    )
    print(manifest.metrics)
    if not options.oversample:
        print(finish_bundled(manifest, scores_on_test(manifest, table))["test_split"])


def gate_and_types(table: Path) -> list[Dataset]:
    sources = [credits.SDSS, credits.GALAXY_ZOO_2]
    return [
        replace(from_table(table, column), task=task, description="Galaxy Zoo 2", credits=sources)
        for task, column in _COLUMNS.items()
    ]


def oversampled_gate(table: Path) -> Dataset:
    """It takes the galaxies of all three types."""
    gate, types = gate_and_types(table)
    galaxies = [example._replace(label="galaxy") for example in types.examples]
    others = [example for example in gate.examples if example.label != "galaxy"]
    return replace(gate, examples=galaxies + others)


def scores_on_test(manifest: Manifest, table: Path) -> dict[str, dict[str, float]]:
    """Score each saved stage on the `test` split, from the files, as users run it."""
    rows = pd.read_csv(table).query("split == 'test'")
    scores = {}
    for (task, column), stage in zip(_COLUMNS.items(), manifest.stages, strict=True):
        known = rows.dropna(subset=column)
        alone = replace(manifest, stages=[replace(stage, refines=None)])
        results = classify_files((str(table.parent / file) for file in known["file"]), alone)
        shares = [
            [each.prediction.probabilities.get(name, 0) for name in stage.classes]
            for _, each in results
        ]
        overall = score(
            pd.Index(stage.classes).get_indexer(known[column]), np.array(shares)
        ).overall
        scores[task] = {"images": len(known)} | {k: round(v, 4) for k, v in overall.items()}
    return scores


if __name__ == "__main__":
    main()
