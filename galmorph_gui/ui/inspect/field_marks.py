"""A ring in its class's colour around each open source of the field on screen."""

import math
from collections import defaultdict

import pyqtgraph as pg
from PySide6.QtCore import QObject, QPointF, QTimer
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem

from galmorph_gui.class_colours import class_colour_code
from galmorph_gui.classify.regions import UNLABELLED_COLOUR, ring_radius
from galmorph_gui.images.sections import Box
from galmorph_gui.review.item import Item
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.inspect.canvas import Canvas
from galmorph_gui.ui.plane import Point
from galmorph_gui.ui.state.session import Session


class FieldMarks(QObject):
    def __init__(self, session: Session, actions: Actions, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._session, self._actions, self._canvas = session, actions, canvas
        self.rings: dict[str, QGraphicsPathItem] = {}  # by colour
        self._draw_soon = QTimer(self, singleShot=True, interval=300)
        self._draw_soon.timeout.connect(self._draw)
        session.inspector.inspected.connect(self._draw)
        session.collection.annotated.connect(self._draw)
        actions["overlay"].toggled.connect(self._draw)
        for signal in (session.collection.items_changed, session.collection.query_changed):
            signal.connect(lambda: self._draw_soon.isActive() or self._draw_soon.start())
        canvas.box.clicked.connect(lambda point, _: self._inspect(point))

    def _sources(self) -> dict[Item, Box]:
        inspection = self._session.inspector.inspection
        return self._session.collection.sections.get(inspection.item.path, {}) if inspection else {}

    def _draw(self) -> None:
        paths: dict[str, QPainterPath] = defaultdict(QPainterPath)
        sources, query = self._sources(), self._session.collection.query
        for item, box in sources.items() if self._actions["overlay"].isChecked() else ():
            label = query.label_of(item)
            colour = class_colour_code(label) if label else UNLABELLED_COLOUR
            paths[colour].addEllipse(QPointF(*box.centre), *[ring_radius(box)] * 2)
        for colour in paths.keys() - self.rings.keys():
            ring = self.rings[colour] = QGraphicsPathItem()
            ring.setPen(pg.mkPen(colour))
            ring.setOpacity(0.55 if colour == UNLABELLED_COLOUR else 1)
            self._canvas.box.addItem(ring)
        for colour, ring in self.rings.items():
            ring.setPath(paths[colour])

    def _inspect(self, point: Point) -> None:
        """Where rings overlap, the one whose middle is nearest."""
        distances = {
            item: distance
            for item, box in self._sources().items()
            if (distance := math.dist(box.centre, point)) <= ring_radius(box)
        }
        if distances and not self._actions["edit"].isChecked():
            self._session.collection.reveal(min(distances, key=distances.__getitem__))
