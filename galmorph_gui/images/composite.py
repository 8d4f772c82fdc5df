"""Join three single-band FITS images into a cube whose header names its colours."""

import io
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from astropy.io import fits
from astropy.wcs.utils import pixel_to_pixel

from galmorph_gui.arrays import Array
from galmorph_gui.errors import ImageError
from galmorph_gui.images.reader import read_image
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.images.writer import to_fits
from galmorph_gui.safe_writing import write_file

_STEP = 16  # positions on the sky are computed this many pixels apart, and interpolated


def write_composite(paths: Sequence[str], target: Path) -> None:
    """`paths` are red, green and blue. The others are laid on the green one's pixels."""
    if target.exists():
        raise ImageError(f"{target} exists already, and images are never overwritten.")
    images = [_single_band(path) for path in paths]
    green = images[1]
    planes = [_aligned(image, green, path) for image, path in zip(images, paths, strict=True)]
    to_fits(SkyImage(np.dstack(planes), green.header or fits.Header())).writeto(
        content := io.BytesIO()
    )
    try:
        write_file(target, content.getvalue())
    except OSError as error:
        raise ImageError(f"{target} cannot be written: {error.strerror}.") from error


def _single_band(path: str) -> SkyImage:
    try:
        image = read_image(path)
    except ImageError as error:
        raise ImageError(f"{path}: {error}") from error
    if image.pixels.ndim == 3:
        raise ImageError(f"{path} is in colour already: choose three single bands.")
    return image


def _aligned(image: SkyImage, onto: SkyImage, path: str) -> Array:
    pixels, (height, width) = image.pixels.astype(np.float32), onto.pixels.shape
    if image is onto or not (image.wcs and onto.wcs):
        if pixels.shape != onto.pixels.shape:
            raise ImageError(f"{path} differs in size from the green band, and a WCS is missing.")
        return pixels if image.is_fits else pixels[::-1]
    # A margin of one step on each side, since resizing does not extrapolate.
    across, down = (
        (np.arange(-1, side // _STEP + 2) + 0.5) * _STEP - 0.5 for side in (width, height)
    )
    x, y = (
        cv2.resize(coarse.astype(np.float32), None, fx=_STEP, fy=_STEP)[_STEP:, _STEP:][
            :height, :width
        ]
        for coarse in pixel_to_pixel(onto.wcs, image.wcs, *np.meshgrid(across, down))
    )
    moved: Array = cv2.remap(pixels, x, y, cv2.INTER_LINEAR, borderValue=np.nan)
    if np.isnan(moved).all():
        raise ImageError(f"{path} shows another part of the sky than the green band.")
    return moved
