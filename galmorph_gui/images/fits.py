"""FITS: choosing the HDU and the plane, and reading only those."""

import math
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

import numpy as np
from astropy.io import fits

from galmorph_gui.arrays import Array
from galmorph_gui.errors import ImageError
from galmorph_gui.images.bands import MAX_BANDS, combine_bands
from galmorph_gui.images.quality import QUALITY_PLANES
from galmorph_gui.images.sky_image import SkyImage, check_size, digest_of
from galmorph_gui.unpacking import TooLarge, check_unpacked_size, first_bytes, is_packed, unpacked

_BLOCK = 2880
_TRUNCATED = "The FITS file is truncated: it ends before its image does."


def read_fits(stored: IO[bytes], choice: str | None, plane: int | None) -> SkyImage:
    try:
        with _opened(stored) as (hdus, stream):
            index = _default_hdu(hdus, stream) if choice is None else _named_hdu(hdus, choice)
            image = _read_hdu(hdus[index], index, plane, stream)
            if choice is None and _is_placeholder(image, hdus):
                return _read_hdu(hdus[1], 1, plane, stream)
            return image
    except ImageError, MemoryError, TooLarge:
        raise
    except Exception as error:  # astropy raises a dozen kinds for a damaged file
        raise ImageError("The FITS file is truncated or damaged.") from error


@contextmanager
def open_hdus(file: str) -> Iterator[fits.HDUList]:
    with open(file, "rb") as stored, _opened(stored) as (hdus, _):
        yield hdus


def list_images(file: str) -> dict[int, str]:
    """The number and a description of each HDU that holds an image, up to any damage."""
    found = {}
    with suppress(Exception), open_hdus(file) as hdus:
        for index, hdu in enumerate(hdus):
            if _holds_image(hdu):
                found[index] = f"{index}  {hdu.name}  {' × '.join(map(str, hdu.shape[::-1]))}"
    return found


@contextmanager
def _opened(stored: IO[bytes]) -> Iterator[tuple[fits.HDUList, IO[bytes]]]:
    with warnings.catch_warnings(action="ignore"):
        if is_packed(stored):  # its first header may refuse it before any more is unpacked
            first = fits.Header.fromstring(first_bytes(stored, _BLOCK))
            check_size(first.get("NAXIS1", 0), first.get("NAXIS2", 0))
            check_unpacked_size(first.data_size)
        stream = unpacked(stored)
        with fits.open(stream, memmap=False, ignore_missing_end=True) as hdus:
            yield hdus, stream


def _check_tiles(hdu: Any, pixels: int) -> None:
    """Tile compression unpacks whole tiles, however little of them is wanted."""
    if isinstance(hdu, fits.CompImageHDU):
        pixels = max(math.prod(map(int, hdu.tile_shape)), pixels)
        check_unpacked_size(pixels * abs(hdu.header["BITPIX"]) // 8)


def _holds_image(hdu: Any) -> bool:
    return bool(hdu.is_image and len(hdu.shape) >= 2 and all(hdu.shape))


def _default_hdu(hdus: fits.HDUList, stream: IO[bytes]) -> int:
    """The first SCI image, or else the first image that is not named as errors or flags are."""
    images = []
    for index, hdu in enumerate(hdus):
        if _holds_image(hdu):
            if hdu.name.upper() == "SCI":
                return index
            images.append(index)
    if images:
        return min(images, key=lambda index: hdus[index].name.upper() in QUALITY_PLANES)
    if any(isinstance(hdu, fits.BinTableHDU | fits.TableHDU) for hdu in hdus):
        raise ImageError("The FITS file holds a table and no image.")
    last = hdus[-1].fileinfo()
    if stream.seek(0, os.SEEK_END) > last["datLoc"] + last["datSpan"]:
        raise ImageError(_TRUNCATED)
    raise ImageError("The FITS file holds no two-dimensional image.")


def _is_placeholder(image: SkyImage, hdus: fits.HDUList) -> bool:
    """GALFIT puts zeros before the data. A named HDU after them may be a blank image's mask."""
    is_followed = any(_holds_image(hdu) and not hdu.name for hdu in hdus[1:2])
    return is_followed and image.hdu == 0 and image.planes == 1 and not image.pixels.any()


def _named_hdu(hdus: fits.HDUList, choice: str) -> int:
    name, _, version = (part.strip() for part in choice.partition(","))
    try:
        key = int(name) if name.isdecimal() else (name, int(version)) if version else name
        index: int = hdus.index_of(key)
        hdu = hdus[index]
    except (KeyError, IndexError, ValueError) as error:
        raise ImageError(f"The FITS file has no HDU [{choice}].") from error
    if not _holds_image(hdu):
        raise ImageError(f"HDU [{choice}] holds no image.")
    return index


def _read_hdu(hdu: Any, index: int, plane: int | None, stream: IO[bytes]) -> SkyImage:
    header = hdu.header.copy()  # astropy rewrites the scaling cards as it reads
    *leading, height, width = hdu.shape
    interleaved = len(leading) == 1 and width <= MAX_BANDS and min(leading[0], height) > width + 1
    if interleaved:  # an (H, W, bands) array saved as it lay in memory
        leading, height, width = [width], leading[0], height
    check_size(width, height)
    stored_size = 0 if isinstance(hdu, fits.CompImageHDU) else hdu.size
    if stream.seek(0, os.SEEK_END) < hdu.fileinfo()["datLoc"] + stored_size:
        raise ImageError(_TRUNCATED)
    count = math.prod(leading)
    _check_tiles(hdu, width * height * (count if count <= MAX_BANDS else 1))
    if plane is not None and not 0 <= plane < count:
        raise ImageError(f"There is no such plane: the image has {count}.")

    def read_plane(number: int) -> Array:
        if interleaved:
            values = hdu.data[..., number]
        elif count <= MAX_BANDS:
            values = hdu.data.reshape(count, height, width)[number]
        else:
            values = hdu.section[tuple(map(int, np.unravel_index(number, leading)))]
        return np.array(values, np.result_type(values.dtype, np.float32))

    if plane is not None or count == 1:
        return SkyImage(read_plane(plane or 0), header, index, count, plane or 0)
    if count > MAX_BANDS:
        return SkyImage(read_plane(0), header, index, count, flags=("first-plane",))
    planes = [read_plane(number) for number in range(count)]
    pixels, flags = combine_bands(planes, header)
    return SkyImage(pixels, header, index, count, flags=flags, digest=digest_of(*planes))
