"""A labelled bar for each class."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from galmorph_gui.classify.prediction import Prediction
from galmorph_gui.ui.theme import NO_PEN, class_colour, theme


class Bar(NamedTuple):
    name: str
    share: float
    figure: str


class Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bars: list[Bar] = []

    def set_bars(self, bars: list[Bar]) -> None:
        self.bars = bars
        self.setFixedHeight(len(bars) * (self.fontMetrics().height() + 5))
        self.setAccessibleDescription(", ".join(f"{bar.name} {bar.figure}" for bar in bars))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.bars:
            return
        metrics, line = self.fontMetrics(), self.height() / len(self.bars)
        widest = max(metrics.horizontalAdvance(bar.name) for bar in self.bars)
        left = min(widest, self.width() // 2) + 10
        right = max(
            metrics.horizontalAdvance(text) for text in ["100%", *(b.figure for b in self.bars)]
        )
        align = Qt.AlignmentFlag
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, bar in enumerate(self.bars):
                area = QRectF(0, number * line, self.width(), line)
                painter.setPen(QColor(theme.colours.text))
                name = metrics.elidedText(bar.name, Qt.TextElideMode.ElideRight, left - 8)
                painter.drawText(area, align.AlignVCenter, name)
                painter.setPen(QColor(theme.colours.muted))
                painter.drawText(area, align.AlignVCenter | align.AlignRight, bar.figure)
                track = QRectF(left, area.center().y() - 3.5, self.width() - left - right - 10, 7)
                painter.setPen(NO_PEN)
                for colour, share in (
                    (theme.colours.raised, 1),
                    (class_colour(bar.name), bar.share),
                ):
                    painter.setBrush(QColor(colour))
                    painter.drawRoundedRect(
                        track.adjusted(0, 0, (share - 1) * track.width(), 0), 3, 3
                    )


def count_bars(counts: Mapping[str, int]) -> list[Bar]:
    largest = max([1, *counts.values()])
    return [Bar(name, count / largest, f"{count:,}") for name, count in counts.items()]


def percent(share: float) -> str:
    """Never 100%: no model is that sure."""
    return f"{min(share, 0.99):.0%}"


def share_bars(classes: Iterable[str], shares: Mapping[str, float]) -> list[Bar]:
    """Empty ones while there are no shares, so that nothing jumps when they arrive."""
    return [Bar(name, shares[name], percent(shares[name])) for name in shares] or [
        Bar(name, 0, "") for name in classes
    ]


def in_brief(prediction: Prediction | None) -> str:
    if prediction is None or prediction.confidence is None:
        return ""
    return f"{prediction.label}  {percent(prediction.confidence)}"
