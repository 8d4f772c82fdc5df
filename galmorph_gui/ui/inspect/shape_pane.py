"""The shape statistics of the galaxy on screen."""

from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.state.session import Session


class ShapePane(widgets.Card):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
