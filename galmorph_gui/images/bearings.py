"""Which ways north and east lie in an image, and how large its pixels are on the sky."""

from typing import NamedTuple

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.images.sky_image import SkyImage


class Bearings(NamedTuple):
    north: Array  # unit steps in x and y
    east: Array
    arcseconds: float  # per pixel


def bearings_of(image: SkyImage) -> Bearings | None:
    """At the image's middle."""
    places = image.sky_positions(np.divide(image.pixels.shape[1::-1], 2) + np.eye(3, 2, -1))
    if None in places:
        return None
    middle, *others = np.array(places)
    steps = (np.array(others) - middle + 180) % 360 - 180
    steps[:, 0] *= np.cos(np.radians(middle[1]))
    if not (area := abs(np.linalg.det(steps))):
        return None
    east, north = (step / np.hypot(*step) for step in np.linalg.inv(steps))
    return Bearings(north, east, float(np.sqrt(area) * 3600))
