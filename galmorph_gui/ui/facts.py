"""Names on the left and their values on the right."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from galmorph_gui.ui.theme import theme


class Facts(QWidget):
    """A value's further lines are muted."""

    def __init__(self) -> None:
        super().__init__()
        self.facts: dict[str, str] = {}
        self._lines: list[tuple[str, str]] = []
        self.setFixedHeight(0)

    def set_facts(self, facts: dict[str, str]) -> None:
        if list(facts.items()) == list(self.facts.items()):
            return
        self.facts = facts
        self._lines = [
            ("" if number else name, line)
            for name, value in facts.items()
            for number, line in enumerate(value.split("\n"))
        ]
        self.setFixedHeight(len(self._lines) * (self.fontMetrics().height() + 3))
        self.setAccessibleDescription(", ".join(map(" ".join, facts.items())))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, align, colours = self.fontMetrics(), Qt.AlignmentFlag, theme.colours
        with QPainter(self) as painter:
            for number, (name, value) in enumerate(self._lines):
                line = QRect(0, number * (metrics.height() + 3), self.width(), metrics.height() + 3)
                value = metrics.elidedText(
                    value, Qt.TextElideMode.ElideMiddle, line.width() * 3 // 4
                )
                room = line.width() - metrics.horizontalAdvance(value) - 8
                name_shown = metrics.elidedText(name, Qt.TextElideMode.ElideRight, room)
                painter.setPen(QColor(colours.muted))
                painter.drawText(line, align.AlignVCenter, name_shown)
                painter.setPen(QColor(colours.text if name else colours.muted))
                painter.drawText(line, align.AlignVCenter | align.AlignRight, value)
