"""Keep the heat map of what decided the label in step with the image and the model."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from galmorph_gui.ui.inspect.canvas import Canvas
from galmorph_gui.ui.state.session import Session


class EvidenceLayer(QObject):
    def __init__(self, session: Session, switch: QAction, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._session, self._switch, self._canvas = session, switch, canvas
        for signal in (
            switch.toggled,
            session.inspector.inspected,
            session.collection.query_changed,
        ):
            signal.connect(self._show)

    def _show(self) -> None:
        session = self._session
        can = bool(session.manifest and session.manifest.has_evidence)
        self._switch.setEnabled(can and not session.collection.query.blind)
        self._canvas.draw_evidence(None)
        session.inspector.opinion_lane.drop("evidence")
        if self._switch.isChecked() and self._switch.isEnabled():
            session.inspector.find_evidence(self._canvas.draw_evidence)
