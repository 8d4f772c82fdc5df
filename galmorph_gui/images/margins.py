"""What surrounds the sky in an image: a figure's paper, a screenshot's bars, a mosaic's padding."""

from typing import NamedTuple

import cv2
import numpy as np

from galmorph_gui.arrays import Array

_CORNER = 3  # pixels each way that must be alike
_SAMPLE_SIDE = 48
_LEAST_SKY = 0.1  # of the image
_LEAST_PANEL = 0.2  # of the largest; a colour bar is smaller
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
    stride, paper = 1 + max(pixels.shape) // _SAMPLE_SIDE, plain.mean(dtype=float)
    sample = pixels[::stride, ::stride]
    heights = _level(sample)[_differs(sample, plain[0, 0])].astype(float) - paper
    if heights.size < _LEAST_SKY * len(sample) * sample.shape[1]:
        return None
    step = float(np.median(heights))
    # The light of a source on a noiseless sky, unlike a sky, is not mostly at one level.
    has_sky = np.mean(np.abs(heights - step) < abs(step) / 4) >= 0.5
    if pixels.dtype != np.uint8:  # a mosaic may have a small chip, but has no lettering
        panels = _panels(_differs(pixels, plain[0, 0]), 0) if has_sky else []
    elif paper > 127:  # a negative's sky may be as white, but its axes or its noise show its edges
        panels = _panels(paper - _level(pixels) > max(-step / 2, 2 * _LEAST_STEP), _LEAST_PANEL)
        panels = panels if has_sky and step < -4 * _LEAST_STEP else list(filter(_is_oblong, panels))
    elif has_sky and abs(step) >= _LEAST_STEP:
        panels = _panels(np.abs(_level(pixels) - paper) > abs(step) / 2, _LEAST_PANEL)
    else:
        return None
    inside = cv2.erode(_filled(panels, pixels.shape), _FRINGE)
    rim = inside > cv2.erode(inside, _FRINGE)
    sides = inside[0], inside[-1], inside[:, 0], inside[:, -1]
    is_burnt_out_star = step < 0 and all(side.any() for side in sides)
    if is_burnt_out_star or inside.mean() < _LEAST_SKY or not rim.any():
        return None
    return Margin(inside == 0, np.median(pixels[rim], axis=0))


def margin_around(pixels: Array, held: tuple[slice, slice]) -> Margin:
    """All that lies outside those rows and columns, and any margin within them."""
    mask, inner = np.ones(pixels.shape[:2], bool), find_margin(pixels[held])
    mask[held] = inner.mask if inner else False
    return Margin(mask, inner.sky if inner else np.median(pixels[held], axis=(0, 1)))


def _panels(marks: Array, least: float) -> list[Array]:
    """The outlines, without thin parts, that hold at least this share of the largest one's area."""
    solid = _filled(_outlines(marks.view(np.uint8)), marks.shape)
    outlines = _outlines(cv2.morphologyEx(solid, cv2.MORPH_OPEN, _FRINGE))
    least_area = least * max(map(cv2.contourArea, outlines), default=0)
    return [each for each in outlines if cv2.contourArea(each) >= least_area]


def _outlines(mask: Array) -> list[Array]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def _filled(outlines: list[Array], shape: tuple[int, ...]) -> Array:
    return cv2.drawContours(np.zeros(shape[:2], np.uint8), outlines, -1, 1, cv2.FILLED)


def _is_oblong(outline: Array) -> bool:
    width, height = cv2.boundingRect(outline)[2:]
    return cv2.contourArea(outline) > 0.93 * width * height


def _differs(pixels: Array, paper: Array) -> Array:
    differs: Array = pixels != paper
    return differs if differs.ndim == 2 else differs[..., 0] | differs[..., 1] | differs[..., 2]


def _level(pixels: Array) -> Array:
    return pixels if pixels.ndim == 2 else pixels @ np.full(3, 1 / 3, np.float32)
