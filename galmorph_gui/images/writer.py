"""Save a section, an HDU or a plane as a file of its own."""

import re
from pathlib import Path

import numpy as np
from astropy.io import fits
from PIL import Image

from galmorph_gui.images.reader import read_image
from galmorph_gui.images.sky_image import SkyImage


def write_part(path: str, folder: Path) -> Path:
    """As PNG if it is from an 8-bit picture, and otherwise as FITS."""
    image, stem = read_image(path), re.sub(r"[^\w+-]+", "_", Path(path).name).strip("_")[-150:]
    if image.pixels.dtype == np.uint8:
        Image.fromarray(image.pixels).save(target := folder / f"{stem}.png")
    else:
        to_fits(image).writeto(target := folder / f"{stem}.fits")
    return target


def to_fits(image: SkyImage) -> fits.PrimaryHDU:
    """The pixels, with their sky coordinates and the names of their colours."""
    header = image.wcs.to_header(relax=True) if image.wcs else fits.Header()
    header.update(image.valid_header("BSOFTEN|BOFFSET"))  # which say how the pixels are scaled
    pixels = image.pixels if image.is_fits else image.pixels[::-1]
    if pixels.ndim == 3:
        pixels = pixels.transpose(2, 0, 1)[::-1]
        if "unknown-bands" not in image.flags:
            header.update(BAND1="blue", BAND2="green", BAND3="red")
    return fits.PrimaryHDU(pixels, header)
