"""What lies under the cursor, in words."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from galmorph_gui.images.sky_image import SkyImage


def describe_pixel(image: SkyImage, x: float, y: float) -> str:
    column, row = round(x), round(y)
    if not (0 <= row < image.pixels.shape[0] and 0 <= column < image.pixels.shape[1]):
        return ""
    first = int(image.is_fits)  # FITS counts pixels from 1
    values = ", ".join(f"{value:.6g}" for value in np.atleast_1d(image.pixels[row, column]))
    words = f"x {column + first}   y {row + first}   value {values}"
    if position := image.sky_position(x, y):
        words += f"   RA {position[0]:.6f}°   Dec {position[1]:+.6f}°"
    return words
