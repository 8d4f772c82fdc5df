"""What the window has other processes do, so that a file that crashes a decoder cannot end it."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from galmorph_gui.arrays import Array

if TYPE_CHECKING:
    from galmorph_gui.images.sky_image import SkyImage

THUMBNAIL_SIZE = 256
_LARGE_BYTES = 32 << 20  # a pipe is slow for more, and holds up the window while it unpickles
_MAPPING: Literal["c"] | None = None if os.name == "nt" else "c"  # Windows deletes no mapped file

Parcel = tuple["SkyImage", str]  # and the temporary file that has its pixels, if one does


def read(path: str) -> Parcel:
    from galmorph_gui.images.reader import read_image
    from galmorph_gui.images.sky_image import digest_of

    image = read_image(path)
    if image.pixels.nbytes < _LARGE_BYTES:
        return image, ""
    with (
        tempfile.NamedTemporaryFile(prefix="galmorph-", suffix=".npy", delete=False) as file,
        ThreadPoolExecutor(1) as beside,
    ):
        digest = beside.submit(lambda: image.digest or digest_of(image.pixels))
        try:
            np.save(file.name, image.pixels)
        except OSError:  # the disk is full
            file.close()
            os.unlink(file.name)
            return image, ""
    return replace(image, pixels=image.pixels[:0], digest=digest.result()), file.name


def unwrap(parcel: Parcel) -> SkyImage:
    image, file = parcel
    if not file:
        return image
    try:
        return replace(image, pixels=np.asarray(np.load(file, _MAPPING)))
    finally:
        os.unlink(file)


def thumbnail(path: str) -> Array:
    from galmorph_gui.images.reader import read_image
    from galmorph_gui.morphology.thumbnail import make_thumbnail

    return make_thumbnail(read_image(path), THUMBNAIL_SIZE)
