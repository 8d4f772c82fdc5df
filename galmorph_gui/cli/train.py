"""Train a model, evaluate it, and write its report."""

import argparse
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from galmorph_gui.cli import catalogues, common
from galmorph_gui.training.settings import (
    DEVICES,
    METHODS,
    PAPER_CUTS,
    PHOTOMETRIC_METHODS,
    Settings,
)

if TYPE_CHECKING:
    from galmorph_gui.classify.manifest import Manifest
    from galmorph_gui.training.datasets import Dataset


def add_arguments(parser: argparse.ArgumentParser) -> None:
    sources = parser.add_subparsers(dest="source", required=True)
    images = sources.add_parser("images", help="on your own labelled images")
    images.add_argument(
        "data",
        type=Path,
        metavar="DATA",
        help="a folder of class folders, a table with file and label, or a project",
    )
    images.add_argument("--label-column", metavar="NAME", help="the table's column of labels")
    gz2 = sources.add_parser("gz2", help="on the Galaxy Zoo 2 release, as Ghaderi et al. 2025 did")
    gz2.add_argument(
        "--catalogue", type=Path, required=True, metavar="F", help="gz2_hart16.csv(.gz)"
    )
    gz2.add_argument(
        "--mapping", type=Path, required=True, metavar="F", help="gz2_filename_mapping.csv"
    )
    gz2.add_argument("--images", type=Path, required=True, metavar="DIR_OR_ZIP")
    gz2.add_argument(
        "--task", choices=["gate", "type", "both"], default="type", help="both chains the two"
    )
    gz2.add_argument("--threshold", type=_fraction, metavar="X", help="set every vote cut to X")
    for name in PAPER_CUTS:
        gz2.add_argument(f"--{name}", type=_fraction, metavar="X", help=f"the vote cut for {name}")
    table = sources.add_parser("photometry", help="on a catalogue, as Vavilova et al. 2021 did")
    catalogues.add_catalogue(table)
    table.add_argument("--method", choices=PHOTOMETRIC_METHODS, default="best")
    table.add_argument("--label-column", default="label", metavar="NAME", help="early or late")
    table.add_argument(
        "--subset",
        action="append",
        default=[],
        metavar="CONDITION",
        help="also score the rows that meet it, such as 'expAB_r<0.3'; repeat it for more",
    )
    for source in (images, gz2, table):
        source.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
        source.add_argument(
            "--seed",
            type=common.whole_number(0, 1_000_000),
            default=0,
            metavar="N",
            help="the same seed gives the same run",
        )
    for source in (images, gz2):
        _add_settings(source)


def _add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--method", choices=METHODS, default=Settings.method)
    for name, low, high, purpose in (
        (
            "repeats",
            1,
            1000,
            "75/25 splits to evaluate on (default: 10, and fewer for image networks)",
        ),
        ("order", 1, 100, "the highest Zernike order (default: 45)"),
        ("epochs", 1, 10_000, "the most that a network trains for (default: 30)"),
        ("image_size", 32, 512, "the side of an image network's input (default: 200)"),
    ):
        flag, number = f"--{name.replace('_', '-')}", common.whole_number(low, high)
        parser.add_argument(
            flag, type=number, default=getattr(Settings, name), metavar="N", help=purpose
        )
    parser.add_argument("--device", choices=DEVICES, default=Settings.device)
    parser.add_argument(
        "--oversample", action="store_true", help="add the smallest class's R, G and B moments"
    )
    parser.add_argument("--sweep", action="store_true", help="also score every order from 5 to 46")
    parser.add_argument(
        "--metadata", type=Path, metavar="F", help="identifiers and absolute magnitudes"
    )
    parser.add_argument("--joblib", action="store_true", help="also export an SVM as a joblib file")


def _fraction(text: str) -> float:
    if not 0 <= float(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 0 and under 1")
    return float(text)


def run(options: argparse.Namespace) -> int:
    manifest = (_on_photometry if options.source == "photometry" else _on_images)(options)
    print(f"Accuracy: {manifest.metrics['summary']}. TSS: {manifest.metrics['tss']:.3f}.")
    print(f"Report: {options.output / 'report.html'}")
    return 0


def _on_photometry(options: argparse.Namespace) -> Manifest:
    from galmorph_gui.training.photometry.pipeline import PhotometryRun
    from galmorph_gui.training.photometry.sample import labelled_sample

    catalogue = catalogues.read(options)
    with common.opened(options.project) as project:
        corrected = catalogues.corrected(project, catalogue)
    sample = labelled_sample(catalogue, options.label_column, corrected, catalogues.cuts(options))
    training = PhotometryRun(sample, options.method, seed=options.seed, subsets=options.subset)
    _introduce("Galaxies", sample.counts, sample.notes)
    with common.progress_bars() as monitor:
        return training.train(options.output, monitor)


def _introduce(what: str, counts: Mapping[str, int], notes: list[str]) -> None:
    listed = ", ".join(f"{name} {count:,}" for name, count in counts.items())
    common.say("\n".join([*notes, f"{what}: {listed}."]))


def _on_images(options: argparse.Namespace) -> Manifest:
    from galmorph_gui.training.runs import image_run

    settings = Settings(**{each.name: getattr(options, each.name) for each in fields(Settings)})
    datasets = _datasets(options, settings)
    training = image_run(datasets, settings, options.metadata, joblib=options.joblib)
    for dataset in datasets:
        _introduce("Images", dataset.counts, dataset.notes)
    common.say(f"Training {settings.method} on: {training.device}.")
    with common.progress_bars() as monitor:
        monitor.on_note = common.say
        return training.train(options.output, monitor)


def _datasets(options: argparse.Namespace, settings: Settings) -> list[Dataset]:
    from galmorph_gui.training.datasets import load_dataset
    from galmorph_gui.training.gz2 import Release

    if options.source == "images":
        return [load_dataset(options.data, options.label_column)]
    cuts = {
        name: next(
            cut
            for cut in (getattr(options, name), options.threshold, PAPER_CUTS[name])
            if cut is not None
        )
        for name in PAPER_CUTS
    }
    release = Release.read(options.catalogue, options.mapping, options.images)
    return release.datasets(options.task, cuts, settings)
