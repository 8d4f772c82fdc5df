"""Give the Zernike magnitudes of images, one row for each."""

import argparse
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from galmorph_gui.cli import common
from galmorph_gui.errors import ImageError
from galmorph_gui.tables.columns import Row


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_images(parser)
    parser.add_argument(
        "--order", type=common.whole_number(0, 100), default=45, help="the highest p (default: 45)"
    )
    parser.add_argument(
        "--whole-frame", action="store_true", help="use the whole image, not the galaxy's cutout"
    )


def run(options: argparse.Namespace) -> int:
    from galmorph_gui.classify.analysis import magnitudes
    from galmorph_gui.classify.pool import map_files
    from galmorph_gui.morphology.zernike import zernike_indices

    total = common.count_images(options.paths, options.output)
    moments = [(f"Z_{p}_{q}", float) for p, q in zip(*zernike_indices(options.order), strict=True)]
    blank = [None] * len(moments)
    task = partial(magnitudes, order=options.order, use_whole_frame=options.whole_frame)

    def rows() -> Iterator[Row]:
        paths = common.images_in(options.paths, options.output)
        with closing(map_files(task, paths, workers=options.workers)) as outcomes:
            for path, outcome in outcomes:
                if isinstance(outcome, ImageError):
                    yield [path, *blank, None, str(outcome)]
                else:
                    values, flags = outcome
                    yield [
                        path,
                        *(blank if values is None else values.tolist()),
                        ";".join(flags),
                        None,
                    ]

    columns = [("path", str), *moments, ("flags", str), ("error", str)]
    return common.write_image_rows(options.output, columns, rows(), total)
