"""From pixel values to the 256 levels of a screen."""

import math
from collections.abc import Callable

import numpy as np

from galmorph_gui.arrays import Array

# Curves through (0, 0) and (1, 1), with DS9's constants.
STRETCHES: dict[str, Callable[[Array], Array]] = {
    "Linear": lambda x: x,
    "Square root": np.sqrt,
    "Log": lambda x: np.log1p(1000 * x) / math.log(1001),
    "Asinh": lambda x: np.arcsinh(10 * x) / math.asinh(10),
}
_PERCENTILES = {"Min to max": 100, "99.9%": 99.9, "99.5%": 99.5, "99%": 99, "95%": 95}
LIMITS = ("zscale", *_PERCENTILES)
_SAMPLE_SIDE = 512


def find_limits(pixels: Array, name: str) -> tuple[float, float]:
    """The values to show as black and white. They always differ."""
    step = 1 if name == "Min to max" else math.ceil(max(pixels.shape) / _SAMPLE_SIDE)
    sample = pixels[::step, ::step]
    sample = sample[np.isfinite(sample)]
    if sample.size == 0:
        return 0.0, 1.0
    if name == "zscale":
        from astropy.visualization import ZScaleInterval

        low, high = map(float, ZScaleInterval().get_limits(sample.astype(float)))
    else:
        tail = (100 - _PERCENTILES[name]) / 2
        low, high = map(float, np.percentile(sample, [tail, 100 - tail]))
    return (low, high) if high > low else (low, low + max(1.0, abs(low)))


def to_levels(pixels: Array, limits: tuple[float, float], curve: Callable[[Array], Array]) -> Array:
    """uint8, with missing pixels black."""
    low, high = limits
    values = pixels.astype(np.result_type(pixels, np.float32), copy=False)
    with np.errstate(over="ignore", invalid="ignore"):
        unit = np.fmin(np.fmax((values - low) / (high - low), 0), 1)
    return np.asarray(curve(unit) * 255 + 0.5).astype(np.uint8)
