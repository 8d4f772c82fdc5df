"""Counts per class, labelling progress, and the person against the model."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from galmorph_gui.review.agreement import Agreement
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.bars import Bars, count_bars
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.theme import NO_PEN, class_colour, theme


class ConfusionMatrix(QWidget):
    """The person's classes down the side, and the model's along the top as coloured dots."""

    def __init__(self) -> None:
        super().__init__()
        self.set_agreement(Agreement.of([]), [])

    def set_agreement(self, agreement: Agreement, classes: list[str]) -> None:
        self._counts, self._columns = agreement.counts, classes
        given = {person for person, _ in agreement.counts}
        self._rows = [name for name in classes if name in given] + sorted(given - set(classes))
        self._line = self.fontMetrics().height() + 4
        self.setFixedHeight((len(self._rows) + 1) * self._line if given else 0)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        left, align = self.width() * 0.36, Qt.AlignmentFlag
        width = (self.width() - left) / max(1, len(self._columns))
        largest = max(self._counts.values(), default=1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for row, person in enumerate([None, *self._rows]):
                title = QRectF(0, row * self._line, left - 4, self._line)
                painter.setPen(QColor(theme.colours.text if person else theme.colours.muted))
                painter.drawText(title, align.AlignVCenter, person or "you \\ model")
                for column, model in enumerate(self._columns):
                    cell = QRectF(left + column * width, title.top(), width - 2, self._line - 2)
                    painter.setPen(NO_PEN)
                    if person is None:
                        painter.setBrush(class_colour(model))
                        painter.drawEllipse(cell.center(), 5, 5)
                        continue
                    count = self._counts[person, model]
                    fill = QColor(
                        theme.colours.accent if person == model else theme.colours.warning
                    )
                    fill.setAlphaF(0.12 + 0.4 * count / largest)
                    painter.setBrush(fill if count else QColor(theme.colours.raised))
                    painter.drawRoundedRect(cell, 3, 3)
                    painter.setPen(QColor(theme.colours.text))
                    painter.drawText(cell, align.AlignCenter, str(count or ""))


class ReviewPane(widgets.Card):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self.counts, self.matrix = Bars(), ConfusionMatrix()
        self.progress = widgets.text(role="muted")
        self._progress_bar = QProgressBar(textVisible=False)
        self.agreement = widgets.text(role="muted", wrap=True)
        learn = widgets.button("Learn from my labels…", actions["learn"].trigger)
        queue = widgets.tool(actions["review_queue"], with_text=True)
        self.setLayout(
            widgets.column(
                *(widgets.text("Classes", "heading"), self.counts, 6),
                widgets.row(widgets.text("Review", "heading"), None, queue),
                *(self._progress_bar, self.progress, self.matrix, self.agreement, learn, None),
                margin=10,
                spacing=5,
            )
        )
        session.collection.summary_changed.connect(self._show)

    def _show(self) -> None:
        collection, manifest = self._session.collection, self._session.manifest
        summary, counts = collection.summary, collection.summary.class_counts
        known = [each.name for each in self._session.store.classes]
        names = known + sorted(name for name in counts if name and name not in known)
        self.counts.set_bars(count_bars({name: counts[name] for name in names}))
        self._progress_bar.setRange(0, max(1, summary.total))
        self._progress_bar.setValue(summary.labelled)
        self.progress.setText(f"{summary.labelled:,} of {summary.total:,} labelled")
        agreement = Agreement.of([]) if collection.query.blind else summary.person_and_model
        self.matrix.set_agreement(agreement, manifest.classes if manifest else [])
        hint = "" if collection.query.blind else "Label a few to compare yourself with the model."
        self.agreement.setText(str(agreement) if agreement.total else hint)
