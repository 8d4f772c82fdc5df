"""The tools that correct a segmentation, and what the mouse does with each."""

import math

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QCursor, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from galmorph_gui.images.edit import NO_EDIT
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.inspect.canvas import Canvas
from galmorph_gui.ui.plane import Point
from galmorph_gui.ui.state.session import Session

_TOOLS = {
    "choose_source": "Click the source to take.",
    "paint": "Drag to add to the mask.",
    "erase": "Drag to take from the mask.",
    "crop": "Drag the square to move it, or its edge to resize it.",
}
_STEPS_PER_DOUBLING = 10


class EditBar(QWidget):
    def __init__(self, session: Session, actions: Actions, canvas: Canvas) -> None:
        super().__init__()
        self._session, self._editor, self._canvas = session, session.editor, canvas
        self._actions, self._tool = actions, "choose_source"
        self._crop_before: tuple[float, float, float] | None = None
        self._last_dab: Point | None = None
        self.brush = widgets.slider("The brush’s size", 3, 60, 14)
        self.threshold = widgets.slider("The outline’s threshold", -20, 35, 0)
        self.threshold.setTracking(False)
        for slider in (self.brush, self.threshold):
            slider.setMaximumWidth(140)
        tools = [widgets.tool(actions[name], with_text=True) for name in _TOOLS]
        sliders = (
            widgets.text("Brush", "muted"),
            self.brush,
            8,
            widgets.text("Threshold", "muted"),
            self.threshold,
        )
        reset = widgets.tool(actions["reset_edit"], with_text=True)
        self.setLayout(widgets.row(*tools, 12, *sliders, None, reset, spacing=4))
        self.hide()

        actions["edit"].toggled.connect(self._take_tool)
        for name in _TOOLS:
            actions.on(name, lambda name=name: self._choose(name))  # type: ignore[misc]
        actions.on("reset_edit", self._reset)
        self.threshold.sliderMoved.connect(self._move_threshold)
        self.threshold.valueChanged.connect(self._save_threshold)
        self.brush.valueChanged.connect(self._take_tool)
        canvas.box.clicked.connect(lambda point, _: self._use(point, point, True))
        canvas.box.dragged.connect(self._use)
        session.inspector.inspected.connect(self._show_threshold)

    def _choose(self, tool: str) -> None:
        self._tool = tool
        self._actions["edit"].setChecked(True)
        self._take_tool()

    def _take_tool(self) -> None:
        is_on = self._actions["edit"].isChecked()
        self.setVisible(is_on)
        for name in _TOOLS:
            self._actions[name].setChecked(is_on and name == self._tool)
        is_brush = self._tool in ("paint", "erase")
        self.brush.setEnabled(is_brush)
        self._canvas.box.reports_drags = is_on and self._tool != "choose_source"
        cursor = _ring_cursor(self.brush.value()) if is_brush else Qt.CursorShape.CrossCursor
        self._canvas.viewport().setCursor(cursor if is_on else Qt.CursorShape.ArrowCursor)
        if is_on:
            self._actions["overlay"].setChecked(True)
            self._session.said.emit(_TOOLS[self._tool])

    def _use(self, start: Point, now: Point, is_finished: bool) -> None:
        inspection, editor = self._session.inspector.inspection, self._editor
        if not (self.isVisible() and inspection and inspection.image):
            return
        source = inspection.analysis.source if inspection.analysis else None
        if self._tool == "choose_source":
            editor.change(**vars(NO_EDIT) | {"target": _rounded(*now)})
        elif self._tool != "crop":
            self._paint(start, now)
        elif source and (start != now or self._crop_before):
            x, y, half = self._crop_before = self._crop_before or (*source.centre, source.half_size)
            if max(abs(start[0] - x), abs(start[1] - y)) < 0.8 * half:
                editor.change(crop=_rounded(x + now[0] - start[0], y + now[1] - start[1], half))
            else:
                editor.change(crop=_rounded(x, y, max(6, abs(now[0] - x), abs(now[1] - y))))
        if is_finished:
            self._crop_before = self._last_dab = None
            editor.save("Corrected the segmentation")

    def _paint(self, start: Point, now: Point) -> None:
        radius = self.brush.value() * self._canvas.box.viewPixelSize()[0]
        (x, y), dabs = self._last_dab or start, self._editor.edit.dabs
        steps = math.ceil(2 * math.dist((x, y), now) / radius)
        for step in range(bool(self._last_dab), steps + 1):
            share = step / max(1, steps)
            place = x + share * (now[0] - x), y + share * (now[1] - y)
            dab_x, dab_y, size = _rounded(*place, radius)
            dabs += ((dab_x, dab_y, size, self._tool == "paint"),)
        self._last_dab = now
        self._editor.change(dabs=dabs)

    def _move_threshold(self, steps: int) -> None:
        self._editor.change(threshold=round(2 ** (steps / _STEPS_PER_DOUBLING), 3))

    def _save_threshold(self, steps: int) -> None:
        self._move_threshold(steps)
        self._editor.save("Changed the threshold")

    def _show_threshold(self) -> None:
        if not self.threshold.isSliderDown():
            with QSignalBlocker(self.threshold):
                self.threshold.setValue(
                    round(_STEPS_PER_DOUBLING * math.log2(self._editor.edit.threshold))
                )

    def _reset(self) -> None:
        if self._canvas.isVisible():
            self._editor.change(**vars(NO_EDIT))
            self._editor.save("Reset the segmentation")


def _ring_cursor(radius: int) -> QCursor:
    (ring := QPixmap(2 * radius + 2, 2 * radius + 2)).fill(Qt.GlobalColor.transparent)
    with QPainter(ring) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for inset, colour in enumerate((Qt.GlobalColor.white, Qt.GlobalColor.black), 1):
            painter.setPen(colour)
            painter.drawEllipse(ring.rect().adjusted(inset, inset, -inset, -inset))
    return QCursor(ring)


def _rounded(*values: float) -> tuple[float, ...]:
    return tuple(round(value, 1) for value in values)
