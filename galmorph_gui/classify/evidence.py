"""Which pixels decided a label: those without whose detail the model is less sure of it."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.fisheye import Fisheye
from galmorph_gui.morphology.source import Source

_PATCHES_ACROSS = 9
_PATCH_WIDTH, _BLUR = 0.12, 0.16  # Gaussian widths, in half sides of the view


@dataclass(frozen=True, eq=False)
class Evidence:
    """A square heat map, which may overhang the image. Its rows run as the image's do."""

    heat: Array  # (N, N) float32, from 0 to 1
    corner: tuple[float, float]  # x and y of the outer corner of heat[0, 0], in image pixels
    side: float  # in image pixels, whose centres lie at whole numbers


def find_evidence(
    classify: Callable[[Array], Array],
    fisheye: Fisheye,
    image: SkyImage,
    source: Source,
    label: int,
) -> Evidence:
    """Blur one patch of the view at a time. `classify` gives a batch of views' probabilities."""

    def log_odds(view: Array) -> float:
        shares = classify(view[None])[0] + 1e-12
        return float(np.log(shares[label] / np.delete(shares, label).sum()))

    view = fisheye.view(fisheye.stamp(image, source))
    blurred = np.stack([cv2.GaussianBlur(band, (0, 0), _BLUR * fisheye.size / 2) for band in view])
    patches = _patches(fisheye.size)
    losses = log_odds(view) - np.array([log_odds(view + p * (blurred - view)) for p in patches])
    heat = fisheye.unwarp(np.tensordot(np.maximum(losses, 0), patches**2, 1).astype(np.float32))
    heat /= max(heat.max(), 1e-6)
    reach, (x, y) = fisheye.reach * source.radius, source.centre
    return Evidence(heat[::-1] if image.is_fits else heat, (x - reach, y - reach), 2 * reach)


def _patches(size: int) -> Array:
    """(n, size, size): overlapping soft spots that cover a view, but for its corners."""
    middles = np.linspace(-1, 1, 2 * _PATCHES_ACROSS + 1)[1::2]
    profiles = {
        m: np.exp(-0.5 * ((np.linspace(-1, 1, size) - m) / _PATCH_WIDTH) ** 2) for m in middles
    }
    spots = [
        np.outer(profiles[y], profiles[x]) for y in middles for x in middles if x**2 + y**2 < 1
    ]
    return np.array(spots, np.float32)
