"""Keep the canvas's pixels in step with the user's stretch, limits, colour map and zoom."""

from functools import partial
from typing import TYPE_CHECKING

import pyqtgraph as pg
from PySide6.QtCore import QObject, QRectF, QTimer, Signal

from galmorph_gui.arrays import Array
from galmorph_gui.images.stretch import LIMITS, STRETCHES
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.inspect.canvas import Canvas
from galmorph_gui.ui.inspect.colour_maps import COLOUR_MAPS, colour_table
from galmorph_gui.ui.inspect.histogram import Histogram
from galmorph_gui.ui.state.session import Session

if TYPE_CHECKING:
    from galmorph_gui.ui.inspect.rendering import Renderer, Tile

_DRAWN_AT_ONCE = 600_000  # values; so few take less time than a second painting would


class ImageLayer(QObject):
    shown = Signal(object)  # the inspection that was drawn, or that has nothing to draw

    def __init__(self, session: Session, actions: Actions, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._inspector, self._lane, self._canvas = session.inspector, session.lane, canvas
        self.renderer: Renderer | None = None
        self._drawn: object = None  # stands for the rendering that a drag's results belong to
        self._dragged_limits: tuple[float, float] | None = None
        self.histogram = Histogram()
        self.histogram.hide()
        self.stretch = widgets.choice(["Auto stretch", *STRETCHES], "Stretch")
        self.limits = widgets.choice(["Auto limits", *LIMITS], "Limits")
        self.colour_map = widgets.choice(COLOUR_MAPS, "Colour map")
        self.choices = {
            "stretch": self.stretch,
            "limits": self.limits,
            "colour_map": self.colour_map,
        }
        for name, box in self.choices.items():
            session.settings.keep(name, box)
            box.currentIndexChanged.connect(
                self.start_afresh if box is self.limits else self._render
            )
            actions.on(name, partial(widgets.cycle, box))
        self._sharpen_soon = QTimer(self, singleShot=True, interval=80)
        self._sharpen_soon.timeout.connect(self._sharpen)
        canvas.box.sigRangeChanged.connect(lambda: self._sharpen_soon.start())
        actions["histogram"].toggled.connect(self._show_histogram)
        self.histogram.dragged.connect(self._drag_limits)

    @property
    def colour_table(self) -> Array | None:
        return colour_table(self.colour_map.currentText())

    def start_afresh(self) -> None:
        self._dragged_limits = None
        self._render()

    def _render(self) -> None:
        inspection, dragged = self._inspector.inspection, self._dragged_limits
        self._lane.drop("detail")
        if inspection is None or (image := inspection.image) is None:
            self._lane.drop("overview")
            self.renderer = self._drawn = None
            self.shown.emit(inspection)
            return
        source = inspection.analysis.source if inspection.analysis else None
        curve, limits = (
            box.currentText() if box.currentIndex() else None for box in (self.stretch, self.limits)
        )
        in_colour = self.colour_map.currentIndex() == 0

        def render() -> Renderer:
            from galmorph_gui.ui.inspect.rendering import Renderer

            renderer = Renderer(image, source, curve, limits, in_colour=in_colour)
            return renderer.with_limits(dragged) if dragged else renderer

        def show(renderer: Renderer) -> None:
            self._drawn = object()
            self._draw(renderer)
            self._show_histogram(not self.histogram.isHidden())
            self.shown.emit(inspection)

        if image.pixels.size <= _DRAWN_AT_ONCE and not limits:
            self._lane.drop("overview")
            show(render())
        else:
            self._lane.submit(render, show, key="overview")

    def _draw(self, renderer: Renderer) -> None:
        self.renderer, self._canvas.bearings = renderer, renderer.bearings
        self._canvas.detail.clear()
        self._place(self._canvas.overview, renderer.overview)
        self._sharpen_soon.start()

    def _show_histogram(self, is_shown: bool) -> None:
        self.histogram.setVisible(is_shown)
        if is_shown and self.renderer:
            show = self.histogram.show_values
            self._lane.submit(self.renderer.histogram, lambda parts: show(*parts), key="histogram")

    def _drag_limits(self, limits: tuple[float, float]) -> None:
        drawn, self._dragged_limits = self._drawn, limits

        def draw(changed: Renderer) -> None:
            if drawn is self._drawn:
                self._draw(changed)

        if self.renderer:
            self._lane.stream("limits", partial(self.renderer.with_limits, limits), draw)

    def _place(self, item: pg.ImageItem, tile: Tile) -> None:
        table = self.colour_table if tile.levels.ndim == 2 else None
        item.setImage(tile.levels, autoLevels=False, levels=None, lut=table)
        item.setRect(QRectF(*tile.rectangle))

    def _sharpen(self) -> None:
        """Lay the part in view, at full resolution, over a large image's binned overview."""
        if self.renderer is None or self.renderer.overview.grid.step == 1:
            return
        grid = self.renderer.overview.grid
        whole = QRectF(0, 0, grid.columns * grid.step, grid.rows * grid.step)
        seen = self._canvas.box.viewRect().intersected(whole)
        if not seen.isEmpty() and max(seen.width(), seen.height()) < 0.7 * max(
            whole.width(), whole.height()
        ):
            centre = seen.center().x(), seen.center().y()
            render = partial(self.renderer.tile, centre, max(seen.width(), seen.height()) / 2 + 2)
            self._lane.submit(render, partial(self._place, self._canvas.detail), key="detail")
