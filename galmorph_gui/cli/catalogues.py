"""The options of the commands that read a catalogue."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from galmorph_gui.cli import common
from galmorph_gui.photometry import SAME_GALAXY

if TYPE_CHECKING:
    from galmorph_gui.arrays import Array
    from galmorph_gui.photometry.catalogue import Catalogue
    from galmorph_gui.photometry.sample import Cuts
    from galmorph_gui.review.project import Project


def add_catalogue(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "catalogue", type=Path, metavar="CATALOGUE", help="CSV, FITS, VOTable, ECSV or Parquet"
    )
    parser.add_argument(
        "--column",
        type=_pair,
        action="append",
        default=[],
        metavar="NAME=THEIRS",
        help="read your column THEIRS as NAME, such as redshift=zBest; repeat it for more",
    )
    parser.add_argument(
        "--paper-cuts", action="store_true", help="keep only z < 0.1, -24 < M_r < -13 and r < 17.7"
    )
    parser.add_argument(
        "--drop-duplicates",
        type=_arcseconds,
        nargs="?",
        const=SAME_GALAXY,
        metavar="ARCSEC",
        help=f"drop a row that lies this near an earlier one (default: {SAME_GALAXY:g})",
    )
    common.add_project(parser, "also use the types that people gave in this project")


def read(options: argparse.Namespace) -> Catalogue:
    from galmorph_gui.photometry.catalogue import read_catalogue

    catalogue = read_catalogue(options.catalogue, dict(options.column))
    common.say(f"Columns: {catalogue.columns}.")
    return catalogue


def cuts(options: argparse.Namespace) -> Cuts:
    from galmorph_gui.photometry.sample import Cuts

    return Cuts(options.paper_cuts, options.drop_duplicates)


def corrected(project: Project | None, catalogue: Catalogue) -> Array | None:
    from galmorph_gui.review.catalogue_labels import corrections

    return corrections(catalogue, project.annotations()) if project else None


def _pair(text: str) -> tuple[str, str]:
    name, equals, theirs = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("must be NAME=THEIRS")
    return name.strip(), theirs.strip()


def _arcseconds(text: str) -> float:
    if not 0 < float(text) <= 60:
        raise argparse.ArgumentTypeError("must be over 0 and at most 60")
    return float(text)
