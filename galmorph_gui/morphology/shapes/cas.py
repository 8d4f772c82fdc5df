"""Asymmetry and smoothness (Conselice 2003; Lotz et al. 2004), corrected for the sky's own."""

import math
from collections.abc import Callable

import cv2
import numpy as np
from scipy.optimize import minimize

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.shapes.apertures import Ellipse
from galmorph_gui.morphology.shapes.stamp import Stamp

# In Petrosian radii.
APERTURE = 1.5
CORE = 0.25

_SIMPLEX = np.array([[0, 0], [1, 0], [0, 1]])
_HALF_PIXELS = np.array([(x, y) for x in (0, -0.5, 0.5) for y in (0, -0.5, 0.5)])


def asymmetry_about(stamp: Stamp, near: Ellipse, petrosian: float) -> Callable[[Ellipse], float]:
    """The share of the light that a half turn changes, as a function of a centre near this one."""
    radius = APERTURE * petrosian
    window = near.window(stamp.light.shape, radius + CORE * petrosian)
    light, usable = stamp.light[window].copy(), stamp.usable[window].astype(np.float32)
    strength, size = np.abs(light), light.shape[::-1]
    sky = float(np.abs(stamp.sky - stamp.sky[::-1, ::-1]).mean()) if stamp.sky.size else 0.0

    def asymmetry(centre: Ellipse) -> float:
        x, y = centre.x - window[1].start, centre.y - window[0].start
        turn = np.array([[-1.0, 0, 2 * x], [0, -1, 2 * y]])
        # A pixel counts only if the one opposite does too.
        weights = centre.cover(window, radius) * usable
        weights *= cv2.warpAffine(usable, turn, size, flags=cv2.INTER_NEAREST)
        change = cv2.absdiff(light, cv2.warpAffine(light, turn, size))
        total = float(np.vdot(weights, strength))
        return float(np.vdot(weights, change - sky)) / total if total > 0 else math.nan

    return asymmetry


def least_asymmetry(stamp: Stamp, start: Ellipse, petrosian: float) -> tuple[Ellipse, float]:
    """The centre of least asymmetry that is found from `start`, and the asymmetry there."""
    asymmetry = asymmetry_about(stamp, start, petrosian)

    def at(point: Array) -> float:
        return asymmetry(Ellipse(*point.tolist()))

    def descend(point: Array, step: float) -> Array:
        simplex = point + step * _SIMPLEX
        options = {"initial_simplex": simplex, "xatol": 0.02, "fatol": 1e-3, "maxfev": 150}
        return np.asarray(minimize(at, point, method="Nelder-Mead", options=options).x)

    found = descend(np.array([start.x, start.y]), max(0.5, 0.05 * petrosian))
    # Interpolation smooths the noise, which leaves a false minimum at every half pixel.
    best = descend(min(found + _HALF_PIXELS, key=at), 0.1)
    return Ellipse(*best.tolist()), at(best)


def smoothness(stamp: Stamp, centre: Ellipse, petrosian: float) -> float:
    """The share of the light, outside the core, that stands above a boxcar-smoothed copy."""
    side = max(1, int(CORE * petrosian))

    def clumps(light: Array) -> Array:
        smooth = cv2.blur(light, (side, side), borderType=cv2.BORDER_REFLECT)
        return np.asarray(np.maximum(light - smooth, 0))

    window = centre.window(stamp.light.shape, APERTURE * petrosian, margin=side)
    light = stamp.light[window]
    weights = centre.cover(window, APERTURE * petrosian, CORE * petrosian) * stamp.usable[window]
    sky = float(clumps(stamp.sky).mean()) if stamp.sky.size else 0.0
    total = float(np.vdot(weights, light))
    return float(np.vdot(weights, clumps(light) - sky)) / total if total > 0 else math.nan
