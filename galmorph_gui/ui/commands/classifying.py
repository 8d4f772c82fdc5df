"""The Classify menu's batch and models."""

from PySide6.QtWidgets import QWidget

from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.dialogs.models import ModelsDialog
from galmorph_gui.ui.state.session import Session


def connect_classifying(session: Session, actions: Actions, window: QWidget) -> None:
    actions.on("classify", session.classify)
    actions.on("ask_others", lambda: session.classify(ask_others=True))
    actions.on("pause", session.batch.toggle_pause)
    actions.on("cancel", session.cancel)
    actions.on("models", lambda: ModelsDialog(session, window).open())
