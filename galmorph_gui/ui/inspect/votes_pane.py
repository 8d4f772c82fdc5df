"""What Galaxy Zoo's volunteers would probably answer to the questions that apply."""

from galmorph_gui.ui import widgets
from galmorph_gui.ui.bars import percent
from galmorph_gui.ui.state.session import Session

_USUAL_LINES = 9  # kept for it, so that the panes below stay where they are
_ABOUT = "The likeliest answer to each Galaxy Zoo question that applies, and its predicted share."


class VotesPane(widgets.Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.facts = session, widgets.Facts()
        self.setToolTip(widgets.tooltip(_ABOUT))
        self.setLayout(
            widgets.column(widgets.text("Details", "heading"), self.facts, margin=12, spacing=4)
        )
        self.hide()
        session.inspector.inspected.connect(self._show)
        session.collection.query_changed.connect(self._show)

    def _show(self) -> None:
        inspection, facts = self._session.inspector.inspection, {}
        if inspection and not self._session.collection.query.blind:
            for question, shares in inspection.result.prediction.votes.shares().items():
                answer = max(shares, key=shares.__getitem__)
                facts[question.capitalize()] = f"{answer}  {percent(shares[answer])}"
        self.facts.set_facts(facts, least_lines=_USUAL_LINES)
        manifest = self._session.manifest
        self.setVisible(
            bool(manifest and manifest.questions) and not self._session.collection.query.blind
        )
