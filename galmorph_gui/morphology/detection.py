"""Detect and deblend every source in a large image."""

import cv2
import numpy as np
import sep

from galmorph_gui.arrays import Array
from galmorph_gui.errors import ImageError
from galmorph_gui.images.defects import is_filler
from galmorph_gui.images.sky_image import SkyImage, to_grey

MAX_SOURCES = 200_000
_SIGMAS, _LEAST_PIXELS, _LEAST_SIGNIFICANCE = 1.8, 9, 9
_SMALLEST_SOURCE = 1.5  # pixels of Gaussian width
_CONTRAST = 0.008  # the share of a blend's light that makes a peak a source, and not a knot


def detect_sources(image: SkyImage) -> Array:
    """(n, 3): each source's x, y and the RMS length of its long axis, brightest first."""
    grey = to_grey(image.analysed_pixels)
    is_missing = _missing(image, grey)
    left, top, width, height = cv2.boundingRect((~is_missing).view(np.uint8))
    window = np.s_[top : top + height, left : left + width]
    grey, is_missing = grey[window], np.ascontiguousarray(is_missing[window])
    if is_missing.all() or np.ptp(grey) == 0:
        return np.empty((0, 3))
    # sep works in single precision, which some physical units would underflow.
    unit = np.abs(grey).max() / 1e6
    light = np.ascontiguousarray(grey / unit, np.float32)
    least_noise = max(_least_noise(light, is_missing), (image.pixels.dtype == np.uint8) / unit)
    cell = int(np.clip(min(light.shape) // 4, 32, 256))
    background = sep.Background(light, mask=is_missing, bw=cell, bh=cell)
    light -= np.maximum(background.back(), light.min())
    noise = np.maximum(background.rms(), max(0.3 * background.globalrms, least_noise))
    sep.set_extract_pixstack(int(np.clip(light.size // 2, 300_000, 20_000_000)))
    sep.set_sub_object_limit(16_384)
    try:  # without cleaning, whose time grows with the square of the number of sources
        found = sep.extract(
            light,
            _SIGMAS,
            err=noise,
            mask=is_missing,
            minarea=_LEAST_PIXELS,
            deblend_cont=_CONTRAST,
            clean=False,
        )
    except Exception as error:  # sep raises no narrower kind
        raise ImageError(
            f"The field is too crowded to be parted into sources ({error})."
        ) from error
    found = found[_stands_out(light, is_missing, found)]
    if len(found) > MAX_SOURCES:
        raise ImageError(f"The field has more than {MAX_SOURCES:,} sources: cut it into parts.")
    found = found[np.argsort(-found["flux"], kind="stable")]
    return np.column_stack([found["x"] + left, found["y"] + top, found["a"]])


def _missing(image: SkyImage, grey: Array) -> Array:
    is_missing = _black_padding(grey)
    if image.margin:
        is_missing |= image.margin.mask
    if image.pixels.dtype != np.uint8:
        with np.errstate(invalid="ignore"):  # ∞ − ∞
            stored = to_grey(image.pixels)
        is_missing |= ~np.isfinite(stored) | is_filler(stored)
        if (stored < 0).any():
            is_missing |= stored == 0  # the padding of a mosaic
    return is_missing


def _black_padding(grey: Array) -> Array:
    """What is too like a dark sky to be a margin; but not a sky that is black around sources."""
    black, block = grey.min(), np.ones((15, 15), np.uint8)
    is_black = cv2.morphologyEx((grey == black).view(np.uint8), cv2.MORPH_OPEN, block)
    if is_black.any() and not is_black.all():
        areas = cv2.connectedComponentsWithStats(1 - is_black)[2][1:, cv2.CC_STAT_AREA]
        is_whole = areas[areas > 0.1 * grey.size].sum() > 0.9 * areas.sum()
        # A source fades out towards the black, and a field does not.
        rim = np.quantile(grey[cv2.dilate(is_black, block[:7, :7]) > is_black], 0.6)
        is_black *= is_whole and np.median(grey[is_black == 0]) - black <= 1.3 * (rim - black)
    return is_black.view(bool)


def _least_noise(light: Array, is_missing: Array) -> float:
    """A sky that is clipped to black has none to measure, so the faintest light stands in."""
    heights = light[::3, ::3][~is_missing[::3, ::3]] - light.min()
    lit = heights[heights > 0]
    return float(np.median(lit)) if 0 < lit.size < 0.8 * heights.size else 1e-3


def _stands_out(light: Array, is_missing: Array, found: Array) -> Array:
    """Against the sky's scatter at a source's own scale, since resampled pixels share noise."""
    smooth = cv2.GaussianBlur(np.where(is_missing, 0, light), (0, 0), _SMALLEST_SOURCE)
    sample = np.s_[:: 1 + len(light) // 500, :: 1 + len(light) // 500]
    sky, upper = np.quantile(smooth[sample][~is_missing[sample]].tolist() or [0], [0.3, 0.7])
    heights: Array = smooth[found["ycpeak"], found["xcpeak"]] - (sky + upper) / 2
    return heights > _LEAST_SIGNIFICANCE * float(upper - sky) / 1.05  # σ, for normal noise
