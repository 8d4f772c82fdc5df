"""Turn an image into screen levels, under the user's stretch and limits."""

import copy
import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.images.bearings import bearings_of
from galmorph_gui.images.sky_image import SkyImage, to_grey
from galmorph_gui.images.stretch import STRETCHES, find_limits, to_levels
from galmorph_gui.morphology.source import Grid, Source
from galmorph_gui.morphology.tone import SHOWN_RANGE, Tone, stretch

_MAX_SIDE = 1600  # a larger part of an image is binned for the screen


@dataclass(frozen=True, eq=False)
class Tile:
    levels: Array
    grid: Grid

    @property
    def rectangle(self) -> tuple[float, float, float, float]:
        """Its left, top, width and height in the image."""
        grid = self.grid
        return grid.left - 0.5, grid.top - 0.5, grid.columns * grid.step, grid.rows * grid.step


class Renderer:
    """A stretch or limits of None are chosen to suit the image and its source."""

    def __init__(
        self,
        image: SkyImage,
        source: Source | None,
        curve: str | None,
        limits: str | None,
        *,
        in_colour: bool,
    ) -> None:
        self._pixels, self._in_colour = image.pixels, in_colour
        if source and "bayer" in image.all_flags:  # whose chequer would hide the source
            self._pixels = image.analysed_pixels
        is_picture = image.pixels.dtype == np.uint8
        if source and "negative" in image.all_flags:  # its tone is that of the positive
            source = None
        # Bands are put on a common scale first, since their units need not balance.
        self._tone = None if is_picture or source is None else replace(source.tone, strength=0)
        strength = 0 if is_picture or source is None else source.tone.strength
        if self._tone and "unknown-bands" in image.flags:  # its tone is that of the bands' mean
            sky = np.nanmedian(image.pixels[::4, ::4], axis=(0, 1))
            self._tone = Tone(sky, self._tone.peak.repeat(3), 0)
        self._curve = STRETCHES[curve or "Linear"]
        height, width = image.pixels.shape[:2]
        grid = self._grid((width / 2, height / 2), max(height, width) / 2)
        values = self._overview_values = self._values(grid)
        self.bearings = bearings_of(image)
        if limits or not (is_picture or self._tone):
            self._limits = find_limits(values, limits or "99.5%")
        elif is_picture:
            self._limits = 0, 255
        else:
            self._limits = SHOWN_RANGE[0] / (1 + strength / 3), SHOWN_RANGE[1] * 1.2
            if curve is None:
                self._curve = partial(stretch, strength=1.5 * strength)
        is_ready = values.dtype == np.uint8 and not (curve or limits)
        self.overview = Tile(
            values if is_ready else to_levels(values, self._limits, self._curve), grid
        )

    def histogram(self) -> tuple[Array, Array, tuple[float, float]]:
        """Its edges and counts, and the limits. All are in the file's units, over the bands."""
        values = self._overview_values[::2, ::2]
        low, high = find_limits(values, "99.9%")
        span = min(low, self._limits[0]), max(high, self._limits[1])
        counts, edges = np.histogram(values[np.isfinite(values)].astype(float), 255, span)
        zero, unit = self._units
        return (
            zero + unit * edges,
            counts,
            (zero + unit * self._limits[0], zero + unit * self._limits[1]),
        )

    def with_limits(self, limits: tuple[float, float]) -> Renderer:
        """In the histogram's units."""
        changed, (zero, unit) = copy.copy(self), self._units
        changed._limits = (limits[0] - zero) / unit, (limits[1] - zero) / unit
        levels = to_levels(self._overview_values, changed._limits, self._curve)
        changed.overview = replace(self.overview, levels=levels)
        return changed

    @property
    def _units(self) -> tuple[float, float]:
        return (
            (float(self._tone.sky.mean()), float(self._tone.peak.mean())) if self._tone else (0, 1)
        )

    def tile(self, centre: tuple[float, float], reach: float) -> Tile:
        grid = self._grid(centre, reach)
        return Tile(to_levels(self._values(grid), self._limits, self._curve), grid)

    def _grid(self, centre: tuple[float, float], reach: float) -> Grid:
        return Grid.around(self._pixels.shape, centre, reach, math.ceil(2 * reach / _MAX_SIDE))

    def _values(self, grid: Grid) -> Array:
        values = grid.sample(self._pixels)
        if self._tone:
            values = self._tone.apply(values)
        return values if self._in_colour else to_grey(values)
