"""A grid of thumbnails that costs the same for a million files as for ten."""

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from galmorph_gui.ui import widgets
from galmorph_gui.ui.gallery import tile
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.theme import theme

_GAP = 6
_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class Grid(QAbstractScrollArea):
    """Qt's list view lays out every item; this one computes the places of the visible ones."""

    activated = Signal()

    def __init__(self, session: Session, side: int, columns: int | None = None) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._collection, self._thumbnails = session.collection, session.thumbnails
        self._labelling = session.labelling
        self._side, self._fixed_columns = side, columns
        self._anchor = 0  # where a range selection starts
        self.setAccessibleName("Thumbnails")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        if columns:
            self.setFixedWidth(
                columns * (side + _GAP) + self.verticalScrollBar().sizeHint().width()
            )
        self._repaint_soon = QTimer(self, singleShot=True, interval=40)
        self._repaint_soon.timeout.connect(self.viewport().update)
        for signal in (session.thumbnails.arrived, self._collection.items_changed):
            signal.connect(self._schedule_repaint)
        self._collection.shown_changed.connect(self._measure)
        self._collection.selection_changed.connect(self._reveal_current)

    def set_side(self, side: int) -> None:
        self._side = side
        self._measure()
        self._reveal_current()

    # Geometry

    @property
    def columns(self) -> int:
        return self._fixed_columns or max(1, self.viewport().width() // (self._side + _GAP))

    @property
    def _pitch(self) -> int:
        return max(_GAP + 1, self.viewport().width() // self.columns)

    def area_of(self, position: int) -> QRect:
        row, column = divmod(position, self.columns)
        pitch = self._pitch
        top = row * pitch - self.verticalScrollBar().value()
        return QRect(column * pitch + _GAP // 2, top + _GAP // 2, pitch - _GAP, pitch - _GAP)

    def visible(self) -> range:
        top = self.verticalScrollBar().value()
        first, last = top // self._pitch, (top + self.viewport().height()) // self._pitch
        return range(
            first * self.columns, min((last + 1) * self.columns, len(self._collection.shown))
        )

    def _position_at(self, point: QPoint) -> int | None:
        return next((each for each in self.visible() if self.area_of(each).contains(point)), None)

    def _measure(self) -> None:
        rows = -(-len(self._collection.shown) // self.columns)
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(0, rows * self._pitch - height))
        bar.setPageStep(height)
        bar.setSingleStep(self._pitch // 3)
        self.viewport().update()

    def _reveal_current(self) -> None:
        if len(self._collection.selected) == 1:
            self._anchor = self._collection.position
        area, bar = self.area_of(max(0, self._collection.position)), self.verticalScrollBar()
        ahead = self.viewport().height() // 2 if self._fixed_columns else _GAP  # what comes next
        below = max(0, area.bottom() + ahead - self.viewport().height())
        bar.setValue(bar.value() + min(below, area.top() - _GAP // 2))
        self.viewport().update()

    def _schedule_repaint(self) -> None:
        if not self._repaint_soon.isActive():
            self._repaint_soon.start()

    # Qt's events

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()

    def showEvent(self, event: QShowEvent) -> None:
        self.set_side(self._side)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        collection, visible = self._collection, self.visible()
        items = collection.shown[visible.start : visible.stop]
        pixmaps = self._thumbnails.fetch(
            items, round((self._pitch - _GAP) * self.devicePixelRatio())
        )
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.colours.window))
            if collection.items and not collection.shown and not self._fixed_columns:
                painter.setPen(QColor(theme.colours.muted))
                words = "No image matches. Press Ctrl+0 to clear the filters."
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, words)
            hint = QPainter.RenderHint
            painter.setRenderHints(hint.Antialiasing | hint.SmoothPixmapTransform)
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.88)
            painter.setFont(font)
            for position, item, pixmap in zip(visible, items, pixmaps, strict=True):
                area = self.area_of(position)
                tile.draw_tile(painter, area, item, pixmap, blind=collection.query.blind)
                if position in collection.selected:
                    is_current, has_focus = position == collection.position, self.hasFocus()
                    tile.draw_selection(painter, area, is_current=is_current, has_focus=has_focus)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (at := self._position_at(event.pos())) is not None:
            item, query = self._collection.shown[at], self._collection.query
            words = widgets.tooltip(tile.describe(item, blind=query.blind))
            QToolTip.showText(event.globalPos(), words, self.viewport(), self.area_of(at))
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = self._position_at(event.position().toPoint())
        if position is None:
            return
        if event.modifiers() & _CONTROL:
            self._collection.go_to(position, self._collection.selected ^ {position})
        elif event.modifiers() & _SHIFT:
            self._select_up_to(position)
        else:
            self._collection.go_to(position)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = self._position_at(event.position().toPoint())
        is_new = position not in (None, self._collection.position)
        if is_new and event.buttons() and not event.modifiers() & _CONTROL:
            self._select_up_to(position or 0)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (position := self._position_at(event.position().toPoint())) is not None:
            self._collection.go_to(position)
            self.activated.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, count = Qt.Key, len(self._collection.shown)
        page = max(1, self.viewport().height() // self._pitch) * self.columns
        step = 0
        for back, forward, by in (
            (key.Key_Left, key.Key_Right, 1),
            (key.Key_Up, key.Key_Down, self.columns),
            (key.Key_PageUp, key.Key_PageDown, page),
            (key.Key_Home, key.Key_End, count),
        ):
            step += by * ((event.key() == forward) - (event.key() == back))
        if step and event.modifiers() & _SHIFT:
            self._select_up_to(max(0, min(self._collection.position + step, count - 1)))
        elif step:
            self._labelling.step(step)
        elif event.key() in (key.Key_Return, key.Key_Enter):
            self.activated.emit()
        else:
            event.ignore()

    def _select_up_to(self, position: int) -> None:
        first, last = sorted((self._anchor, position))
        self._collection.go_to(position, set(range(first, last + 1)))
