"""A small view that keeps a galaxy sharp and still shows the stars and trails around it."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.cutout import crop_square
from galmorph_gui.morphology.source import Source

# A stamp's bytes span these tone values, so that 17 is the sky.
STAMP_BLACK, STAMP_WHITE = -0.1, 1.4
_STAMP_GAIN = 255 / (STAMP_WHITE - STAMP_BLACK)
_STAMP_SKY = -STAMP_BLACK * _STAMP_GAIN
_DARK_SKY = 15  # of 255
_TYPICAL_PEAK = 180  # of 255; deeper pictures have no known white, so their peak gives the scale
_GLOW_TINT = 2  # the tint that each level above that may bring


@dataclass(frozen=True)
class Fisheye:
    """A source is first cut to a plain stamp, which training can disturb, and then warped."""

    size: int = 128
    stamp_size: int = 256
    reach: float = 3.8  # half the stamp's side, in source radii
    centre_scale: float = 0.36  # the warp is r -> c·r + (1 − c)·r³

    def stamp(self, image: SkyImage, source: Source) -> Array:
        """(stamp_size, stamp_size, 3) uint8."""
        if not image.is_fits:
            unit = 1 if image.pixels.dtype == np.uint8 else source.tone.peak[0] / _TYPICAL_PEAK
            sky = unit * _sky_to_remove(source.tone.sky / unit)
            source = replace(source, tone=replace(source.tone, sky=sky))
        half_size = self.reach * source.radius
        pixels = crop_square(image, source, half_size=half_size, size=self.stamp_size).pixels
        stamp = cv2.addWeighted(pixels, _STAMP_GAIN, pixels, 0, _STAMP_SKY, dtype=cv2.CV_8U)
        return stamp if stamp.ndim == 3 else cv2.merge([stamp] * 3)

    @cached_property
    def grid(self) -> Array:
        """(size, size, 2): the x and y, from −1 to 1 across the stamp, that each pixel shows."""
        points, radii = _pixel_centres(self.size)
        return np.asarray(points * self._spread(radii), np.float32)

    def view(self, stamp: Array) -> Array:
        """(3, size, size) float32 in tone units."""
        warped = cv2.remap(stamp, *self._places, cv2.INTER_LINEAR, borderValue=[_STAMP_SKY] * 3)
        view = warped.transpose(2, 0, 1).astype(np.float32, order="C")
        return np.asarray(view / _STAMP_GAIN + STAMP_BLACK)

    def unwarp(self, plane: Array) -> Array:
        """A density over the view, (size, size), as one over the stamp."""
        points, radii = _pixel_centres(self.stamp_size)
        in_view = np.linspace(0, 2, 400)
        spread = self._spread(np.interp(radii, in_view * self._spread(in_view), in_view))
        x, y = _to_pixels(points / spread, self.size)
        magnification = spread * (3 * spread - 2 * self.centre_scale)  # across, times outwards
        density = cv2.remap(plane, x, y, cv2.INTER_LINEAR) / magnification[..., 0]
        return np.asarray(density, np.float32)

    @cached_property
    def _places(self) -> tuple[Array, Array]:
        return _to_pixels(self.grid, self.stamp_size)

    def _spread(self, radii: Array) -> Array:
        """How much farther from the middle a point of the view lies in the stamp."""
        return np.asarray(self.centre_scale + (1 - self.centre_scale) * radii**2)


def _sky_to_remove(sky: Array) -> Array:
    """A dark sky's tint betrays a bright star nearby, so it stays. A town's pale glow does not."""
    tint, pallor = sky - sky.min(), max(0, sky.min() - _DARK_SKY)
    glow = min(1, _GLOW_TINT * pallor / max(tint.max(), 1))
    return np.asarray(sky.min() + glow * tint)


def _pixel_centres(size: int) -> tuple[Array, Array]:
    """Their x and y from −1 to 1, (size, size, 2), and their radii, (size, size, 1)."""
    centres = (2 * np.arange(size) + 1 - size) / size
    points = np.dstack(np.meshgrid(centres, centres))
    return points, np.linalg.norm(points, axis=-1, keepdims=True)


def _to_pixels(points: Array, size: int) -> tuple[Array, Array]:
    x, y = cv2.split(((points + 1) * (size / 2) - 0.5).astype(np.float32))
    return x, y
