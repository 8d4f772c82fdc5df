"""JPEG, PNG and TIFF."""

import warnings
from typing import IO

import cv2
import numpy as np
from PIL import Image, ImageOps

from galmorph_gui.arrays import Array
from galmorph_gui.errors import ImageError
from galmorph_gui.images import signatures
from galmorph_gui.images.orientation import ORIENTATION, upright
from galmorph_gui.images.sky_image import MAX_SIDE, SkyImage, check_size

Image.MAX_IMAGE_PIXELS = MAX_SIDE**2  # Pillow's own limit is lower than the one we state
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def read_picture(stream: IO[bytes]) -> SkyImage:
    try:
        with warnings.catch_warnings(action="ignore"):
            pixels, flags = _decode(stream)
    except Image.DecompressionBombError as error:
        raise ImageError(
            f"The image is too large: the limit is {MAX_SIDE:,} × {MAX_SIDE:,} pixels."
        ) from error
    except ImageError, MemoryError:
        raise
    except Exception as error:  # each decoder has many kinds for a damaged file
        raise ImageError("The image is truncated or damaged.") from error
    kind = np.uint8 if pixels.dtype == np.uint8 else np.promote_types(pixels.dtype, np.float32)
    return SkyImage(np.ascontiguousarray(pixels, kind), flags=flags)


def _decode(stream: IO[bytes]) -> tuple[Array, tuple[str, ...]]:
    """Grey or RGB pixels, and flags. What is transparent is taken for black sky."""
    if stream.read(4) not in signatures.TIFF:
        return _decode_picture(stream), ()
    from galmorph_gui.images.tiff import read_tiff  # tifffile is slow to import

    stream.seek(0)
    channels, flags = read_tiff(stream)
    return _decode_picture(stream) if channels is None else _on_black(channels), flags


def _decode_picture(stream: IO[bytes]) -> Array:
    picture = Image.open(stream, formats=["JPEG", "PNG", "TIFF"])
    check_size(*picture.size)
    if picture.format == "PNG" and picture.mode in ("RGB", "RGBA") and ";16" in str(picture.tile):
        orientation = picture.getexif().get(ORIENTATION, 1)
        return upright(_on_black(_decode_deep_png(stream)), orientation)
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode in ("L", "RGB", "F") or picture.mode.startswith("I"):
        return np.asarray(picture)
    rgba = picture.convert("RGBA")
    flat = Image.alpha_composite(Image.new("RGBA", rgba.size, "black"), rgba)
    return np.asarray(flat.convert("L" if picture.mode in ("1", "LA") else "RGB"))


def _decode_deep_png(stream: IO[bytes]) -> Array:
    """Pillow would cut its colours to 8 bits."""
    stream.seek(0)
    pixels = cv2.imdecode(np.frombuffer(stream.read(), np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise ValueError("OpenCV cannot decode it")
    return np.dstack([pixels[..., 2::-1], pixels[..., 3:]])


def _on_black(channels: Array) -> Array:
    """A second or fourth channel is alpha."""
    if channels.shape[-1] in (2, 4):
        opaque = 1 if channels.dtype.kind == "f" else np.iinfo(channels.dtype).max
        channels = channels[..., :-1] * (channels[..., -1:] / opaque).astype(np.float32)
    return channels[..., 0] if channels.shape[-1] == 1 else channels
