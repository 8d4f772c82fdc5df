"""The view as a figure for a paper: one column wide, with axes, outline, compass and scale bar."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QPageSize,
    QPainter,
    QPainterPath,
    QPdfWriter,
    QPen,
    QTransform,
)

from galmorph_gui.images.bearings import Bearings
from galmorph_gui.ui.inspect.guides import draw_guides, round_length, unit_for

_SIDE, _DOTS_PER_INCH, _LINE = 2100, 600, 70  # in dots: 89 mm, with 8-point text
_FRAME = QRectF(280, 30, 1790, 1790)


@dataclass(frozen=True, eq=False)
class Figure:
    picture: QImage
    covers: QRectF  # of the image, as the next
    seen: QRectF  # a square
    is_upwards: bool
    bearings: Bearings | None
    outlines: list[tuple[QColor, QPainterPath]]
    is_dark: bool

    def content(self, path: Path) -> bytes:
        """A PDF, whose lines and text stay sharp, or else a PNG."""
        (buffer := QBuffer()).open(QBuffer.OpenModeFlag.WriteOnly)
        if path.suffix.lower() == ".pdf":
            page = QPdfWriter(buffer)
            page.setResolution(_DOTS_PER_INCH)
            page.setPageSize(QPageSize(QSizeF(_SIDE, _SIDE) / _DOTS_PER_INCH, QPageSize.Unit.Inch))
            page.setPageMargins(QMarginsF())
            with QPainter(page) as painter:
                self._draw(painter)
        else:
            sheet = QImage(_SIDE, _SIDE, QImage.Format.Format_RGB32)
            sheet.fill(Qt.GlobalColor.white)
            with QPainter(sheet) as painter:
                self._draw(painter)
            for set_resolution in (sheet.setDotsPerMeterX, sheet.setDotsPerMeterY):
                set_resolution(round(_DOTS_PER_INCH / 0.0254))
            sheet.save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    def _draw(self, painter: QPainter) -> None:
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering
        )
        (font := QFont()).setPixelSize(_LINE)
        painter.setFont(font)
        zoom, middle = _FRAME.width() / self.seen.width(), self.seen.center()
        placed = QTransform.fromTranslate(_FRAME.center().x(), _FRAME.center().y())
        placed.scale(zoom, -zoom if self.is_upwards else zoom).translate(-middle.x(), -middle.y())
        painter.save()
        painter.setClipRect(_FRAME)
        painter.setTransform(placed)
        painter.drawImage(self.covers, self.picture)
        for pen, outline in self.outlines:
            painter.strokePath(outline, QPen(pen, 4 / zoom))
        painter.restore()
        colour = "white" if self.is_dark else "black"
        draw_guides(painter, _FRAME, zoom, self.bearings, colour, is_upwards=self.is_upwards)
        self._draw_axes(painter, zoom)

    def _draw_axes(self, painter: QPainter, zoom: float) -> None:
        """Offsets from the middle, along the image's own axes."""

        def write(x: float, y: float, text: str, align: Qt.AlignmentFlag) -> None:
            left = x - (1000 if align == Qt.AlignmentFlag.AlignRight else 500)
            painter.drawText(
                QRectF(left, y - _LINE, 1000, 2 * _LINE),
                align | Qt.AlignmentFlag.AlignVCenter,
                text,
            )

        centred, (x0, y0) = (
            Qt.AlignmentFlag.AlignHCenter,
            (_FRAME.center().x(), _FRAME.center().y()),
        )
        per_pixel, sign = unit_for(self.seen.width() / 4, self.bearings)
        reach = self.seen.width() / 2 * per_pixel
        step = round_length(reach / 1.3)
        painter.setPen(QPen(QColor("black"), 5))
        painter.drawRect(_FRAME)
        for value in step * np.arange(-math.floor(0.97 * reach / step), 0.97 * reach / step):
            offset, text = value / per_pixel * zoom, f"{value + 0:g}".replace("-", "−")
            painter.drawLine(
                QPointF(x0 + offset, _FRAME.bottom()), QPointF(x0 + offset, _FRAME.bottom() + 25)
            )
            painter.drawLine(
                QPointF(_FRAME.left(), y0 - offset), QPointF(_FRAME.left() - 25, y0 - offset)
            )
            write(x0 + offset, _FRAME.bottom() + 80, text, centred)
            write(_FRAME.left() - 40, y0 - offset, text, Qt.AlignmentFlag.AlignRight)
        unit = {"″": "arcsec", "′": "arcmin", "°": "degrees"}.get(sign, "pixels")
        write(x0, _FRAME.bottom() + 190, f"Δx ({unit})", centred)
        painter.rotate(-90)
        write(-y0, 50, f"Δy ({unit})", centred)
