"""Undo the way that a picture was shown: as a negative, or through a colour map."""

import cv2
import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.images.colour_maps import GLANCE_SIDE, levels_behind, sample_of


def as_light(picture: Array) -> tuple[Array, tuple[str, ...]]:
    """Pixels that rise with the light, and a flag if the picture's did not."""
    flags: tuple[str, ...] = ()
    if (levels := levels_behind(picture)) is not None:
        picture, flags = levels, ("false-colour",)
    glance = sample_of(picture, GLANCE_SIDE)
    white = 255 if picture.dtype == np.uint8 else 65535
    if glance.mean(dtype=float) > white / 2 and _is_negative(picture, white):
        return white - picture, (*flags, "negative")
    return picture, flags


def _is_negative(picture: Array, white: int) -> bool:
    """Whether what stands out from the ground is dark. Binning hides dead pixels and columns."""
    binned = cv2.resize(picture, (48, 48), interpolation=cv2.INTER_AREA)
    darkest, ground, lightest = np.quantile(binned.reshape(48, 48, -1).mean(axis=2), [0, 0.5, 1])
    return bool(lightest <= white and ground - darkest > max(2 * (lightest - ground), 0.1 * white))
