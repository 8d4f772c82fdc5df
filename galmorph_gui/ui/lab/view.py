"""How the Lab view's parts are laid out and joined."""

from PySide6.QtWidgets import QWidget

from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.state.session import Session


class LabView(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
