"""Elliptical apertures, and how the light within them grows with their size."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import minimum_filter1d, uniform_filter1d

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.shapes.stamp import Stamp, Window

PETROSIAN_RATIO = 0.2
_PIXEL_VARIANCE = 1 / 12
_STEPS = 8  # of a curve of growth, in each pixel


@dataclass(frozen=True)
class Ellipse:
    """A family of concentric apertures. An aperture's radius is its semi-major axis."""

    x: float
    y: float
    axis_ratio: float = 1.0
    angle: float = 0.0  # of the major axis, in radians from +x towards +y

    @classmethod
    def of_covariance(cls, x: float, y: float, covariance: Array) -> Ellipse:
        (xx, xy), (_, yy) = covariance
        # A source one pixel wide still has that pixel's width.
        minor, major = np.maximum(np.linalg.eigvalsh(covariance), _PIXEL_VARIANCE)
        return cls(x, y, math.sqrt(minor / major), math.atan2(2 * xy, xx - yy) / 2)

    @classmethod
    def of_light(cls, light: Array, centre: Ellipse | None = None) -> Ellipse:
        """With the second moments of the light, about a centre or else its centroid."""
        places = np.array(np.nonzero(light)[::-1])
        shares = light[places[1], places[0]] / light.sum(dtype=np.float64)
        x, y = (centre.x, centre.y) if centre else (places @ shares).tolist()
        offsets = places - [[x], [y]]
        return cls.of_covariance(x, y, offsets * shares @ offsets.T)

    @property
    def circle(self) -> Ellipse:
        return Ellipse(self.x, self.y)

    def distance_to(self, other: Ellipse) -> float:
        return math.hypot(self.x - other.x, self.y - other.y)

    def reach(self, radius: float) -> tuple[float, float]:
        """Half the width and height of an aperture."""
        cos, sin = radius * math.cos(self.angle), radius * math.sin(self.angle)
        return math.hypot(cos, sin * self.axis_ratio), math.hypot(sin, cos * self.axis_ratio)

    def window(self, shape: tuple[int, ...], radius: float, margin: float = 1) -> Window:
        """The part of an image that an aperture touches."""
        across, down = (reach + margin for reach in self.reach(radius))
        return (
            slice(max(0, int(self.y - down)), min(shape[0], int(self.y + down) + 2)),
            slice(max(0, int(self.x - across)), min(shape[1], int(self.x + across) + 2)),
        )

    def radii(self, window: Window) -> Array:
        """The mean radius of each pixel."""
        rows, columns = (np.arange(part.start, part.stop, dtype=np.float32) for part in window)
        x: Array = columns - self.x
        y: Array = (rows - self.y)[:, None]
        if self.axis_ratio < 1:
            cos, sin = math.cos(self.angle), math.sin(self.angle)
            x, y = x * cos + y * sin, y * (cos / self.axis_ratio) - x * (sin / self.axis_ratio)
        return np.asarray(np.sqrt(x * x + (y * y + _PIXEL_VARIANCE)))

    def cover(self, window: Window, outer: float, inner: float = 0) -> Array:
        """The share of each pixel that lies in an aperture, or in an annulus."""
        radii = self.radii(window)
        share: Array = (outer + 0.5 - radii).clip(0, 1)
        return share - (inner + 0.5 - radii).clip(0, 1) if inner else share


class Growth:
    """The flux and the usable area within apertures of every radius."""

    def __init__(self, stamp: Stamp, ellipse: Ellipse) -> None:
        height, width = stamp.light.shape
        self.radii = ellipse.radii((slice(0, height), slice(0, width)))
        rings = (self.radii * _STEPS + 0.5).astype(np.intp).ravel()
        # A pixel enters over one pixel's change of radius, not all at once.
        self._flux, self._area = (
            uniform_filter1d(np.bincount(rings, each.ravel()).cumsum(), _STEPS, mode="nearest")
            for each in (stamp.light, stamp.usable)
        )

    def petrosian_radius(self) -> float:
        """Where the surface brightness first falls to a fifth of the mean within; or NaN."""
        flux, area, half = self._flux, self._area, _STEPS // 2
        rim_area = area[_STEPS:] - area[:-_STEPS]
        with np.errstate(divide="ignore", invalid="ignore"):
            within = (flux / area)[half:-half]
            ratio = (flux[_STEPS:] - flux[:-_STEPS]) / rim_area / within
        excess = np.where((within > 0) & (rim_area > 1), ratio, 1) - PETROSIAN_RATIO
        # Noise makes brief dips, so the light must stay faint for a whole pixel.
        stays_faint = minimum_filter1d(excess < 0, _STEPS, origin=-half, mode="constant")
        return (_crossing(-excess, stays_faint) + half) / _STEPS

    def radius_holding(self, share: float, total_radius: float) -> float:
        """Of the light within `total_radius`; NaN if there is none."""
        total = np.interp(total_radius * _STEPS, np.arange(len(self._flux)), self._flux)
        excess = self._flux - share * total
        least = math.sqrt(share / math.pi)  # if one pixel held it all
        return max(_crossing(excess, excess >= 0) / _STEPS, least) if total > 0 else math.nan


def _crossing(values: Array, has_crossed: Array) -> float:
    """The fractional index at which values rise through zero, just before the first True."""
    if not has_crossed.any():
        return math.nan
    index = int(has_crossed.argmax())
    return index - float(values[index] / (values[index] - values[index - 1])) if index else 0.0
