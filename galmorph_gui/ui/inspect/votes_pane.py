"""What Galaxy Zoo's volunteers would probably answer to the questions that apply."""

from galmorph_gui.classify.votes import NO_VOTES, Votes
from galmorph_gui.ui import widgets
from galmorph_gui.ui.bars import percent
from galmorph_gui.ui.facts import Facts
from galmorph_gui.ui.state.session import Session

_LINES = 8  # as many as a spiral's questions need
_ODD_FEATURE, _WORTH_A_MENTION = "odd feature", 0.15  # of all volunteers
_ABOUT = "The likeliest answer to each Galaxy Zoo question that applies, and its predicted share."


class VotesPane(widgets.Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.facts = session, Facts()
        self.setToolTip(widgets.tooltip(_ABOUT))
        heading = widgets.text("Details", "heading")
        self.setLayout(widgets.column(heading, self.facts, None, margin=10, spacing=4))
        self.hide()
        session.inspector.inspected.connect(self._show)
        session.collection.query_changed.connect(self._show)

    def _show(self) -> None:
        inspection, query = self._session.inspector.inspection, self._session.collection.query
        votes = inspection.result.prediction.votes if inspection and not query.blind else NO_VOTES
        self.facts.set_facts(in_words(votes))
        self.setVisible(bool(self.facts.facts))


def in_words(votes: Votes) -> dict[str, str]:
    """Lines that the questions leave free go to the likeliest of their other answers."""
    asked, facts, mention = votes.shares(), {}, {}
    if _ODD_FEATURE not in asked and (features := votes.of_everyone(_ODD_FEATURE)):
        feature = max(features, key=features.__getitem__)
        if features[feature] >= _WORTH_A_MENTION:
            mention["A minority would see"] = f"{feature}  {percent(features[feature])}"
    answers = [
        (place > 0, -share, question, answer)
        for question, shares in asked.items()
        for place, (answer, share) in enumerate(sorted(shares.items(), key=lambda each: -each[1]))
    ]
    shown = sorted(answers)[: max(len(asked), _LINES - len(mention))]
    for question in asked:
        lines = (f"{answer}  {percent(-share)}" for _, share, to, answer in shown if to == question)
        facts[question.capitalize()] = "\n".join(lines)
    return facts | mention
