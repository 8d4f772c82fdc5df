"""The image pane: its stretch, limits and colour map, and what lies under the cursor."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtWidgets import QStackedWidget

from galmorph_gui.arrays import Array
from galmorph_gui.images.stretch import LIMITS, STRETCHES
from galmorph_gui.tables.columns import valid_text
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.inspect.canvas import OVERLAY_COLOURS, Canvas
from galmorph_gui.ui.state.inspector import Inspection
from galmorph_gui.ui.state.session import Session

if TYPE_CHECKING:
    from galmorph_gui.ui.inspect.rendering import Renderer, Tile

_COLOUR_MAPS = ("Own colours", "Grey", "Inverted", "Viridis", "Magma", "Inferno", "Cividis")


class Viewer(widgets.Card):
    pointed = Signal(str)

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self.inspection: Inspection | None = None  # the one on screen
        self._renderer: Renderer | None = None
        self._zoom_to_galaxy = actions["zoom_to_galaxy"]
        self.canvas = Canvas()
        self.name = widgets.Elided("strong")
        self.stretch = widgets.choice(["Auto stretch", *STRETCHES], "Stretch")
        self.limits = widgets.choice(["Auto limits", *LIMITS], "Limits")
        self.colour_map = widgets.choice(_COLOUR_MAPS, "Colour map")
        self.message = widgets.text(role="notice", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.message)
        self._pages.addWidget(self.canvas)
        choices = self.stretch, self.limits, self.colour_map
        tools = [widgets.tool(actions[name]) for name in ("overlay", "evidence", "zoom_to_galaxy")]
        top = widgets.row(4, self.name, None, *choices, *tools, spacing=6)
        self.setLayout(widgets.column(top, self._pages, margin=6, spacing=6))

        legend = widgets.text(role="legend")
        legend.setTextFormat(Qt.TextFormat.RichText)
        keys = (f"<font color={colour}>━</font> {name}" for name, colour in OVERLAY_COLOURS.items())
        legend.setText("&nbsp;&nbsp; ".join(keys))
        self.canvas.setLayout(widgets.column(None, widgets.row(legend, None), margin=6))

        for box in choices:
            box.currentIndexChanged.connect(self._render)
        actions["overlay"].toggled.connect(self.canvas.show_overlay)
        actions["overlay"].toggled.connect(legend.setVisible)
        self._zoom_to_galaxy.toggled.connect(self._frame)
        actions.on("zoom_in", lambda: self.canvas.box.scaleBy((0.7, 0.7)))
        actions.on("zoom_out", lambda: self.canvas.box.scaleBy((1 / 0.7, 1 / 0.7)))
        actions.on("reset_zoom", self._frame)
        for name, box in zip(("stretch", "limits", "colour_map"), choices, strict=True):
            actions.on(name, partial(widgets.cycle, box))
        self._sharpen_soon = QTimer(self, singleShot=True, interval=80)
        self._sharpen_soon.timeout.connect(self._sharpen)
        self.canvas.box.sigRangeChanged.connect(lambda: self._sharpen_soon.start())
        self.canvas.pointed.connect(self._describe_pixel)
        session.inspector.inspected.connect(self._render)
        self._evidence = actions["evidence"]
        self._evidence.toggled.connect(self._explain)
        session.inspector.inspected.connect(self._explain)
        session.collection.query_changed.connect(self._explain)

    def _explain(self) -> None:
        session = self._session
        can = bool(session.manifest and session.manifest.has_evidence)
        self._evidence.setEnabled(can and not session.collection.query.blind)
        self.canvas.draw_evidence(None)
        session.inspector.opinion_lane.drop("evidence")
        if self._evidence.isChecked() and self._evidence.isEnabled():
            session.inspector.find_evidence(self.canvas.draw_evidence)

    def _render(self) -> None:
        inspection, lane = self._session.inspector.inspection, self._session.lane
        lane.drop("detail")
        if inspection is None or inspection.image is None:
            lane.drop("overview")
            self._show(inspection, None)
            return
        image, source = (
            inspection.image,
            inspection.analysis.source if inspection.analysis else None,
        )
        curve, limits = (
            box.currentText() if box.currentIndex() else None for box in (self.stretch, self.limits)
        )
        in_colour = self.colour_map.currentIndex() == 0

        def render() -> "Renderer":
            from galmorph_gui.ui.inspect.rendering import Renderer

            return Renderer(image, source, curve, limits, in_colour=in_colour)

        lane.submit(render, partial(self._show, inspection), key="overview")

    def _show(self, inspection: Inspection | None, renderer: "Renderer | None") -> None:
        is_new = inspection is not self.inspection
        self.inspection, self._renderer = inspection, renderer
        self.name.setText(valid_text(inspection.item.name) if inspection else "")
        self.name.setToolTip(widgets.tooltip(inspection.item.path) if inspection else "")
        if inspection is None or inspection.image is None or renderer is None:
            awaited = self._session.collection.current
            nothing = (
                f"Reading {valid_text(awaited.name)}…"
                if awaited
                else "No image matches the Gallery’s filters."
            )
            self.message.setText(str(inspection.result.error) if inspection else nothing)
            self._pages.setCurrentWidget(self.message)
            return
        self._pages.setCurrentWidget(self.canvas)
        self.canvas.detail.clear()
        self._place(self.canvas.overview, renderer.overview)
        self._sharpen_soon.start()
        if is_new:
            self.pointed.emit("")
            self.canvas.box.invertY(not inspection.image.is_fits)
            self.canvas.draw_overlay(inspection)
            self._frame()

    def _place(self, item: pg.ImageItem, tile: "Tile") -> None:
        table = _colour_table(self.colour_map.currentText()) if tile.levels.ndim == 2 else None
        item.setImage(tile.levels, autoLevels=False, levels=None, lut=table)
        grid = tile.grid
        size = grid.columns * grid.step, grid.rows * grid.step
        item.setRect(QRectF(grid.left - 0.5, grid.top - 0.5, *size))

    def _frame(self) -> None:
        if self.inspection is None or self.inspection.image is None:
            return
        height, width = self.inspection.image.pixels.shape[:2]
        if self.inspection.analysis and self._zoom_to_galaxy.isChecked():
            source = self.inspection.analysis.source
            side = max(3 * source.half_size, 48)
            if max(width, height) / 12 < side < min(width, height):  # and not a speck in a field
                self.canvas.frame(source.centre, side, side)
                return
        self.canvas.frame(((width - 1) / 2, (height - 1) / 2), width, height)

    def _sharpen(self) -> None:
        """Lay the part in view, at full resolution, over a large image's binned overview."""
        if self._renderer is None or self._renderer.overview.grid.step == 1:
            return
        grid = self._renderer.overview.grid
        whole = QRectF(0, 0, grid.columns * grid.step, grid.rows * grid.step)
        seen = self.canvas.box.viewRect().intersected(whole)
        if not seen.isEmpty() and max(seen.width(), seen.height()) < 0.7 * max(
            whole.width(), whole.height()
        ):
            centre = seen.center().x(), seen.center().y()
            render = partial(self._renderer.tile, centre, max(seen.width(), seen.height()) / 2 + 2)
            self._session.lane.submit(
                render, partial(self._place, self.canvas.detail), key="detail"
            )

    def _describe_pixel(self, x: float, y: float) -> None:
        image = self.inspection and self.inspection.image
        column, row = round(x), round(y)
        if not (image and 0 <= row < image.pixels.shape[0] and 0 <= column < image.pixels.shape[1]):
            self.pointed.emit("")
            return
        first = int(image.is_fits)  # FITS counts pixels from 1
        values = ", ".join(f"{value:.6g}" for value in np.atleast_1d(image.pixels[row, column]))
        words = f"x {column + first}   y {row + first}   value {values}"
        if position := image.sky_position(x, y):
            words += f"   RA {position[0]:.6f}°   Dec {position[1]:+.6f}°"
        self.pointed.emit(words)


def _colour_table(name: str) -> Array | None:
    if name in _COLOUR_MAPS[:2]:
        return None
    if name == "Inverted":
        return np.arange(256, dtype=np.uint8)[::-1].repeat(3).reshape(256, 3)
    return np.asarray(pg.colormap.get(name.lower()).getLookupTable(nPts=256))
