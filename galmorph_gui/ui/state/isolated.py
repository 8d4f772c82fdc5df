"""What the window has other processes do, so that a file that crashes a decoder cannot end it."""

from typing import TYPE_CHECKING

from galmorph_gui.arrays import Array

if TYPE_CHECKING:
    from galmorph_gui.images.sky_image import SkyImage

THUMBNAIL_SIZE = 256


def read(path: str) -> "SkyImage":
    from galmorph_gui.images.reader import read_image

    return read_image(path)


def thumbnail(path: str) -> Array:
    from galmorph_gui.morphology.thumbnail import make_thumbnail

    return make_thumbnail(read(path), THUMBNAIL_SIZE)
