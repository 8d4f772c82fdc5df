"""The image pane: its tools, its framing, and what lies under the cursor."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QStackedWidget

from galmorph_gui.tables.columns import valid_text
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.inspect.canvas import Canvas
from galmorph_gui.ui.inspect.edit_bar import EditBar
from galmorph_gui.ui.inspect.evidence_layer import EvidenceLayer
from galmorph_gui.ui.inspect.field_marks import FieldMarks
from galmorph_gui.ui.inspect.image_layer import ImageLayer
from galmorph_gui.ui.inspect.part_picker import PartPicker
from galmorph_gui.ui.inspect.readout import describe_pixel
from galmorph_gui.ui.inspect.saving import save_figure, save_view
from galmorph_gui.ui.state.examiner import Inspection
from galmorph_gui.ui.state.session import Session

_TOOLS = (
    "histogram",
    "overlay",
    "evidence",
    "zoom_to_galaxy",
    "edit",
    "find_galaxies",
    "measurements",
)


class Viewer(widgets.Card):
    pointed = Signal(str)

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self.inspection: Inspection | None = None  # the one on screen
        self._zoom_to_galaxy = actions["zoom_to_galaxy"]
        self._is_field = False
        self.canvas = Canvas(actions)
        self.layer = ImageLayer(session, actions, self.canvas)
        self.picker = PartPicker(session, actions)
        self.edit_bar = EditBar(session, actions, self.canvas)
        self.name = widgets.Elided("over-image")
        self.name.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message = widgets.text(role="notice", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.message)
        self._pages.addWidget(self.canvas)
        self._choices = widgets.row(*self.layer.choices.values(), None, spacing=6)
        self._tools = widgets.row(
            None, *(widgets.tool(actions[name]) for name in _TOOLS), spacing=2
        )
        self._top = widgets.row(self._choices, self._tools, spacing=6)
        back = widgets.tool(actions["whole_field"], with_text=True)
        back.setProperty("role", "over-image")
        back.setVisible(back.isEnabled())
        actions["whole_field"].enabledChanged.connect(back.setVisible)
        corner = widgets.row(self.name, back, self.picker, None, spacing=6)
        stage = QGridLayout()  # the corner lies over the image
        stage.addWidget(self._pages, 0, 0)
        stage.addLayout(widgets.column(corner, None, margin=6), 0, 0)
        parts = self._top, self.edit_bar, stage, self.layer.histogram
        self.setLayout(widgets.column(*parts, margin=6, spacing=6))

        self.layer.shown.connect(self._show)
        self._zoom_to_galaxy.toggled.connect(self._frame)
        actions.on("reset_zoom", self._frame)
        self.canvas.pointed.connect(self._describe_pixel)
        session.inspector.inspected.connect(self._follow_inspection)
        session.collection.shown_changed.connect(self._follow_field)
        actions.on("save_view", lambda: save_view(self, session))
        actions.on("save_figure", lambda: save_figure(self, session))
        self.marks = FieldMarks(session, actions, self.canvas)
        EvidenceLayer(session, actions["evidence"], self.canvas)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The tools take a line of their own rather than cut the choices' text."""
        needed = self._choices.sizeHint().width() + self._tools.sizeHint().width()
        fits, ways = needed <= self._top.geometry().width(), QBoxLayout.Direction
        self._top.setDirection(ways.LeftToRight if fits else ways.TopToBottom)

    def _follow_inspection(self) -> None:
        """An edit changes only the overlay."""
        new, old = self._session.inspector.inspection, self.inspection
        if new and old and new.image and old.image and new.image.pixels is old.image.pixels:
            self.inspection = new
            self.canvas.draw_overlay(new, is_field=self._is_field)
        else:
            self.layer.start_afresh()

    def _follow_field(self) -> None:
        is_field = bool(
            self.inspection and self.inspection.item.path in self._session.collection.sections
        )
        if is_field != self._is_field and self.inspection:
            self._is_field = is_field
            self.canvas.draw_overlay(self.inspection, is_field=is_field)
            self.canvas.legend.setVisible(not is_field)
            self._frame()

    def _show(self, inspection: Inspection | None) -> None:
        is_new, self.inspection = inspection is not self.inspection, inspection
        self.name.setText(valid_text(inspection.item.name) if inspection else "")
        self.name.setVisible(bool(inspection))
        self.name.setToolTip(widgets.tooltip(inspection.item.path) if inspection else "")
        if inspection is None or inspection.image is None:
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
        if is_new:
            self.pointed.emit("")
            self.canvas.box.invertY(not inspection.image.is_fits)
            self._follow_field()
            self.canvas.draw_overlay(inspection, is_field=self._is_field)
            self._frame()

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

    def _describe_pixel(self, x: float, y: float) -> None:
        image = self.inspection and self.inspection.image
        self.pointed.emit(describe_pixel(image, x, y) if image else "")
