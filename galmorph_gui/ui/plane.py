"""A view box that reports clicks and drags, and that the Go menu zooms and pans."""

from functools import partial
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal

from galmorph_gui.ui.actions import Actions

Point = tuple[float, float]

_ZOOMS = {"zoom_in": 0.7, "zoom_out": 1 / 0.7}
_PANS = {"pan_left": (-1, 0), "pan_right": (1, 0), "pan_up": (0, -1), "pan_down": (0, 1)}


class Plane(pg.ViewBox):  # type: ignore[misc]
    """While it reports the left button's drags, only the other buttons pan."""

    clicked = Signal(tuple, bool)  # and whether twice
    dragged = Signal(tuple, tuple, bool)  # from, to, and whether the button is up
    reports_drags = False

    def __init__(self, actions: Actions, **options: Any) -> None:
        super().__init__(enableMenu=False, **options)
        self.disableAutoRange()
        for name, scale in _ZOOMS.items():
            actions.on(name, partial(self._zoom, scale))
        for name, way in _PANS.items():
            actions.on(name, partial(self._pan, QPointF(*way)))

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self.clicked.emit(self._point(event.pos()), event.double())

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        if self.reports_drags and axis is None and event.button() == Qt.MouseButton.LeftButton:
            start, now = self._point(event.buttonDownPos()), self._point(event.pos())
            self.dragged.emit(start, now, event.isFinish())
        else:
            self.translateBy(self.mapToView(event.lastPos()) - self.mapToView(event.pos()))

    def _zoom(self, scale: float) -> None:
        if self.getViewWidget().isVisible():
            self.scaleBy((scale, scale))

    def _pan(self, way: QPointF) -> None:
        if self.getViewWidget().isVisible():
            self.translateBy(self.mapToView(way * self.height() / 5) - self.mapToView(QPointF()))

    def _point(self, position: QPointF) -> Point:
        point = self.mapToView(position)
        return point.x(), point.y()
