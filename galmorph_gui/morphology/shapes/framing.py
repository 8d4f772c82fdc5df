"""From an image and its source to a stamp, touching only the pixels around the source."""

import math
from dataclasses import replace

import cv2
import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.images.defects import is_filler
from galmorph_gui.images.quality import Quality
from galmorph_gui.images.sky_image import SkyImage, to_grey
from galmorph_gui.morphology.shapes.gini_m20 import detected_region
from galmorph_gui.morphology.shapes.stamp import Stamp, stamp_window
from galmorph_gui.morphology.source import Grid, Source
from galmorph_gui.morphology.tone import sky_tilt

MAX_SIDE = 1536  # a larger stamp is binned
_EXTENT = 4  # times the outline, which is too tight to show where the sky begins
_NEIGHBOUR_MARGIN = 2  # cells; a neighbour's light reaches beyond its outline
_SKY_SIDE = 64  # twice statmorph's, which halves the error of the sky's asymmetry
_SKY_CLIP = 3.0


def frame(source: Source) -> Grid:
    """The stamp's place in the image."""
    grid = source.grid
    left, top, width, height = (grid.step * n for n in cv2.boundingRect(_bytes(source.cells)))
    box = grid.left + left, grid.top + top, width, height
    rows, columns = stamp_window(box, source.image_shape, _EXTENT)
    height, width = rows.stop - rows.start, columns.stop - columns.start
    step = min(math.ceil(max(width, height) / MAX_SIDE), width, height)
    return Grid(columns.start, rows.start, width // step, height // step, step)


def cut_stamp(image: SkyImage, source: Source, place: Grid, quality: Quality) -> tuple[Stamp, bool]:
    """The stamp, and whether all of `quality`, which covers `place.window`, could be believed."""
    segment = _on_stamp(source.cells, source.grid, place)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * _NEIGHBOUR_MARGIN + 1,) * 2)
    haloes = cv2.dilate(_bytes(source.neighbour_cells), disc) > 0
    neighbours = _on_stamp(haloes & ~source.cells | source.neighbour_cells, source.grid, place)

    pixels = to_grey(image.linear_pixels[place.window])
    known = np.isfinite(pixels)
    if image.is_fits:
        known &= ~(_padding(pixels) | is_filler(pixels))
    if not image.is_fits or {"bayer", "vignetted", "banded"} & {*image.all_flags}:
        pixels = to_grey(image.analysed_pixels[place.window])
    if image.margin:
        known &= ~image.margin.mask[place.window]
    bad = quality.bad
    # A plane that rejects most of the source is an unfilled one, or a map of the sources.
    is_believed = bad is None or _binned(bad, place.step)[segment].sum() <= segment.sum() / 2
    if is_believed and bad is not None:
        known &= ~bad
    share = _binned(known, place.step)
    light = _binned(np.where(known, pixels, 0), place.step) / np.maximum(share, 0.5)
    masked = neighbours | (share < 0.5)
    level, noise = _sky(light, segment, masked)
    light -= level

    sigma = None
    if is_believed and quality.variance is not None:
        variance = _binned(np.where(known, quality.variance, 0), place.step)
        sigma = np.sqrt(variance) / (np.maximum(share, 0.5) * place.step)
        if quality.is_relative:
            sigma = sigma * noise / np.median(sigma[~masked]) if noise else None
    stamp = Stamp.of(light, segment, masked, sigma, sky_side=_SKY_SIDE)
    # The outline stops at a share of the peak, but the published definitions reach the noise.
    outskirts = detected_region(stamp, image.edit.threshold) & stamp.usable
    return replace(stamp, segment=stamp.segment | outskirts), is_believed


def _bytes(cells: Array) -> Array:
    return cells.astype(np.uint8) * 255


def _binned(values: Array, step: int) -> Array:
    """Means, in float64."""
    if step == 1:
        return values.astype(np.float64)
    rows = values.reshape(-1, step, values.shape[1]).mean(1, dtype=np.float64)
    return np.asarray(rows.reshape(len(rows), -1, step).mean(2))


def _on_stamp(cells: Array, grid: Grid, place: Grid) -> Array:
    """As `Source.mask`, without making a mask of the whole image."""
    x, y = grid.to_cells(place.to_image(np.zeros(2)))
    scale = place.step / grid.step
    to_cells = np.array([[scale, 0, x], [0, scale, y]])
    method = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(_bytes(cells), to_cells, (place.columns, place.rows), flags=method) > 127


def _padding(pixels: Array) -> Array:
    """Blocks of zeros beyond a survey's edge; but not a sky that is simply without noise."""
    zeros = cv2.morphologyEx(_bytes(pixels == 0), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)) > 0
    rim = np.concatenate([zeros[0], zeros[-1], zeros[:, 0], zeros[:, -1]])
    return zeros if rim.mean() < 0.75 else np.zeros_like(zeros)


def _sky(light: Array, segment: Array, masked: Array) -> tuple[Array | float, float]:
    """Its level and noise, from the half of the clear pixels that lies farthest from the source."""
    is_clear = ~(segment | masked)
    if not (is_clear.any() and segment.any()):
        return float(np.percentile(light, 5)), 0.0
    tilt = None
    if min(light.shape) > 8:
        filled = np.where(masked, np.median(light[is_clear][::7]), light)
        tilt = sky_tilt(cv2.blur(filled, (5, 5)))
    distances = cv2.distanceTransform(_bytes(~segment), cv2.DIST_L2, 3)[is_clear]
    values = (light if tilt is None else light - tilt)[is_clear]
    values = values[distances >= np.median(distances)]
    for _ in range(5):
        values = values[np.abs(values - np.median(values)) <= _SKY_CLIP * values.std()]
    return float(values.mean()) + (0.0 if tilt is None else tilt), float(values.std())
