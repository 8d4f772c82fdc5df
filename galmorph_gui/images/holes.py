"""Stand-ins for missing pixels: bad ones, burnt-out cores, chip gaps and what lies past an edge."""

from functools import cache

import cv2
import numpy as np

from galmorph_gui.arrays import Array

_NEARBY = (7, 7)
_WIDEST_GAP = 100  # pixels


def filled(pixels: Array, is_missing: Array) -> Array:
    """Each takes the mean of those nearby, a slope across its gap, or the level around its hole."""
    if not is_missing.any():
        return pixels
    if pixels.ndim == 3:
        return np.dstack([filled(pixels[..., band], is_missing[..., band]) for band in range(3)])
    result = np.where(is_missing, 0, pixels)
    if is_missing.all():
        return result
    weight = cv2.blur((~is_missing).astype(result.dtype), _NEARBY)
    np.divide(cv2.blur(result, _NEARBY), np.maximum(weight, 0.01), out=result, where=is_missing)
    if (is_far := weight < 0.01).any():
        _bridge(result, is_far)
    if is_far.any():
        _level(result, is_far, is_missing)
    return result


def _bridge(pixels: Array, is_far: Array) -> None:
    """Along rows and columns, of which the shorter way counts most. Clears `is_far` there."""
    rows, columns, *across = _slopes(pixels, is_far)
    more_columns, more_rows, *down = _slopes(pixels.T, cv2.transpose(is_far.view(np.uint8)))
    places = np.ravel_multi_index(
        (np.r_[rows, more_rows], np.r_[columns, more_columns]), is_far.shape
    )
    places, owners = np.unique(places, return_inverse=True)
    values, weights = np.concatenate([across, down], axis=1)
    pixels.flat[places] = np.bincount(owners, values * weights) / np.bincount(owners, weights)
    is_far.flat[places] = False


def _slopes(pixels: Array, is_far: Array) -> tuple[Array, Array, Array, Array]:
    """The row, column, value and weight of each pixel in a gap with pixels at both its sides."""
    padded = np.pad(is_far, [(0, 0), (1, 1)])
    ends = np.flatnonzero(padded[:, 1:] != padded[:, :-1]).reshape(-1, 2)
    (row, _), (start, stop) = np.divmod(ends.T, is_far.shape[1] + 1)
    is_gap = (start > 0) & (stop < is_far.shape[1]) & (stop - start <= _WIDEST_GAP)
    widths = (stop - start)[is_gap]
    row, start, stop = (each[is_gap].repeat(widths) for each in (row, start, stop))
    steps = np.arange(len(row)) - (widths.cumsum() - widths).repeat(widths)
    share = (steps + 1) / (stop - start + 1)
    values = (1 - share) * pixels[row, start - 1] + share * pixels[row, stop]
    whole_width = stop - start + _NEARBY[0] - 1.0  # with the rims that their neighbours filled
    return row, start + steps, values, whole_width**-2


def _level(pixels: Array, is_far: Array, is_missing: Array) -> None:
    _, holes, boxes, _ = cv2.connectedComponentsWithStats(is_far.view(np.uint8))
    (rows, columns), typical = pixels.shape, cache(lambda: np.median(pixels[~is_missing][::7]))
    for number, (left, top, width, height, _) in enumerate(boxes[1:], 1):
        window = np.s_[max(0, top - 5) : top + height + 5, max(0, left - 5) : left + width + 5]
        hole = (holes[window] == number).view(np.uint8)
        rim = cv2.dilate(hole, np.ones((11, 11))) > is_missing[window]
        level = np.median(pixels[window][rim]) if rim.any() else typical()
        if left == 0 or top == 0 or left + width == columns or top + height == rows:
            # Beyond the edge lies sky, and no more of what it cuts.
            level, hole = min(level, typical()), cv2.dilate(hole, np.ones(_NEARBY))
        pixels[window][is_missing[window] & (hole > 0)] = level
