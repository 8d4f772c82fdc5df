"""The status bar, and the banner that reports a fault without stopping the work."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QStatusBar, QToolButton, QWidget

from galmorph_gui.tables.columns import valid_text
from galmorph_gui.ui import widgets
from galmorph_gui.ui.state.activity import Activity, Pace
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.theme import icon


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.message = widgets.text(role="warning", wrap=True)
        layout = widgets.row(6, self.message, _button("close", "Dismiss", self.hide), margin=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.hide()

    def report(self, message: str) -> None:
        self.message.setText(valid_text(message))
        self.show()


class ActivityBar(QWidget):
    """Progress, rate and time left, with pause and cancel."""

    def __init__(self, activity: Activity) -> None:
        super().__init__()
        self._activity, self._pace = activity, Pace()
        self.words = widgets.text(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(110)
        self.pause = _button("pause", "Pause or resume", activity.toggle_pause)
        self.cancel = _button("close", "Cancel", activity.cancel)
        self.setLayout(widgets.row(self.words, self._bar, self.pause, self.cancel, spacing=5))
        self._ticker = QTimer(self, interval=250)
        self._ticker.timeout.connect(self._show)
        activity.changed.connect(self._show)
        self.hide()

    def _show(self) -> None:
        activity = self._activity
        stage, done, total = activity.progress
        self.setVisible(activity.is_running)
        self._ticker.start() if activity.is_running else self._ticker.stop()
        if activity.is_paused:
            self._pace, stage = Pace(), "Paused"
        self.words.setText(f"{stage}: {self._pace.describe(done, total)}" if total else f"{stage}…")
        self.pause.setIcon(icon("play" if activity.is_paused else "pause"))
        self._bar.setRange(0, max(1, total))
        self._bar.setValue(done)


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._collection = session.collection
        self.message, self.place = widgets.Elided("muted"), widgets.text(role="muted")
        self.message.setContentsMargins(8, 0, 0, 0)
        self.place.setContentsMargins(8, 0, 8, 0)
        self.batch = ActivityBar(session.batch)
        self.setFixedHeight(self.batch.sizeHint().height() + 4)
        self.addWidget(self.message, 1)
        for part in (
            ActivityBar(session.training),
            ActivityBar(session.errand),
            ActivityBar(session.catalogue),
            self.batch,
            self.place,
        ):
            self.addPermanentWidget(part)
        session.said.connect(self.say)
        session.collection.shown_changed.connect(self._show_place)
        session.collection.selection_changed.connect(self._show_place)

    def say(self, words: str) -> None:
        self.message.setText(valid_text(words))

    def _show_place(self) -> None:
        collection = self._collection
        shown, total = len(collection.shown), len(collection.items)
        words = f"Image {collection.position + 1:,} of {shown:,}" if total else ""
        self.place.setText(f"{words} ({total - shown:,} filtered out)" if shown < total else words)


def _button(icon_name: str, purpose: str, clicked: object) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(icon_name))
    made.setToolTip(purpose)
    made.clicked.connect(clicked)
    return made
