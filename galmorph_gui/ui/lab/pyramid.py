"""The gallery of basis functions, with a switch for each order and each repetition."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.spectra import ORDERS, P, Q, moment_index, polynomials, typical_reach
from galmorph_gui.morphology.zernike import moment_count, unit_disc
from galmorph_gui.ui.qimages import BLUE_BLACK_ORANGE, GREYS, coloured
from galmorph_gui.ui.theme import NO_PEN, theme

_TILE = 96
_MOVES = {
    Qt.Key.Key_Left: (0, -2),
    Qt.Key.Key_Right: (0, 2),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


def draw_tiles(order: int) -> list[QImage]:
    """A round picture of each polynomial up to an order, smaller when there are many."""
    side = _TILE if order < 16 else _TILE // 2
    rim = coloured(unit_disc(side), (0, 1), GREYS)
    patterns = polynomials(np.arange(moment_count(order)), side)
    tiles = [
        coloured(pattern / typical_reach(index), (-1, 1), BLUE_BLACK_ORANGE)
        for index, pattern in enumerate(patterns)
    ]
    for tile in tiles:
        tile.setAlphaChannel(rim)
    return tiles


class Pyramid(QWidget):
    """A row for each order. A click on an axis switches that order or repetition."""

    picked = Signal(int)
    order_switched = Signal(int)
    repetition_switched = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.tiles: list[QImage] = []
        self.index = 0
        self.orders_on: Array = np.ones(len(ORDERS), bool)
        self.repetitions_on: Array = np.ones(len(ORDERS), bool)  # by |q|
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("The Zernike polynomials")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def kept(self) -> Array:
        return np.asarray(self.orders_on[P] & self.repetitions_on[np.abs(Q)])

    @property
    def order(self) -> int:
        return int(P[max(0, len(self.tiles) - 1)])

    def cell(self, p: int, q: int) -> QRectF:
        margin = 3.2 * self.fontMetrics().height()
        side = (min(self.width(), self.height()) - margin) / (self.order + 1)
        middle = margin + (self.width() - margin) / 2
        top = (self.height() - margin - side * (self.order + 1)) / 2
        return QRectF(middle + (q - 1) * side / 2, top + p * side, side, side)

    def order_switch(self, p: int) -> QRectF:
        cell, line = self.cell(p, -self.order), self.fontMetrics().height()
        height = min(cell.height(), 1.5 * line)
        return QRectF(cell.left() - 2 * line, cell.center().y() - height / 2, 1.8 * line, height)

    def repetition_switch(self, q: int) -> QRectF:
        cell, line = self.cell(self.order, q), self.fontMetrics().height()
        width = cell.width() / 2
        return QRectF(cell.center().x() - width / 2, cell.bottom() + 4, width, 1.5 * line)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, order = event.position(), self.order
        for number in range(-order, order + 1):
            if self.repetition_switch(number).contains(point):
                self.repetition_switched.emit(abs(number))
            elif number >= 0 and self.order_switch(number).contains(point):
                self.order_switched.emit(number)
        for index in range(len(self.tiles)):
            if self.cell(P[index], Q[index]).contains(point):
                self.picked.emit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (move := _MOVES.get(Qt.Key(event.key()))) is None:
            super().keyPressEvent(event)
            return
        p = int(np.clip(P[self.index] + move[0], 0, ORDERS[-1]))
        q = int(Q[self.index]) + move[1]
        q += (p - q) % 2 * (-1 if q > 0 else 1)
        self.picked.emit(moment_index(p, int(np.clip(q, -p, p))))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.tiles:
            return
        kept, colours = self.kept, theme.colours
        with QPainter(self) as painter:
            hints = QPainter.RenderHint
            painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform)
            gap = self.cell(0, 0).width() / 20
            for index, tile in enumerate(self.tiles):
                painter.setOpacity(1 if kept[index] else 0.15)
                painter.drawImage(
                    self.cell(P[index], Q[index]).adjusted(gap, gap, -gap, -gap), tile
                )
            painter.setOpacity(1)
            if self.index < len(self.tiles):
                painter.setPen(QPen(QColor(colours.accent if self.hasFocus() else colours.text), 2))
                painter.drawEllipse(self.cell(P[self.index], Q[self.index]))
            self._paint_axes(painter)

    def _paint_axes(self, painter: QPainter) -> None:
        order, colours, line = self.order, theme.colours, self.fontMetrics().height()
        switches = [(self.order_switch(p), p, self.orders_on[p]) for p in range(order + 1)]
        switches += [
            (self.repetition_switch(q), q, self.repetitions_on[abs(q)])
            for q in range(-order, order + 1)
        ]
        painter.setPen(NO_PEN)
        for area, _, is_on in switches:
            painter.setBrush(QColor(colours.line if is_on else colours.panel))
            painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), 4, 4)
        centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
        every = 1 if order < 10 else 5 if order < 25 else 10
        for area, number, is_on in switches:
            if number % every == 0:
                painter.setPen(QColor(colours.text if is_on else colours.muted))
                painter.drawText(area, centred, str(number).replace("-", "−"))
        painter.setPen(QColor(colours.muted))
        painter.drawText(
            self.repetition_switch(0).translated(0, 1.4 * line), centred, "repetition q"
        )
        middle = (self.order_switch(0).center() + self.order_switch(order).center()) / 2
        painter.translate(middle - QPointF(1.5 * line, 0))
        painter.rotate(-90)
        painter.drawText(QRectF(-1, -1, 2, 2), centred, "order p")
