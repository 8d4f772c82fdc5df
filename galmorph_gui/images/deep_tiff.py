"""TIFFs of more than 8 bits, which Pillow cuts short and OpenCV may scramble."""

import logging
from typing import IO

import numpy as np
import tifffile

from galmorph_gui.arrays import Array
from galmorph_gui.errors import ImageError
from galmorph_gui.images.sky_image import check_size

logging.getLogger("tifffile").setLevel(logging.CRITICAL)

_PLAIN_LIGHT = (tifffile.PHOTOMETRIC.MINISBLACK, tifffile.PHOTOMETRIC.RGB)
_MOST_CHANNELS = 4
_ORIENTATION = 274  # the tag


def read_deep_tiff(stream: IO[bytes]) -> Array | None:
    """Rows, columns and channels, ending with any alpha. None if it is an ordinary picture."""
    with tifffile.TiffFile(stream, name="") as file:
        page = file.pages.first
        check_size(page.imagewidth, page.imagelength * page.imagedepth)
        check_size(page.tilewidth, page.tilelength * page.tiledepth)
        if page.photometric not in _PLAIN_LIGHT or page.dtype is None or page.dtype.itemsize == 1:
            return None
        if page.dtype == np.int16 and page.samplesperpixel == 1:
            return None  # Pillow widens these, and projects know them by its pixels
        if page.samplesperpixel > _MOST_CHANNELS:
            raise ImageError(
                f"The TIFF has {page.samplesperpixel} channels, and the limit is {_MOST_CHANNELS}."
            )
        apart, _, height, width, together = page.shaped
        pixels = np.moveaxis(page.asarray(squeeze=False, maxworkers=1)[:, 0], 0, -1)
        pixels = pixels.reshape(height, width, apart * together)
        channels = 3 if page.samplesperpixel >= 3 else 1  # three bands are often marked as grey
        has_alpha = page.extrasamples[:1] == (tifffile.EXTRASAMPLE.UNASSALPHA,)
        return _upright(pixels[..., : channels + has_alpha], page.tags.valueof(_ORIENTATION, 1))


def _upright(pixels: Array, orientation: int) -> Array:
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    return pixels[::-1] if orientation in (3, 4, 7, 8) else pixels
