"""Files' Zernike magnitudes as the rows of a table."""

from collections.abc import Generator, Iterable
from contextlib import closing
from functools import partial

from galmorph_gui.classify.pool import map_files
from galmorph_gui.errors import ImageError
from galmorph_gui.morphology.zernike import moment_count, zernike_indices, zernike_moments
from galmorph_gui.tables.columns import Columns, Row


def magnitude_columns(order: int) -> Columns:
    moments = [(f"Z_{p}_{q}", float) for p, q in zip(*zernike_indices(order), strict=True)]
    return [("path", str), *moments, ("flags", str), ("error", str)]


def magnitude_rows(
    paths: Iterable[str], order: int, *, use_whole_frame: bool, workers: int | None
) -> Generator[Row]:
    task = partial(_magnitudes, order=order, use_whole_frame=use_whole_frame)
    blank = [None] * moment_count(order)
    with closing(map_files(task, paths, workers=workers)) as outcomes:
        for path, outcome in outcomes:
            if isinstance(outcome, ImageError):
                yield [path, *blank, None, str(outcome)]
            else:
                values, flags = outcome
                yield [path, *(values or blank), ";".join(flags), None]


def _magnitudes(
    path: str, order: int, use_whole_frame: bool
) -> tuple[list[float], tuple[str, ...]]:
    """With the flags. Runs in a worker, and imports the heavy libraries only there."""
    from galmorph_gui.classify.analysis import analyse
    from galmorph_gui.images.reader import read_image
    from galmorph_gui.images.sky_image import to_grey
    from galmorph_gui.morphology.cutout import whole_frame
    from galmorph_gui.morphology.segmentation import image_flags

    image = read_image(path)
    if use_whole_frame:
        frame = to_grey(whole_frame(image, plain=True))
        return abs(zernike_moments(frame, order)).tolist(), image.flags
    if (analysis := analyse(image, order=order)) is None:
        return [], image_flags(image, None)
    return abs(analysis.moments).tolist(), image_flags(image, analysis.source)
