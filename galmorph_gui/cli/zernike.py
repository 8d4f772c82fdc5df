"""Give the Zernike magnitudes of images, one row for each."""

import argparse
from contextlib import closing

from galmorph_gui.cli import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_images(parser)
    parser.add_argument(
        "--order", type=common.whole_number(0, 100), default=45, help="the highest p (default: 45)"
    )
    parser.add_argument(
        "--whole-frame", action="store_true", help="use the whole image, not the galaxy's cutout"
    )


def run(options: argparse.Namespace) -> int:
    from galmorph_gui.classify.magnitudes import magnitude_columns, magnitude_rows

    total = common.count_images(options.paths, options.output)
    paths, order = common.images_in(options.paths, options.output), options.order
    with closing(
        magnitude_rows(paths, order, use_whole_frame=options.whole_frame, workers=options.workers)
    ) as rows:
        return common.write_image_rows(options.output, magnitude_columns(order), rows, total)
