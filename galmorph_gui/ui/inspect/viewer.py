"""The image pane: its stretch, limits and colour map, and what lies under the cursor."""

from functools import partial
from typing import TYPE_CHECKING

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtWidgets import QStackedWidget

from galmorph_gui.arrays import Array
from galmorph_gui.images.stretch import LIMITS, STRETCHES
from galmorph_gui.tables.columns import valid_text
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.inspect.canvas import Canvas
from galmorph_gui.ui.inspect.colour_maps import COLOUR_MAPS, colour_table
from galmorph_gui.ui.inspect.edit_bar import EditBar
from galmorph_gui.ui.inspect.evidence_layer import EvidenceLayer
from galmorph_gui.ui.inspect.field_marks import FieldMarks
from galmorph_gui.ui.inspect.histogram import Histogram
from galmorph_gui.ui.inspect.part_picker import PartPicker
from galmorph_gui.ui.inspect.readout import describe_pixel
from galmorph_gui.ui.inspect.saving import save_figure, save_view
from galmorph_gui.ui.state.examiner import Inspection
from galmorph_gui.ui.state.session import Session

if TYPE_CHECKING:
    from galmorph_gui.ui.inspect.rendering import Renderer, Tile


class Viewer(widgets.Card):
    pointed = Signal(str)

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self.inspection: Inspection | None = None  # the one on screen
        self.renderer: Renderer | None = None
        self._zoom_to_galaxy = actions["zoom_to_galaxy"]
        self._is_field = False
        self._dragged_limits: tuple[float, float] | None = None
        self._is_redrawing = False
        self.canvas, self.histogram = Canvas(actions), Histogram()
        self.histogram.hide()
        self.picker, self.edit_bar = (
            PartPicker(session, actions),
            EditBar(session, actions, self.canvas),
        )
        self.name = widgets.Elided("strong")
        self.stretch = widgets.choice(["Auto stretch", *STRETCHES], "Stretch")
        self.limits = widgets.choice(["Auto limits", *LIMITS], "Limits")
        self.colour_map = widgets.choice(COLOUR_MAPS, "Colour map")
        self.message = widgets.text(role="notice", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.message)
        self._pages.addWidget(self.canvas)
        choices = self.stretch, self.limits, self.colour_map
        tools = [
            widgets.tool(actions[name])
            for name in (
                "histogram",
                "overlay",
                "evidence",
                "zoom_to_galaxy",
                "edit",
                "find_galaxies",
            )
        ]
        top = widgets.row(
            4, self.name, None, self.picker, *choices, widgets.row(*tools, spacing=2), spacing=6
        )
        self.setLayout(
            widgets.column(top, self.edit_bar, self._pages, self.histogram, margin=6, spacing=6)
        )

        for box in choices:
            box.currentIndexChanged.connect(
                self._start_afresh if box is self.limits else self._render
            )
        self._zoom_to_galaxy.toggled.connect(self._frame)
        actions.on("reset_zoom", self._frame)
        for name, box in zip(("stretch", "limits", "colour_map"), choices, strict=True):
            actions.on(name, partial(widgets.cycle, box))
        self._sharpen_soon = QTimer(self, singleShot=True, interval=80)
        self._sharpen_soon.timeout.connect(self._sharpen)
        self.canvas.box.sigRangeChanged.connect(lambda: self._sharpen_soon.start())
        self.canvas.pointed.connect(self._describe_pixel)
        session.inspector.inspected.connect(self._follow_inspection)
        session.collection.shown_changed.connect(self._follow_field)
        actions["histogram"].toggled.connect(self._show_histogram)
        actions.on("save_view", lambda: save_view(self, session))
        actions.on("save_figure", lambda: save_figure(self, session))
        self.histogram.dragged.connect(self._drag_limits)
        self.marks = FieldMarks(session, actions, self.canvas)
        EvidenceLayer(session, actions["evidence"], self.canvas)

    @property
    def colour_table(self) -> Array | None:
        return colour_table(self.colour_map.currentText())

    def _follow_inspection(self) -> None:
        """An edit changes only the overlay."""
        new, old = self._session.inspector.inspection, self.inspection
        if new and old and new.image and old.image and new.image.pixels is old.image.pixels:
            self.inspection = new
            self.canvas.draw_overlay(new, is_field=self._is_field)
        else:
            self._start_afresh()

    def _start_afresh(self) -> None:
        self._dragged_limits = None
        self._render()

    def _follow_field(self) -> None:
        is_field = bool(
            self.inspection and self.inspection.item.path in self._session.collection.sections
        )
        if is_field != self._is_field and self.inspection:
            self._is_field = is_field
            self.canvas.draw_overlay(self.inspection, is_field=is_field)
            self.canvas.legend.setVisible(not is_field)
            self._frame()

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

        dragged = self._dragged_limits

        def render() -> "Renderer":
            from galmorph_gui.ui.inspect.rendering import Renderer

            renderer = Renderer(image, source, curve, limits, in_colour=in_colour)
            return renderer.with_limits(dragged) if dragged else renderer

        lane.submit(render, partial(self._show, inspection), key="overview")

    def _show(self, inspection: Inspection | None, renderer: "Renderer | None") -> None:
        is_new = inspection is not self.inspection
        self.inspection, self.renderer = inspection, renderer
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
        self._draw(renderer)
        self._show_histogram(not self.histogram.isHidden())
        if is_new:
            self.pointed.emit("")
            self.canvas.box.invertY(not inspection.image.is_fits)
            self._follow_field()
            self.canvas.draw_overlay(inspection, is_field=self._is_field)
            self._frame()

    def _draw(self, renderer: "Renderer") -> None:
        self.renderer, self.canvas.bearings = renderer, renderer.bearings
        self.canvas.detail.clear()
        self._place(self.canvas.overview, renderer.overview)
        self._sharpen_soon.start()

    def _show_histogram(self, is_shown: bool) -> None:
        self.histogram.setVisible(is_shown)
        if is_shown and self.renderer:
            show = self.histogram.show_values
            self._session.lane.submit(
                self.renderer.histogram, lambda parts: show(*parts), key="histogram"
            )

    def _drag_limits(self, limits: tuple[float, float]) -> None:
        """Each redrawing is let finish, so that the image follows even a steady drag."""
        renderer, self._dragged_limits = self.renderer, limits

        def draw(changed: "Renderer") -> None:
            self._is_redrawing = False
            if renderer is self.renderer:
                self._draw(changed)
            if self._dragged_limits and self._dragged_limits != limits:
                self._drag_limits(self._dragged_limits)

        if renderer and not self._is_redrawing:
            self._is_redrawing = True
            self._session.lane.submit(partial(renderer.with_limits, limits), draw)

    def _place(self, item: pg.ImageItem, tile: "Tile") -> None:
        table = self.colour_table if tile.levels.ndim == 2 else None
        item.setImage(tile.levels, autoLevels=False, levels=None, lut=table)
        item.setRect(QRectF(*tile.rectangle))

    def _frame(self) -> None:
        if self.inspection is None or self.inspection.image is None:
            return
        height, width = self.inspection.image.pixels.shape[:2]
        if self.inspection.analysis and self._zoom_to_galaxy.isChecked() and not self._is_field:
            source = self.inspection.analysis.source
            side = max(3 * source.half_size, 48)
            if max(width, height) / 12 < side < min(width, height):  # and not a speck in a field
                self.canvas.frame(source.centre, side, side)
                return
        self.canvas.frame(((width - 1) / 2, (height - 1) / 2), width, height)

    def _sharpen(self) -> None:
        """Lay the part in view, at full resolution, over a large image's binned overview."""
        if self.renderer is None or self.renderer.overview.grid.step == 1:
            return
        grid = self.renderer.overview.grid
        whole = QRectF(0, 0, grid.columns * grid.step, grid.rows * grid.step)
        seen = self.canvas.box.viewRect().intersected(whole)
        if not seen.isEmpty() and max(seen.width(), seen.height()) < 0.7 * max(
            whole.width(), whole.height()
        ):
            centre = seen.center().x(), seen.center().y()
            render = partial(self.renderer.tile, centre, max(seen.width(), seen.height()) / 2 + 2)
            self._session.lane.submit(
                render, partial(self._place, self.canvas.detail), key="detail"
            )

    def _describe_pixel(self, x: float, y: float) -> None:
        image = self.inspection and self.inspection.image
        self.pointed.emit(describe_pixel(image, x, y) if image else "")
