"""Turn pixels as a picture's Exif or TIFF tag asks."""

from galmorph_gui.arrays import Array

ORIENTATION = 274  # the tag


def upright(pixels: Array, orientation: int) -> Array:
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    return pixels[::-1] if orientation in (3, 4, 7, 8) else pixels
