"""The TIFFs that Pillow cuts to 8 bits or cannot open, and that OpenCV may scramble."""

import logging
from itertools import islice
from typing import IO

import numpy as np
from tifffile import EXTRASAMPLE, PHOTOMETRIC, TiffFile, TiffPage

from galmorph_gui.arrays import Array
from galmorph_gui.errors import ImageError
from galmorph_gui.images.orientation import ORIENTATION, upright
from galmorph_gui.images.sky_image import check_size

logging.getLogger("tifffile").setLevel(logging.CRITICAL)

_GREY = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE)
_MOST_CHANNELS = 4


def read_tiff(stream: IO[bytes]) -> tuple[Array | None, tuple[str, ...]]:
    """The first page's channels, ending with any alpha, or None if Pillow reads it; and flags."""
    with TiffFile(stream, name="") as file:
        page = file.pages.first
        check_size(page.imagewidth, page.imagelength * page.imagedepth)
        check_size(page.tilewidth, page.tilelength * page.tiledepth)
        later = (each.aspage() for each in islice(file.pages, 1, 3))
        is_stack = any(not (each.is_reduced or each.is_mask) for each in later)
        return None if _suits_pillow(page) else _channels(page), ("first-plane",) * is_stack


def _suits_pillow(page: TiffPage) -> bool:
    if page.dtype is None or page.photometric not in (*_GREY, PHOTOMETRIC.RGB):
        return True
    if page.dtype == np.int16 and page.samplesperpixel == 1:
        return True  # it widens these, and projects know them by its pixels
    has_bands = page.photometric in _GREY and page.samplesperpixel > 2
    return page.dtype.itemsize == 1 and not has_bands


def _channels(page: TiffPage) -> Array:
    if (count := page.samplesperpixel) > _MOST_CHANNELS:
        raise ImageError(f"The TIFF has {count} channels, and the limit is {_MOST_CHANNELS}.")
    stored = page.asarray(squeeze=False, maxworkers=1)[:, 0]  # by channel, or else by pixel
    channels = np.moveaxis(stored, 0, -1).reshape(page.imagelength, page.imagewidth, count)
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        channels[..., 0] = -channels[..., 0] if channels.dtype.kind == "f" else ~channels[..., 0]
    has_alpha = page.extrasamples[:1] == (EXTRASAMPLE.UNASSALPHA,)
    kept = (3 if count > 2 else 1) + has_alpha
    return upright(channels[..., :kept], page.tags.valueof(ORIENTATION, 1))
