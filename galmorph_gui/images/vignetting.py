"""Level a bright sky that a telescope has darkened towards the corners."""

import cv2
import numpy as np

from galmorph_gui.arrays import Array

_SAMPLE_SIDE, _CELLS = 160, 20
_LEAST_SIDE = 300  # a smaller image is a cutout, and not a camera's whole frame
_DARK_CORNER = 16  # of 255
# In squared distances from the middle, where a corner is at 1.
_INNER, _OUTER = 0.2, 0.75


def levelled(pixels: Array) -> Array:
    """The pixels, with the sky everywhere as it is in the middle."""
    height, width = pixels.shape[:2]
    is_bytes = pixels.dtype == np.uint8
    if min(height, width) < _LEAST_SIDE or (is_bytes and pixels[0, 0].max() < _DARK_CORNER):
        return pixels
    sample = pixels[:: 1 + height // _SAMPLE_SIDE, :: 1 + width // _SAMPLE_SIDE].astype(float)
    cells = cv2.resize(sample, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
    if (dome := _dome(cells.reshape(_CELLS**2, -1), _terms(pixels.shape, _CELLS))) is None:
        return pixels
    coarse = (_terms(pixels.shape, _SAMPLE_SIDE)[:, 1:] @ dome[1:]).astype(
        np.result_type(pixels, np.float32)
    )
    fall = cv2.resize(coarse.reshape(_SAMPLE_SIDE, _SAMPLE_SIDE, -1), (width, height))
    return cv2.subtract(pixels, fall, dtype=cv2.CV_8U if is_bytes else -1)


def _terms(shape: tuple[int, ...], side: int) -> Array:
    """1, x, y, r² and r⁴ at the middle of each of side² cells."""
    across = (2 * np.arange(side) + 1 - side) / side / np.hypot(shape[0], shape[1])
    x, y = (each.ravel() for each in np.meshgrid(across * shape[1], across * shape[0]))
    squares = x**2 + y**2
    return np.column_stack([np.ones_like(x), x, y, squares, squares**2])


def _dome(cells: Array, terms: Array) -> Array | None:
    """Each term's weight in each channel. A dome stays steep outwards; a galaxy levels off."""
    kept = is_clear = terms[:, 3] > _INNER
    for _ in range(4):
        weights: Array = np.linalg.lstsq(terms[kept], cells[kept])[0]
        misses = (cells - terms @ weights).mean(axis=1)
        scatter = np.median(np.abs(misses[is_clear]))
        kept = is_clear & (np.abs(misses + scatter) <= 3 * scatter)  # sources only add light
    level, across, down, square, fourth = weights.mean(axis=1)
    inner, outer = (-square - 2 * fourth * place for place in (_INNER, _OUTER))
    depth = -square - fourth
    is_dome = inner >= 0 and outer > 0.65 * inner and 15 * scatter < depth < 0.6 * level
    is_centred = np.hypot(across, down) < 0.6 * depth
    has_sky_inside = np.mean(misses[~is_clear] < 0.15 * depth) > 0.3
    return weights if is_dome and is_centred and has_sky_inside else None
