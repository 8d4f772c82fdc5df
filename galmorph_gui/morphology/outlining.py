"""Part the central galaxy from its neighbours (Ghaderi et al. 2025, section 4.3)."""

import math

import cv2
import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.images.sky_image import LUMA, SkyImage, to_grey
from galmorph_gui.morphology.basins import OUTLINE_SIGMAS, find_basins
from galmorph_gui.morphology.choice import choose, half_turn
from galmorph_gui.morphology.extent import measure_extent
from galmorph_gui.morphology.source import Grid, Source
from galmorph_gui.morphology.tone import (
    TYPICAL_COLOUR,
    Tone,
    sky_and_noise,
    sky_tilt,
    stretch,
    stretch_strength,
)

_OUTLINE_LEVEL = 0.06  # of the stretched peak, so that deep and shallow images agree


def outline_on(image: SkyImage, grid: Grid, target: tuple[float, float]) -> Source | None:
    binned = grid.sample(image.analysed_pixels)
    # Linear data may need the range of float64, but pictures are quicker without it.
    binned = binned.astype(np.float32 if binned.dtype == np.uint8 else np.float64)
    smooth = cv2.GaussianBlur(to_grey(binned), (0, 0), 0.9)
    if np.ptp(smooth) <= 1e-12 * np.abs(smooth).max():
        return None
    if (tilt := sky_tilt(smooth)) is not None:
        binned -= tilt if binned.ndim == 2 else tilt[..., None]
        smooth -= tilt
    is_sky, noise = sky_and_noise(smooth)
    sky = _mean_within(is_sky, binned)
    light = smooth - float(_mean_within(is_sky, smooth)[0])
    basins = find_basins(light, noise)
    if basins is None:
        return None

    is_deep = image.pixels.dtype != np.uint8
    aim = grid.to_cells(np.array(target))
    central, own = choose(
        basins, light, noise, aim, is_aimed=bool(image.edit.target), is_deep=is_deep
    )
    if central == 0:
        return None
    peak = float(light[basins.labels == central].max())
    own_light = np.minimum(light[own], peak)
    strength = stretch_strength(own_light / peak, noise / peak)
    light, noise = stretch(light / peak, strength), float(stretch(np.array(noise / peak), strength))
    owners = basins.joined(light, noise)
    objects = owners.take(basins.labels)
    level = min(0.9, image.edit.threshold * max(OUTLINE_SIGMAS * noise, _OUTLINE_LEVEL))
    visible = light > level
    own = objects == owners[central]
    opposite = half_turn(light, basins.peaks[central])
    cells = _claim(
        own, visible, light, opposite, 0.25 if image.edit.threshold <= 1 else max(0.25, level)
    )
    spots = _spots(cells, light, opposite)
    others = _opened(visible & (objects > 0) & ~own & ~cells, cv2.MORPH_CROSS)
    light = np.minimum(np.where(spots, np.maximum(opposite, _OUTLINE_LEVEL), light), 1)

    peaks = np.full(len(sky), peak)
    if image.is_fits and len(sky) == 3:
        colour = _mean_within(cells, binned) - sky
        peaks *= np.clip(colour / (colour @ LUMA), 1e-3, None) / TYPICAL_COLOUR
    return Source(
        **measure_extent(cells, light, grid),
        tone=Tone(sky, peaks, strength),
        image_shape=image.pixels.shape[:2],
        grid=grid,
        cells=cells,
        neighbour_cells=others | spots,
    )


def _mean_within(cells: Array, pixels: Array) -> Array:
    """One value per channel."""
    return np.array(cv2.mean(pixels, cells.view(np.uint8))[: 1 if pixels.ndim == 2 else 3])


def _claim(own: Array, visible: Array, light: Array, opposite: Array, core: float) -> Array:
    """The galaxy's cells.

    The watershed gives away arms, rings, and the disc behind a star. A galaxy is roughly
    symmetric about its nucleus and its neighbours are not, so what is about as bright on the
    opposite side is claimed back.
    """
    symmetric = (light < 2 * opposite) & (opposite < 2 * light)
    # Opening cuts the thin bridges of noise that lead to neighbours.
    body = _opened(visible & (own | symmetric), cv2.MORPH_RECT) | (own & (light > core))
    _, parts = cv2.connectedComponents(body.astype(np.uint8), connectivity=4)
    cells: Array = parts == parts.flat[np.argmax(np.where(own, light, 0))]
    return cells


def _spots(cells: Array, light: Array, opposite: Array) -> Array:
    """Stars on the disc: bright, compact, and with no counterpart opposite."""
    width = 2 * max(2, round(0.15 * math.sqrt(cells.sum()))) + 1
    relief = cv2.morphologyEx(light, cv2.MORPH_TOPHAT, np.ones((width, width)))
    cores = cells & (relief > 0.3) & (light - opposite > 0.35)
    grown = cv2.dilate(cores.astype(np.uint8), np.ones((3, 3))) > 0
    spots: Array = grown & (light - opposite > 0.15)
    return spots


def _opened(cells: Array, shape: int) -> Array:
    kernel = cv2.getStructuringElement(shape, (3, 3))
    return cv2.morphologyEx(cells.astype(np.uint8), cv2.MORPH_OPEN, kernel) > 0
