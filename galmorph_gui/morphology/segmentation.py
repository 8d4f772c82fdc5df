"""Find an image's source: where to look, and how closely."""

import math
from dataclasses import replace

import cv2
import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.extent import MIN_RADIUS
from galmorph_gui.morphology.outlining import outline_on
from galmorph_gui.morphology.retouching import retouched
from galmorph_gui.morphology.source import Grid, Source

MIN_IMAGE_SIDE = 12
_GRID_SIDE = 128  # larger images are binned to about this many cells
_MIN_RADIUS_IN_CELLS = 6  # a smaller source is looked at again on a finer grid
_SPECK = 0.012  # a radius, over the image's side
_MOST_FARTHER = 6  # a speck that is this many times nearer the middle was put there
_STARLESS_SIDE = 512
_MOST_MISSING = 0.04  # of the pixels in and next to a source


def segment(image: SkyImage | Array) -> Source | None:
    """The source nearest the middle, or the one that the image's edit names. None if nothing
    stands above the noise.
    """
    if not isinstance(image, SkyImage):
        image = SkyImage(np.ma.filled(np.ma.asarray(image, np.float64), np.nan))
    shape = image.pixels.shape
    if min(shape[:2]) < MIN_IMAGE_SIDE:
        return None
    if target := image.edit.target:
        if not (0 <= round(target[0]) < shape[1] and 0 <= round(target[1]) < shape[0]):
            return None
        source = _close_in(image, target, max(shape))
    else:
        source = _close_in(image, _middle(image), max(shape) / 2)
        source = source and _rather_than_a_star(image, source)
    return source and retouched(image, source)


def image_flags(image: SkyImage, source: Source | None) -> tuple[str, ...]:
    """What a reader should know about an image and its source, or why it has none."""
    if source is not None:
        return image.all_flags + source.flags + (("incomplete",) * _lacks_pixels(image, source))
    if (image.plain_pixels == image.plain_pixels[0, 0]).all():
        return (*image.flags, "blank")
    is_tiny = min(image.pixels.shape[:2]) < MIN_IMAGE_SIDE
    return (*image.flags, "too-small" if is_tiny else "no-source")


def _lacks_pixels(image: SkyImage, source: Source) -> bool:
    if image.pixels.dtype == np.uint8 or {"too-small", "at-edge"} & {*source.flags}:
        return False
    is_missing = ~np.isfinite(np.atleast_3d(image.pixels[source.grid.window])).all(axis=2)
    if not is_missing.any():
        return False
    nearby = cv2.dilate(source.cells.view(np.uint8), np.ones((3, 3)))
    shares = replace(source.grid, left=0, top=0).sample(is_missing.astype(np.float32))
    return bool(cv2.mean(shares, nearby)[0] > _MOST_MISSING)


def _middle(image: SkyImage) -> tuple[float, float]:
    return (image.pixels.shape[1] - 1) / 2, (image.pixels.shape[0] - 1) / 2


def _close_in(image: SkyImage, target: tuple[float, float], reach: float) -> Source | None:
    """On finer and finer grids, until the source spans enough cells."""
    source, (start, end) = None, _sky_box(image, target)
    while True:
        side = math.sqrt(min(2 * reach, end[0] - start[1]) * min(2 * reach, end[1] - start[0]))
        grid = Grid.around(end, target, reach, math.ceil(side / _GRID_SIDE), start)
        found = outline_on(image, grid, target)
        source = found or source
        if grid.step == 1 or (found and found.radius >= _MIN_RADIUS_IN_CELLS * grid.step):
            return source
        if found and not image.edit.target:
            target = found.centre
        reach = max(_GRID_SIDE / 2, min(reach / 2, 8 * found.radius) if found else reach / 3)


def _rather_than_a_star(image: SkyImage, source: Source) -> Source:
    """A speck off the middle gives way to something much wider: the galaxy in a starry frame."""
    side, middle = max(image.pixels.shape), _middle(image)
    miss = math.dist(source.centre, middle)
    if miss < max(source.radius, MIN_RADIUS) or source.radius > _SPECK * side:
        return source
    grid = Grid.around(image.pixels.shape, middle, side, math.ceil(side / _STARLESS_SIDE))
    starless = cv2.morphologyEx(grid.sample(image.analysed_pixels), cv2.MORPH_OPEN, np.ones((5, 5)))
    if min(starless.shape[:2]) >= MIN_IMAGE_SIDE:
        small = SkyImage(starless, image.header)
        if glow := _close_in(small, _middle(small), _STARLESS_SIDE / 2):
            x, y = grid.to_image(np.array(glow.centre))
            if math.dist((x, y), middle) > _MOST_FARTHER * miss:
                return source
            wider = _close_in(image, (x, y), 4 * grid.step * max(glow.radius, 4))
            if wider and wider.radius > 2 * max(source.radius, MIN_RADIUS):
                return wider
    return source


def _sky_box(
    image: SkyImage, target: tuple[float, float]
) -> tuple[tuple[int, int], tuple[int, ...]]:
    """Its left and top, and its bottom and right. A level margin would hide a sloping sky."""
    if image.margin:
        left, top, width, height = cv2.boundingRect((~image.margin.mask).view(np.uint8))
        is_inside = 0 <= target[0] - left < width and 0 <= target[1] - top < height
        if is_inside and min(width, height) >= MIN_IMAGE_SIDE:
            return (left, top), (top + height, left + width)
    return (0, 0), image.pixels.shape
