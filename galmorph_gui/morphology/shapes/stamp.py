"""The pixels around one source, ready to be measured."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from galmorph_gui.arrays import Array

Window = tuple[slice, slice]

_MIN_SIDE = 48
_OUTLIER_SIGMAS = 10
_MIN_SKY_SIDE = 4


@dataclass(frozen=True, eq=False)
class Stamp:
    light: Array  # float32, above the sky, in multiples of `unit`; 0 where not usable
    unit: float  # so that data of any size fit float32
    usable: Array  # bool: neither bad nor a neighbour's
    segment: Array  # bool: the source's usable pixels
    sky: Array  # a square of `light` that holds no source; empty if there is none
    noise: float  # the sky's standard deviation
    sigma: Array | None  # that of each pixel, where known

    @classmethod
    def of(
        cls,
        light: Array,
        segment: Array,
        masked: Array | None = None,
        sigma: Array | None = None,
        *,
        sky_side: int = 32,
    ) -> Stamp:
        """From sky-subtracted pixels. `masked` marks neighbours and bad pixels."""
        known = np.isfinite(light) if masked is None else np.isfinite(light) & ~masked
        light = np.where(known, light, 0).astype(np.float64, copy=False)
        unit = float(np.abs(light[segment]).max(initial=0)) or 1.0
        light = np.clip(light / unit, -1e12, 1e12)
        usable = known & ~_outliers(light)
        light = (light * usable).astype(np.float32)
        sky = light[_sky_box(known & ~segment, sky_side)]
        noise = float(sky.std()) if sky.size else 0.0
        sigma = None if sigma is None else sigma / unit
        return cls(light, unit, usable, segment & usable, sky, noise, sigma)


def stamp_window(box: Sequence[int], shape: tuple[int, ...], extent: float = 2.5) -> Window:
    """A square `extent` times as large as a source's box: its left, top, width and height."""
    left, top, width, height = box
    reach = max(int(extent * max(width, height) / 2), _MIN_SIDE // 2)
    x, y = left + width // 2, top + height // 2
    return (
        slice(max(0, y - reach), min(shape[0], y + reach)),
        slice(max(0, x - reach), min(shape[1], x + reach)),
    )


def _outliers(light: Array) -> Array:
    """Cosmic rays and hot pixels, which stand far from their eight neighbours."""

    def mean_around(values: Array) -> Array:
        block = cv2.boxFilter(values, -1, (3, 3), normalize=False, borderType=cv2.BORDER_REPLICATE)
        return np.asarray((block - values) / 8)

    mean = mean_around(light)
    variance = np.maximum(mean_around(light**2) - mean**2, 1e-12)
    return np.asarray((light - mean) ** 2 > _OUTLIER_SIGMAS**2 * variance)


def _sky_box(is_sky: Array, side: int) -> Window:
    """The first square that holds only sky. Its side is halved until there is one."""
    while side >= _MIN_SKY_SIDE:
        square = np.ones((side, side), np.uint8)
        corners = cv2.erode(is_sky.view(np.uint8), square, anchor=(0, 0), borderValue=0)
        top, left = divmod(int(corners.argmax()), corners.shape[1])
        if corners[top, left]:
            return slice(top, top + side), slice(left, left + side)
        side //= 2
    return slice(0), slice(0)
