"""Close the window only once nothing would be lost by it, or the user agrees."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QDialog, QWidget

from galmorph_gui.ui import dialogs
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.label_pane import LabelPane
from galmorph_gui.ui.state.session import Session

_UNSAVED = "Your last labels or notes could not be saved. Quit without them?"


class Quitting(QObject):
    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        actions.on("quit", lambda: self._may_stop_work() and window.close())
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Close or not self._window.isVisible():
            return False
        # Only a close that comes from the window's own button has not been asked about yet.
        event.setAccepted((not event.spontaneous() or self._may_stop_work()) and self._save())
        if event.isAccepted():
            self._session.settings.setValue("geometry", self._window.saveGeometry())
            for dialog in self._window.findChildren(QDialog):
                dialog.hide()
            self._session.close()
        return True

    def _may_stop_work(self) -> bool:
        """A batch goes on at the next start, so only other work needs a question."""
        activities = self._session.training, self._session.errand
        busy = ", ".join(each.progress[0] for each in activities if each.is_running)
        question = f"This is not finished: {busy}. Stop it and quit?"
        return not busy or dialogs.confirm(self._window, "Quit", question)

    def _save(self) -> bool:
        """False if something is unsaved and the user would rather stay."""
        for pane in self._window.findChildren(LabelPane):
            pane.save_edits()
        return self._session.labelling.finish() or dialogs.confirm(self._window, "Quit", _UNSAVED)
