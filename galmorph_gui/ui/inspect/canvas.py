"""The image on screen, with its overlay, panning and zooming."""

from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from galmorph_gui.arrays import Array
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.inspect.guides import draw_guides
from galmorph_gui.ui.plane import Plane
from galmorph_gui.ui.plots import pen
from galmorph_gui.ui.state.examiner import Inspection
from galmorph_gui.ui.theme import SKY

if TYPE_CHECKING:
    from galmorph_gui.classify.evidence import Evidence
    from galmorph_gui.images.bearings import Bearings

OVERLAY_COLOURS = {"galaxy": "#7fe3c3", "neighbours": "#f2a65a", "crop": "#aab3c5"}
_ON_WHITE = {"galaxy": "#0b8f68", "neighbours": "#c4620a", "crop": "#667085"}
_HEAT = np.linspace((255, 0, 150, 0), (255, 70, 170, 170), 256).astype(np.uint8)


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """Its coordinates are the image's: pixel centres lie at whole numbers."""

    pointed = Signal(float, float)

    def __init__(self, actions: Actions) -> None:
        super().__init__(background=SKY)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.box = Plane(actions, lockAspect=True, defaultPadding=0)
        self.bearings: Bearings | None = None
        self.shows_guides = True
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setCentralItem(self.box)
        self.overview, self.detail, self.heat = (
            pg.ImageItem(axisOrder="row-major") for _ in range(3)
        )
        self.overlay = {
            name: pg.PlotCurveItem(connect="finite", antialias=True) for name in OVERLAY_COLOURS
        }
        self._use_colours(OVERLAY_COLOURS)
        for item in (self.overview, self.detail, self.heat, *self.overlay.values()):
            self.box.addItem(item)
        self.scene().sigMouseMoved.connect(self._point)
        self.legend = legend = widgets.text(role="legend")
        legend.setTextFormat(Qt.TextFormat.RichText)
        keys = (f"<font color={colour}>━</font> {name}" for name, colour in OVERLAY_COLOURS.items())
        legend.setText("&nbsp;&nbsp; ".join(keys))
        self.setLayout(widgets.column(None, widgets.row(legend, None), margin=6))
        actions["overlay"].toggled.connect(self.show_overlay)
        actions["overlay"].toggled.connect(legend.setVisible)
        actions["guides"].toggled.connect(self.show_guides)

    def draw_overlay(self, inspection: Inspection, *, is_field: bool) -> None:
        """A field has its sources' rings instead."""
        square, is_negative = [], False
        if inspection.image and inspection.analysis:
            is_negative = "negative" in inspection.image.all_flags
            source = inspection.analysis.source
            corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
            square = [corners * source.half_size + source.centre]
        self._use_colours(_ON_WHITE if is_negative else OVERLAY_COLOURS)
        paths = inspection.outlines, inspection.neighbour_outlines, square
        for curve, group in zip(self.overlay.values(), paths, strict=True):
            curve.setData(*_joined([] if is_field else group).T)

    def draw_evidence(self, evidence: Evidence | None) -> None:
        self.heat.clear()
        if evidence:
            self.heat.setImage(evidence.heat, levels=(0, 1), lut=_HEAT)
            self.heat.setRect(QRectF(*evidence.corner, evidence.side, evidence.side))

    def show_overlay(self, is_shown: bool) -> None:
        for curve in self.overlay.values():
            curve.setVisible(is_shown)

    def show_guides(self, is_shown: bool) -> None:
        self.shows_guides = is_shown
        self.viewport().update()

    def drawForeground(self, painter: QPainter, _: QRectF) -> None:
        if self.shows_guides and (seen := self.box.viewRect().width()) > 0 and self.box.width() > 1:
            area, is_upwards = self.box.sceneBoundingRect(), not self.box.yInverted()
            colour = self._colours["crop"]
            draw_guides(
                painter, area, area.width() / seen, self.bearings, colour, is_upwards=is_upwards
            )

    def frame(self, centre: tuple[float, float], width: float, height: float) -> None:
        self.box.setRange(QRectF(centre[0] - width / 2, centre[1] - height / 2, width, height))

    def _use_colours(self, colours: dict[str, str]) -> None:
        self._colours = colours
        for name, curve in self.overlay.items():
            curve.setPen(pen(colours[name], dash=[4, 5] if name == "crop" else None))

    def _point(self, position: QPointF) -> None:
        point = self.box.mapSceneToView(position)
        self.pointed.emit(point.x(), point.y())


def _joined(paths: list[Array]) -> Array:
    gap = np.full((1, 2), np.nan)
    return np.concatenate([np.empty((0, 2)), *(part for path in paths for part in (path, gap))])
