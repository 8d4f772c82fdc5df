"""Small building blocks of the views."""

import html
from collections.abc import Callable, Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QFocusEvent, QIcon, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QGridLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSlider,
    QSplitter,
    QToolButton,
    QWidget,
)

from galmorph_gui.tables.columns import valid_text

TOP = Qt.AlignmentFlag.AlignTop
Part = QWidget | QLayout | int | None  # a number is a gap, and None a stretch


def text(content: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """A label that never reads its text as HTML. `role` picks a style from theme.qss."""
    label = QLabel(content)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(wrap)
    label.setProperty("role", role)
    return label


def tooltip(content: str) -> str:
    return f"<p style='white-space:pre-wrap'>{html.escape(valid_text(content))}</p>"


def caption(content: str) -> str:
    """For a menu or a button, where & would mark a shortcut."""
    return valid_text(content).replace("&", "&&")


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the focus, as Space does."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(title: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    made = _Button(caption(title))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.setDefault(role == "primary")
    made.clicked.connect(lambda: clicked())
    return made


def key_button(title: str, key: str, clicked: Callable[[], object], icon: QIcon) -> QPushButton:
    """A class's button, which shows its key and is checked when the class is the label."""
    made = button(title, clicked, "class")
    made.setIcon(icon)
    made.setCheckable(True)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setMinimumWidth(60)
    made.setToolTip(tooltip(title))
    made.setLayout(row(None, text(key, "muted"), 8))
    return made


def tool(action: QAction, *, with_text: bool = False) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setIconSize(QSize(17, 17))
    if with_text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def choice(names: Iterable[str], purpose: str) -> QComboBox:
    box = QComboBox()
    box.addItems(list(names))
    box.setMinimumWidth(64)  # it gives way before the window outgrows a small screen
    box.setToolTip(purpose)
    box.setAccessibleName(purpose)
    return box


def field(hint: str) -> QLineEdit:
    made = QLineEdit(placeholderText=hint)
    made.setAccessibleName(hint)
    return made


def slider(purpose: str, low: int, high: int, value: int) -> QSlider:
    made = QSlider(Qt.Orientation.Horizontal)
    made.setRange(low, high)
    made.setValue(value)
    made.setToolTip(purpose)
    made.setAccessibleName(purpose)
    return made


def cycle(box: QComboBox) -> str:
    """Go to the next choice, and give it."""
    box.setCurrentIndex((box.currentIndex() + 1) % max(1, box.count()))
    return box.currentText()


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin, spacing)


def form(rows: Iterable[tuple[str, QWidget | QLayout]]) -> QGridLayout:
    """Each title level with the middle of its field, which QFormLayout's are not."""
    grid = QGridLayout()
    grid.setSpacing(6)
    grid.setColumnStretch(1, 1)
    for line, (title, part) in enumerate(rows):
        grid.addWidget(text(title), line, 0)
        grid.addLayout(row(part), line, 1)
    return grid


def _box(
    direction: QBoxLayout.Direction, parts: Iterable[Part], margin: int, spacing: int
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def clear(layout: QLayout) -> None:
    while taken := layout.takeAt(0):
        if widget := taken.widget():
            widget.hide()
            widget.deleteLater()


class View(QWidget):
    """Passes the focus on to its `main` part. A focus proxy would hide earlier parts from Tab."""

    main: QWidget

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.main.setFocus()


class Card(QFrame):
    """A panel with rounded corners."""


def card(layout: QLayout) -> Card:
    made = Card()
    made.setLayout(layout)
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    content, area = QWidget(), QScrollArea(widgetResizable=True)
    content.setLayout(layout)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.verticalScrollBar().rangeChanged.connect(  # a stop for Tab only if it can scroll
        lambda _, most: area.setFocusPolicy(
            Qt.FocusPolicy.TabFocus if most else Qt.FocusPolicy.NoFocus
        )
    )
    return area


def sidebar(*cards: Part, lines: float = 20) -> QScrollArea:
    """As wide as so many lines of text are high."""
    area = scrolling(column(*cards))
    area.setFixedWidth(round(lines * area.fontMetrics().height()))
    return area


def splitter(upper: QWidget, lower: QWidget) -> QSplitter:
    """The lower part starts with a third of the height, and can be dragged shut."""
    made = QSplitter(Qt.Orientation.Vertical, handleWidth=8)
    made.addWidget(upper)
    made.addWidget(lower)
    made.setCollapsible(0, False)
    made.setSizes([690, 310])
    return made


class Elided(QLabel):
    """One line of plain text that gives up its middle rather than widen the window."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        shown = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideMiddle, area.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), shown)
