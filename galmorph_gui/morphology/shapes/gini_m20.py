"""The Gini coefficient and M20 (Lotz et al. 2004), and the regions that light is summed over."""

import math

import cv2
import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.shapes.apertures import Ellipse
from galmorph_gui.morphology.shapes.stamp import Stamp

_SMOOTHING = 0.2  # Petrosian radii


def petrosian_region(stamp: Stamp, ellipse: Ellipse, petrosian: float) -> tuple[Array, bool]:
    """Where the smoothed source outshines its Petrosian rim, and whether other patches do too."""
    sigma = _SMOOTHING * petrosian
    smooth = cv2.GaussianBlur(stamp.light, (0, 0), sigma, borderType=cv2.BORDER_CONSTANT)
    window = ellipse.window(smooth.shape, petrosian + 1)
    rim = ellipse.cover(window, petrosian + 0.5, petrosian - 0.5)
    level = float(np.vdot(rim, smooth[window])) / max(float(rim.sum()), 1e-6)
    return _patch_above(level, smooth, stamp.segment)


def detected_region(stamp: Stamp, sigmas: float = 1) -> Array:
    """Where the lightly smoothed source stands above the sky's noise (Pawlik et al. 2016)."""
    return _patch_above(sigmas * stamp.noise, cv2.blur(stamp.light, (3, 3)), stamp.segment)[0]


def _patch_above(level: float, smooth: Array, segment: Array) -> tuple[Array, bool]:
    _, peak, _, (x, y) = cv2.minMaxLoc(smooth, segment.view(np.uint8))
    count, patches = cv2.connectedComponents((smooth >= min(level, peak)).view(np.uint8))
    return (patches == patches[y, x]) & segment.any(), count > 2


def gini(values: Array) -> float:
    """0 if every pixel is as bright as the next, and 1 if one holds all the light."""
    ascending, count = np.sort(np.abs(values)).astype(np.float64), len(values)
    if count < 2 or not ascending.any():
        return math.nan
    return float(np.arange(1 - count, count, 2) @ ascending / ((count - 1) * ascending.sum()))


def m20(light: Array, region: Array) -> float:
    """The log of the brightest fifth of the light's share in the second moment."""
    y, x = np.divmod(np.flatnonzero(region), region.shape[1])
    values = light[region].astype(np.float64)
    total = values.sum()
    if not total > 0:
        return math.nan
    moments = values * ((x - values @ x / total) ** 2 + (y - values @ y / total) ** 2)
    descending = np.sort(values)[::-1]
    level = descending[np.argmax(descending.cumsum() > 0.2 * total)]
    bright, whole = moments[values >= level].sum(), moments.sum()
    return math.log10(bright / whole) if bright > 0 and whole > 0 else math.nan
