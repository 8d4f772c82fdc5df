"""Measure the shapes of galaxies, one row for each image."""

import argparse
from contextlib import closing
from typing import TYPE_CHECKING

from galmorph_gui.cli import common

if TYPE_CHECKING:
    from galmorph_gui.morphology.shapes.psf import Psf


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_images(parser)
    common.add_project(parser, "use this project's corrections to the segmentation")
    blur = parser.add_mutually_exclusive_group()
    blur.add_argument(
        "--seeing", metavar="FWHM", help="for the Sérsic fit: 1.3 is arcseconds, and 3px is pixels"
    )
    blur.add_argument(
        "--psf", metavar="FILE", help="or a sky-subtracted star, at the images' pixel scale"
    )


def run(options: argparse.Namespace) -> int:
    from galmorph_gui.classify.measurement import MEASURE_COLUMNS, measure_files

    total = common.count_images(options.paths, options.output)
    psf = None if options.seeing is None and options.psf is None else _psf(options)
    edits = common.edits_of(options.project)
    paths = common.images_in(options.paths, options.output)
    with closing(measure_files(paths, psf, workers=options.workers, edits=edits)) as measurements:
        rows = (measurement.row(path) for path, measurement in measurements)
        return common.write_image_rows(options.output, MEASURE_COLUMNS, rows, total)


def _psf(options: argparse.Namespace) -> Psf:
    from galmorph_gui.morphology.shapes.psf import PsfImage, Seeing

    return Seeing.parse(options.seeing) if options.psf is None else PsfImage.read(options.psf)
