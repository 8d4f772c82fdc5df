"""A square image above its title."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from galmorph_gui.arrays import Array
from galmorph_gui.ui.qimages import BLUE_BLACK_ORANGE, GREYS, coloured
from galmorph_gui.ui.theme import SKY, theme


class Picture(QWidget):
    def __init__(self, title: str, purpose: str) -> None:
        super().__init__()
        self.title, self.image = title, QImage()
        self.setToolTip(purpose)
        self.setMinimumSize(72, 90)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_light(self, values: Array) -> None:
        """In grey, with the sky at 0 and the peak at 1."""
        from galmorph_gui.morphology.tone import SHOWN_RANGE

        self._show(coloured(values, SHOWN_RANGE, GREYS))

    def show_signed(self, values: Array, reach: float) -> None:
        self._show(coloured(values, (-reach, reach), BLUE_BLACK_ORANGE))

    def clear(self) -> None:
        self._show(QImage())

    def _show(self, image: QImage) -> None:
        self.image = image
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line = self.fontMetrics().height() + 4
        side = min(self.width(), self.height() - line)
        square = QRectF((self.width() - side) // 2, (self.height() - line - side) // 2, side, side)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(square, QColor(SKY))
            painter.drawImage(square, self.image)
            painter.setPen(QColor(theme.colours.muted))
            below = QRectF(0, square.bottom(), self.width(), line)
            title = self.fontMetrics().elidedText(
                self.title, Qt.TextElideMode.ElideMiddle, self.width()
            )
            painter.drawText(below, Qt.AlignmentFlag.AlignCenter, title)
