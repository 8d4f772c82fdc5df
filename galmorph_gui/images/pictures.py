"""JPEG, PNG and TIFF."""

import struct
import warnings
from typing import IO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from galmorph_gui.arrays import Array
from galmorph_gui.errors import ImageError
from galmorph_gui.images.sky_image import MAX_SIDE, SkyImage, check_size

Image.MAX_IMAGE_PIXELS = MAX_SIDE**2  # Pillow's own limit is lower than the one we state
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)

_BITS_PER_SAMPLE = 258  # the TIFF tag


def read_picture(stream: IO[bytes]) -> SkyImage:
    try:
        with warnings.catch_warnings(action="ignore"):
            pixels = _decode(stream)
    except Image.DecompressionBombError as error:
        raise ImageError(
            f"The image is too large: the limit is {MAX_SIDE:,} × {MAX_SIDE:,} pixels."
        ) from error
    except (
        OSError,
        SyntaxError,
        ValueError,
        TypeError,
        KeyError,
        struct.error,
        cv2.error,
    ) as error:
        raise ImageError("The image is truncated or damaged.") from error
    if pixels.dtype != np.uint8:
        pixels = pixels.astype(np.result_type(pixels, np.float32))
    return SkyImage(pixels)


def _decode(stream: IO[bytes]) -> Array:
    try:
        picture = Image.open(stream, formats=["JPEG", "PNG", "TIFF"])
    except UnidentifiedImageError:  # as for TIFFs in 64-bit or colour floating point
        check_size(*_tiff_size(stream))
        return _decode_deep(stream)
    check_size(*picture.size)
    if _has_deep_colour(picture):
        return _decode_deep(stream)
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode in ("L", "RGB", "F") or picture.mode.startswith("I"):
        return np.asarray(picture)
    # What is transparent is taken for black sky.
    rgba = picture.convert("RGBA")
    flat = Image.alpha_composite(Image.new("RGBA", rgba.size, "black"), rgba)
    return np.asarray(flat.convert("L" if picture.mode in ("1", "LA") else "RGB"))


def _tiff_size(stream: IO[bytes]) -> tuple[int, int]:
    from PIL import TiffImagePlugin

    stream.seek(0)
    start = stream.read(16)
    tags = TiffImagePlugin.ImageFileDirectory_v2(start if b"+" in start[:4] else start[:8])
    stream.seek(tags.next)
    tags.load(stream)
    return tags[TiffImagePlugin.IMAGEWIDTH], tags[TiffImagePlugin.IMAGELENGTH]


def _has_deep_colour(picture: Image.Image) -> bool:
    """Whether Pillow would cut this picture's 16-bit channels to 8 bits."""
    if picture.mode not in ("RGB", "RGBA"):
        return False
    if picture.format == "PNG":
        return any(";16" in str(tile.args) for tile in getattr(picture, "tile", ()))
    return 16 in getattr(picture, "tag_v2", {}).get(_BITS_PER_SAMPLE, ())


def _decode_deep(stream: IO[bytes]) -> Array:
    stream.seek(0)
    encoded = np.frombuffer(stream.read(), np.uint8)
    pixels = cv2.imdecode(encoded, cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR)
    if pixels is None:
        raise ValueError("OpenCV cannot decode it")
    return np.ascontiguousarray(pixels[..., ::-1]) if pixels.ndim == 3 else pixels
