"""The compass and the scale bar, for the screen and for figures."""

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

if TYPE_CHECKING:
    from galmorph_gui.images.bearings import Bearings

_UNITS = ((3600, "°"), (60, "′"), (0, "″"))


def round_length(most: float) -> float:
    """The largest 1, 2 or 5 times a power of ten that is no more than this."""
    power = 10.0 ** math.floor(math.log10(most))
    return next(step * power for step in (5, 2, 1) if step * power <= most * 1.000001)


def unit_for(length: float, bearings: Bearings | None) -> tuple[float, str]:
    """The unit that suits a length in pixels: how many of it a pixel spans, and its sign."""
    if bearings is None:
        return 1, " px"
    size, sign = next(unit for unit in _UNITS if length * bearings.arcseconds >= unit[0])
    return bearings.arcseconds / (size or 1), sign


def draw_guides(
    painter: QPainter,
    area: QRectF,
    zoom: float,
    bearings: Bearings | None,
    colour: str,
    *,
    is_upwards: bool,
) -> None:
    """In the area's lower right corner. `zoom` is its length per pixel of the image."""
    line = painter.fontMetrics().height()

    def write(centre: QPointF, text: str) -> None:
        painter.drawText(
            QRectF(centre, centre).adjusted(-9 * line, -line, 9 * line, line),
            Qt.AlignmentFlag.AlignCenter,
            text,
        )

    per_pixel, sign = unit_for(8 * line / zoom, bearings)
    length = round_length(8 * line / zoom * per_pixel)
    end = area.bottomRight() - QPointF(line, line)
    start = end - QPointF(length / per_pixel * zoom, 0)
    painter.setPen(QPen(QColor(colour), line / 10))
    painter.drawLine(start, end)
    write((start + end) / 2 - QPointF(0, 0.7 * line), f"{length:g}{sign}")
    hub = area.topRight() + QPointF(-3.4 * line, 3.4 * line)
    for name, (x, y) in (("N", bearings.north), ("E", bearings.east)) if bearings else ():
        way = QPointF(x, -y if is_upwards else y)
        painter.drawLine(hub, hub + way * 2 * line)
        write(hub + way * 2.6 * line, name)
