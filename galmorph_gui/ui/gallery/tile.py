"""Draw one thumbnail with its chips."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from galmorph_gui.classify.prediction import FLAGS, OPINION_FLAGS
from galmorph_gui.review.item import Item
from galmorph_gui.ui.bars import percent
from galmorph_gui.ui.theme import DARK, NO_PEN, SKY, class_colour

_CENTRE = Qt.AlignmentFlag.AlignCenter
_SHADE = QColor(6, 7, 10, 190)


def draw_tile(painter: QPainter, area: QRect, item: Item, pixmap: QPixmap, *, blind: bool) -> None:
    """The model's chip is dark, at the bottom; a person's is filled with colour, at the top."""
    if pixmap.isNull():
        painter.fillRect(area, QColor(SKY))
    else:
        painter.drawPixmap(area, pixmap)
    if item.error:
        painter.setPen(QColor(DARK.warning))
        painter.drawText(area, _CENTRE | Qt.TextFlag.TextWordWrap, "Cannot be read")
    elif item.model_label and not blind:
        figure = f" {percent(item.confidence or 0)}" if area.width() >= 120 else ""
        _chip(
            painter,
            area,
            item.model_label + figure,
            class_colour(item.model_label),
            _SHADE,
            top=False,
        )
    elif item.flags and not item.model_label:
        _chip(painter, area, item.flags[-1], QColor(DARK.muted), _SHADE, top=False)
    if item.annotation.in_conflict:
        _chip(painter, area, "conflict", QColor(SKY), QColor(DARK.warning), top=True)
    elif label := item.annotation.label:
        _chip(painter, area, f"✓ {label}", QColor(SKY), class_colour(label), top=True)


def draw_selection(painter: QPainter, area: QRect, *, is_current: bool, has_focus: bool) -> None:
    """Inside the tile, whose sky is dark in both themes."""
    width = 4 if is_current else 2
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(DARK.accent if has_focus else DARK.muted), width))
    painter.drawRoundedRect(QRectF(area).adjusted(1, 1, -1, -1), 3, 3)


def describe(item: Item, *, blind: bool) -> str:
    flags = [FLAGS[flag] for flag in item.flags if not (blind and flag in OPINION_FLAGS)]
    said = item.annotation
    lines = [item.name, item.error, *flags, *said.notes.values(), ", ".join(said.tags)]
    return "\n".join(filter(None, lines))


def _chip(
    painter: QPainter, area: QRect, words: str, ink: QColor, fill: QColor, *, top: bool
) -> None:
    metrics = painter.fontMetrics()
    words = metrics.elidedText(words, Qt.TextElideMode.ElideRight, area.width() - 16)
    width, height = metrics.horizontalAdvance(words) + 10, metrics.height() + 2
    chip = QRect(
        area.left() + 3, area.top() + 3 if top else area.bottom() - height - 2, width, height
    )
    painter.setPen(NO_PEN)
    painter.setBrush(fill)
    painter.drawRoundedRect(chip, 4, 4)
    painter.setPen(ink)
    painter.drawText(chip, _CENTRE, words)
