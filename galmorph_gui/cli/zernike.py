"""Give the Zernike magnitudes of images, one row for each."""

import argparse
from contextlib import closing
from functools import partial
from itertools import starmap

from galmorph_gui.cli import common
from galmorph_gui.errors import ImageError
from galmorph_gui.tables.columns import Row

_Magnitudes = tuple[list[float], tuple[str, ...]]  # with the flags


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_images(parser)
    parser.add_argument(
        "--order", type=common.whole_number(0, 100), default=45, help="the highest p (default: 45)"
    )
    parser.add_argument(
        "--whole-frame", action="store_true", help="use the whole image, not the galaxy's cutout"
    )


def run(options: argparse.Namespace) -> int:
    from galmorph_gui.classify.pool import map_files
    from galmorph_gui.morphology.zernike import zernike_indices

    total = common.count_images(options.paths, options.output)
    moments = [(f"Z_{p}_{q}", float) for p, q in zip(*zernike_indices(options.order), strict=True)]
    columns, blank = (
        [("path", str), *moments, ("flags", str), ("error", str)],
        [None] * len(moments),
    )

    def row(path: str, outcome: _Magnitudes | ImageError) -> Row:
        if isinstance(outcome, ImageError):
            return [path, *blank, None, str(outcome)]
        values, flags = outcome
        return [path, *(values or blank), ";".join(flags), None]

    task = partial(_magnitudes, order=options.order, use_whole_frame=options.whole_frame)
    paths = common.images_in(options.paths, options.output)
    with closing(map_files(task, paths, workers=options.workers)) as outcomes:
        return common.write_image_rows(options.output, columns, starmap(row, outcomes), total)


def _magnitudes(path: str, order: int, use_whole_frame: bool) -> _Magnitudes:
    """Runs in a worker, and imports the heavy libraries only there."""
    from galmorph_gui.classify.analysis import analyse
    from galmorph_gui.images.reader import read_image
    from galmorph_gui.images.sky_image import to_grey
    from galmorph_gui.morphology.cutout import whole_frame
    from galmorph_gui.morphology.segmentation import image_flags
    from galmorph_gui.morphology.zernike import zernike_moments

    image = read_image(path)
    if use_whole_frame:
        return abs(zernike_moments(to_grey(whole_frame(image)), order)).tolist(), image.flags
    if (analysis := analyse(image, order=order)) is None:
        return [], image_flags(image, None)
    return abs(analysis.moments).tolist(), image_flags(image, analysis.source)
