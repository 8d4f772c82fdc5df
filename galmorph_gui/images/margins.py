"""What surrounds the sky in an image: a figure's paper, a screenshot's bars, a mosaic's padding."""

from typing import NamedTuple

import cv2
import numpy as np

from galmorph_gui.arrays import Array

_CORNER = 3  # pixels each way that must be alike
_SAMPLE_SIDE = 200
_LEAST_SKY = 0.1  # of the image
_LEAST_PANEL = 0.2  # of the largest
_LEAST_STEP = 6  # levels of 255; JPEG leaves smaller ones in a smooth sky
_FRINGE = np.ones((7, 7), np.uint8)  # axes, ticks, and the blur of resampling


class Margin(NamedTuple):
    mask: Array  # (H, W) bool
    sky: Array  # the level beside it, per channel


def find_margin(pixels: Array) -> Margin | None:
    """A plain surround at another level than the sky, with any lettering or colour bar on it."""
    ends = slice(_CORNER), slice(-_CORNER, None)
    corners = (pixels[rows, columns] for rows in ends for columns in ends)
    if (plain := next((each for each in corners if (each == each[0, 0]).all()), None)) is None:
        return None
    paper, stride = float(plain.mean()), 1 + max(pixels.shape) // _SAMPLE_SIDE
    sample = pixels[::stride, ::stride]
    differs = (sample != plain[0, 0]).reshape(*sample.shape[:2], -1).any(axis=2)
    if differs.mean() < _LEAST_SKY:
        return None
    rest = _level(sample)[differs]
    step = float(np.median(rest)) - paper
    # The light of a source on a noiseless sky, unlike a sky, is not mostly at one level.
    is_sky = np.abs(rest - paper - step) < abs(step) / 4
    if is_sky.mean() < 0.5 or (pixels.dtype == np.uint8 and abs(step) < _LEAST_STEP):
        return None
    # A mosaic may have a small chip, but no lettering.
    least = _LEAST_PANEL if pixels.dtype == np.uint8 else 0
    inside = cv2.erode(_panels((_level(pixels) - paper) / step > 0.5, least), _FRINGE)
    rim = inside > cv2.erode(inside, _FRINGE)
    sides = inside[0], inside[-1], inside[:, 0], inside[:, -1]
    is_burnt_out_star = step < 0 and all(side.any() for side in sides)
    if is_burnt_out_star or inside.mean() < _LEAST_SKY or not rim.any():
        return None
    return Margin(inside == 0, np.median(pixels[rim], axis=0))


def _panels(mask: Array, least: float) -> Array:
    """The pieces with at least this share of the largest's area, less holes and thin parts."""
    solid = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    outlines, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    areas = np.array([cv2.contourArea(each) for each in outlines])
    large = [outlines[at] for at in np.flatnonzero(areas >= least * areas.max(initial=0))]
    return cv2.drawContours(np.zeros_like(solid), large, -1, 1, cv2.FILLED)


def _level(pixels: Array) -> Array:
    return pixels if pixels.ndim == 2 else pixels @ np.full(3, 1 / 3, np.float32)
