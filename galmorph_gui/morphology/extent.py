"""Where a source's light is centred, how far it reaches, and what its size or place should flag."""

from typing import Any

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.source import Grid

MIN_RADIUS = 4.0  # pixels; a smaller source is too small to judge
_CROP_MARGIN = 1.1


def measure_extent(cells: Array, light: Array, grid: Grid) -> dict[str, Any]:
    """Those fields of a Source."""
    centre, radius, extent = _measure(cells, light)
    x, y = grid.to_image(centre)
    return {
        "centre": (float(x), float(y)),
        "radius": radius * grid.step,
        "half_size": _CROP_MARGIN * extent * grid.step,
        "flags": _flags(cells, light, radius * grid.step),
    }


def _measure(cells: Array, light: Array) -> tuple[Array, float, float]:
    """The centre of light, the radius that holds 90% of it, and the radius of the outline."""
    points, weights = np.argwhere(cells)[:, ::-1], light[cells]
    centre = weights @ points / weights.sum()
    distances = np.hypot(*(points - centre).T)
    outwards = np.argsort(distances)
    enclosed = np.cumsum(weights[outwards]) / weights.sum()
    radius, extent = np.interp([0.9, 0.998], enclosed, distances[outwards])
    return centre, max(float(radius), 0.5), float(extent) + 1


def _flags(cells: Array, light: Array, radius: float) -> tuple[str, ...]:
    if radius < MIN_RADIUS:
        return ("too-small",)
    bright = cells & (light > 0.35)
    raised = {
        "low-resolution": radius < 2 * MIN_RADIUS,
        "at-edge": bright[[0, -1]].any() or bright[:, [0, -1]].any(),
    }
    return tuple(flag for flag, is_raised in raised.items() if is_raised)
