"""The cutout, what the moments rebuild of it, and what is left over."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from galmorph_gui.arrays import Array
from galmorph_gui.images.stretch import STRETCHES, to_levels
from galmorph_gui.ui import widgets
from galmorph_gui.ui.inspect.spectrum import ORDER
from galmorph_gui.ui.theme import SKY, theme

if TYPE_CHECKING:
    from galmorph_gui.classify.analysis import Analysis

_RESIDUAL_RANGE = (-0.25, 0.25)
_GREYS = [QColor(level, level, level).rgb() for level in range(256)]
_BLUE_BLACK_ORANGE = [
    QColor(*(round(abs(level - 127.5) / 127.5 * part) for part in end)).rgb()
    for level in range(256)
    for end in [(86, 180, 255) if level < 128 else (255, 170, 40)]
]


class Picture(QWidget):
    """A square image above its title."""

    def __init__(self, title: str, purpose: str) -> None:
        super().__init__()
        self.title, self.image = title, QImage()
        self.setToolTip(purpose)
        self.setMinimumSize(72, 90)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_values(
        self, values: Array | None, limits: tuple[float, float], table: list[int]
    ) -> None:
        self.image = QImage()
        if values is not None:
            levels = np.ascontiguousarray(to_levels(values, limits, STRETCHES["Linear"]))
            side = len(levels)
            indexed = QImage(levels.data, side, side, side, QImage.Format.Format_Indexed8)
            indexed.setColorTable(table)
            self.image = indexed.convertToFormat(QImage.Format.Format_RGB32)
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
            painter.drawText(below, Qt.AlignmentFlag.AlignCenter, self.title)


class Reconstruction(widgets.Card):
    def __init__(self) -> None:
        super().__init__()
        self._analysis: Analysis | None = None
        self.cutout = Picture("Cutout", "The crop square, in grey")
        self.rebuilt = Picture("Rebuilt", "The sum of the moments up to the chosen order")
        self.residual = Picture("Residual", "Cutout minus rebuilt: orange is more, blue is less")
        self.slider = widgets.slider("The highest order to rebuild from", 0, ORDER, ORDER)
        self.order, self.error = widgets.text(role="strong"), widgets.text(role="muted")
        for label, widest in ((self.order, "Order 400"), (self.error, "error 100.00%")):
            label.setFixedWidth(label.fontMetrics().horizontalAdvance(widest))
        self.error.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.error.setToolTip("The residual’s root mean square over the cutout’s, inside the disc")
        pictures = widgets.row(self.cutout, self.rebuilt, self.residual, spacing=6)
        controls = widgets.row(self.order, self.slider, self.error)
        self.setLayout(widgets.column(pictures, controls, margin=10, spacing=4))
        self.slider.valueChanged.connect(self._rebuild)
        self._rebuild()

    def set_analysis(self, analysis: "Analysis | None") -> None:
        self._analysis = analysis
        if analysis is None:
            for picture in (self.cutout, self.rebuilt, self.residual):
                picture.show_values(None, (0, 1), _GREYS)
        self._rebuild()

    def _rebuild(self) -> None:
        order = self.slider.value()
        self.order.setText(f"Order {order}")
        if self._analysis is None:
            self.error.clear()
            return
        from galmorph_gui.morphology.tone import SHOWN_RANGE
        from galmorph_gui.morphology.zernike import unit_disc, zernike_reconstruct

        grey = self._analysis.cutout.grey
        rebuilt = zernike_reconstruct(self._analysis.moments, len(grey), order=order)
        inside = grey * unit_disc(len(grey))
        self.cutout.show_values(grey, SHOWN_RANGE, _GREYS)
        self.rebuilt.show_values(rebuilt, SHOWN_RANGE, _GREYS)
        self.residual.show_values(inside - rebuilt, _RESIDUAL_RANGE, _BLUE_BLACK_ORANGE)
        self.error.setText(f"error {np.linalg.norm(inside - rebuilt) / np.linalg.norm(inside):.1%}")
