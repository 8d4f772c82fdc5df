"""Arrays as Qt's images."""

import numpy as np
from PySide6.QtGui import QColor, QImage

from galmorph_gui.arrays import Array
from galmorph_gui.images.stretch import STRETCHES, to_levels

GREYS = [QColor(level, level, level).rgb() for level in range(256)]
BLUE_BLACK_ORANGE = [
    QColor(*(round(abs(level - 127.5) / 127.5 * part) for part in end)).rgb()
    for level in range(256)
    for end in [(86, 180, 255) if level < 128 else (255, 170, 40)]
]


def coloured(values: Array, limits: tuple[float, float], table: list[int]) -> QImage:
    levels = np.ascontiguousarray(to_levels(values, limits, STRETCHES["Linear"]))
    height, width = levels.shape
    indexed = QImage(levels.data, width, height, width, QImage.Format.Format_Indexed8)
    indexed.setColorTable(table)
    return indexed.convertToFormat(QImage.Format.Format_RGB32)


def to_image(pixels: Array) -> QImage:
    """(H, W, 3) uint8 as an image with its own copy of them."""
    (height, width), content = pixels.shape[:2], pixels.tobytes()
    image = QImage(content, width, height, 3 * width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)
