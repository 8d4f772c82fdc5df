"""A small picture of an image's galaxy."""

import cv2

from galmorph_gui.arrays import Array
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.images.stretch import STRETCHES, find_limits, to_levels
from galmorph_gui.morphology.cutout import crop_square, whole_frame
from galmorph_gui.morphology.segmentation import segment
from galmorph_gui.morphology.tone import SHOWN_RANGE


def make_thumbnail(image: SkyImage, size: int) -> Array:
    """(size, size, 3) uint8: the galaxy and a margin, or else the whole image."""
    source = segment(image)
    if source is None:
        pixels = whole_frame(image, size=size, plain=True)
        limits = find_limits(pixels, "99.5%")
    else:
        half_size = max(16, min(1.25 * source.half_size, max(source.image_shape) / 2))
        pixels = crop_square(image, source, half_size=half_size, size=size).pixels
        limits = SHOWN_RANGE
    levels = to_levels(pixels, limits, STRETCHES["Linear"])
    return levels if levels.ndim == 3 else cv2.merge([levels] * 3)
