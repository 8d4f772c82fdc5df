"""The diagram: pan, zoom, select points, and drag the three-way method's boundaries."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtWidgets import QGraphicsEllipseItem

from galmorph_gui.arrays import Array
from galmorph_gui.photometry.diagram import Boundaries, Corner
from galmorph_gui.photometry.types import EARLY, LATE_SPIRAL
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.catalogue.scatter import draw_points
from galmorph_gui.ui.plane import Plane, Point
from galmorph_gui.ui.plots import pen, style_plot
from galmorph_gui.ui.state.lane import Lane
from galmorph_gui.ui.theme import theme

_REACH = 8  # how near, in points of the screen, a click must be
_FAR = 10  # past any real colour or concentration


class Diagram(pg.PlotWidget):  # type: ignore[misc]
    framed = Signal(object)  # the rows inside a dragged box
    clicked = Signal(object, bool)  # the nearest row or None, and whether twice
    dragged = Signal(object)  # the new Boundaries

    def __init__(self, lane: Lane, actions: Actions) -> None:
        super().__init__(viewBox=(box := Plane(actions)), enableMenu=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.box, self._lane, self._titles = box, lane, ("", "")
        self.rows: Array = np.empty(0, int)
        self.points: Array = np.empty((0, 2))
        self._earliness: Array = np.empty(0)
        self.picture = pg.ImageItem(axisOrder="row-major")
        self._frame, self._ring = pg.PlotCurveItem(), QGraphicsEllipseItem(-7, -7, 14, 14)
        self._ring.setFlag(QGraphicsEllipseItem.GraphicsItemFlag.ItemIgnoresTransformations)
        self._edges = pg.PlotCurveItem(connect="finite")
        self.handles = [pg.TargetItem(size=12, symbol="s") for _ in range(2)]
        self._captions = [
            pg.TextItem(name, anchor=anchor)
            for name, anchor in ((EARLY, (-0.2, -0.2)), (LATE_SPIRAL, (1.1, 1.2)))
        ]
        for item in (
            self.picture,
            self._frame,
            self._edges,
            *self._captions,
            self._ring,
            *self.handles,
        ):
            box.addItem(item, ignoreBounds=True)
        box.reports_drags = True
        self._draw_soon = QTimer(self, singleShot=True, interval=40)
        self._draw_soon.timeout.connect(self._draw)
        box.sigRangeChanged.connect(lambda: self._draw_soon.start())
        box.sigResized.connect(lambda: self._draw_soon.start())
        box.dragged.connect(self._select)
        box.clicked.connect(self._click)
        for handle in self.handles:
            handle.sigPositionChanged.connect(self._draw_edges)
            handle.sigPositionChangeFinished.connect(lambda: self.dragged.emit(self._boundaries()))
        theme.changed.connect(self._restyle)
        self._restyle()

    def show_points(self, rows: Array, points: Array, earliness: Array) -> None:
        self.rows, self.points, self._earliness = rows, points, earliness
        self._draw()

    def set_axes(self, titles: tuple[str, str], limits: Array) -> None:
        """`limits` has the low ends, and then the high ones."""
        self._titles, self._home = titles, QRectF(QPointF(*limits[0]), QPointF(*limits[1]))
        self._restyle()
        self.clear_frame()
        self.picture.clear()
        self.go_home()

    def go_home(self) -> None:
        if self._titles[0]:
            self.box.setRange(self._home, padding=0.08)

    def show_boundaries(self, boundaries: Boundaries | None) -> None:
        for item in (self._edges, *self.handles, *self._captions):
            item.setVisible(boundaries is not None)
        for handle, corner in zip(
            self.handles, vars(boundaries or Boundaries()).values(), strict=True
        ):
            if not handle.moving:
                handle.setPos(*corner)
        self._draw_edges()

    def mark(self, row: int | None) -> None:
        self._ring.hide()
        for point in self.points[self.rows == row] if row is not None else ():
            self._ring.setPos(*point)
            self._ring.show()

    def clear_frame(self) -> None:
        self._frame.setData([], [])

    def _restyle(self) -> None:
        style_plot(self, *self._titles)
        colours = theme.colours
        self._edges.setPen(pen(colours.text, width=1))
        self._frame.setPen(pen(colours.text, dash=[4, 4]))
        self._ring.setPen(pen(colours.text, width=2))
        for handle, caption in zip(self.handles, self._captions, strict=True):
            handle.setPen(pen(colours.text))
            handle.setBrush(colours.panel)
            caption.fill = pg.mkBrush(colours.panel + "d0")
            caption.setColor(colours.text)

    def _boundaries(self) -> Boundaries:
        places = (handle.pos() for handle in self.handles)
        return Boundaries(*(Corner(round(at.x(), 3), round(at.y(), 3)) for at in places))

    def _draw_edges(self) -> None:
        (x, y), (u, v) = corners = vars(self._boundaries()).values()
        path = [(x, -_FAR), (x, y), (_FAR, y), (np.nan, np.nan), (-_FAR, v), (u, v), (u, _FAR)]
        self._edges.setData(*np.transpose(path))
        for caption, corner in zip(self._captions, corners, strict=True):
            caption.setPos(*corner)

    def _draw(self) -> None:
        seen, zoom, points = self.box.viewRect(), self.devicePixelRatioF(), self.points
        size = max(8, round(self.box.width() * zoom)), max(8, round(self.box.height() * zoom))
        earliness = self._earliness

        def draw() -> Array:
            places = (points - [seen.left(), seen.top()]) / [seen.width(), seen.height()]
            return draw_points(places, earliness, size, zoom)

        self._lane.submit(draw, partial(self._place, seen), key="points")

    def _place(self, seen: QRectF, picture: Array) -> None:
        self.picture.setImage(picture, autoLevels=False, levels=None)
        self.picture.setRect(seen)

    def _select(self, start: Point, now: Point, is_finished: bool) -> None:
        (left, right), (low, high) = np.sort(np.transpose([start, now]))
        self._frame.setData([left, right, right, left, left], [low, low, high, high, low])
        if is_finished:
            x, y = self.points.T
            self.framed.emit(self.rows[(x >= left) & (x <= right) & (y >= low) & (y <= high)])

    def _click(self, place: Point, is_double: bool) -> None:
        offsets = (self.points - place) / self.box.viewPixelSize()
        distances = np.hypot(*offsets.T)
        is_near = len(distances) and distances.min() <= _REACH
        self.clicked.emit(int(self.rows[distances.argmin()]) if is_near else None, is_double)
