"""Level the rows or columns that a detector has read with different offsets."""

import cv2
import numpy as np

from galmorph_gui.arrays import Array

_LEAST_SIDE, _PARTS, _SAMPLES = 48, 4, 160  # so many pixels of each row are looked at
_BANDED_SHARE = 0.25  # of rows; noise alone passes for a jump in about one of a hundred
_STEP = 3  # in typical disagreements between the parts of a row


def unbanded(pixels: Array) -> Array:
    """Without banding, or a step in the sky between two chips or amplifiers."""
    if min(pixels.shape[:2]) < _LEAST_SIDE:
        return pixels
    if pixels.ndim == 3:
        bands = list(pixels.transpose(2, 0, 1))
        level = [unbanded(band) for band in bands]
        is_same = all(map(np.may_share_memory, bands, level, strict=True))
        return pixels if is_same else np.dstack(level)
    if (offsets := _row_offsets(pixels)) is not None:
        pixels = pixels - offsets[:, None]
    if (offsets := _row_offsets(pixels.T)) is not None:
        pixels = pixels - offsets
    return pixels


def _row_offsets(plane: Array) -> Array | None:
    """An offset is sudden, and the same all along its row. No light from the sky is both."""
    columns = np.linspace(0, plane.shape[1] - 1, _PARTS * (min(_SAMPLES, plane.shape[1]) // _PARTS))
    parts = [plane[:, some] for some in np.split(columns.astype(int), _PARTS)]
    jumps = np.stack([_medians(np.subtract(part[1:], part[:-1], dtype=float)) for part in parts])
    if not (largest := np.abs(jumps).max()):
        return None
    jumps = (jumps / largest).astype(np.float32)
    jumps -= np.stack([cv2.medianBlur(part[None], 5)[0] for part in jumps])
    shared, spread = np.maximum(jumps.min(0), -jumps.max(0)), np.ptp(jumps, axis=0)
    if np.mean(spread > 0) < 0.5:  # drawn or heavily rounded, so there is no noise to judge by
        return None
    is_banded = np.mean(shared > spread) > _BANDED_SHARE
    if not is_banded and not (shared > spread + _STEP * np.median(spread)).any():
        return None
    sky = np.min([_medians(part) for part in parts], axis=0)
    return np.asarray(sky - np.median(sky), plane.dtype)


def _medians(rows: Array) -> Array:
    """A sort is several times quicker than numpy's median."""
    return np.sort(rows)[:, rows.shape[1] // 2].astype(float)
