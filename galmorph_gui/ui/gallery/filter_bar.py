"""The controls that set the gallery's query."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from galmorph_gui.classify.prediction import FLAGS, OPINION_FLAGS, UNCERTAIN_BELOW
from galmorph_gui.review.query import (
    MOST_SIMILAR,
    MOST_UNUSUAL,
    ORDERS,
    PHOTOMETRY_DISAGREES,
    REVIEW_QUEUE,
    STATES,
    Query,
)
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.theme import icon

_CONFIDENCES: dict[str, tuple[float, float]] = {"Any confidence": (0, 1)}
_CONFIDENCES |= {f"Under {top:.0%}": (0, top) for top in (0.5, UNCERTAIN_BELOW, 0.8, 0.9, 0.95)}
_CONFIDENCES |= {f"Over {bottom:.0%}": (bottom, 1) for bottom in (0.8, 0.9, 0.95, 0.99)}
_GIVES_THE_MODEL_AWAY = {
    "Person and model disagree",
    PHOTOMETRY_DISAGREES,
    "Model’s label",
    "Confidence",
    "Flags",
    *OPINION_FLAGS,
}


class FilterBar(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._collection = session, (collection := session.collection)
        self.search = widgets.field("Name, tag or note")
        self.search.setClearButtonEnabled(True)
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textEdited.connect(lambda text: collection.set_query(text=text))
        self.search.returnPressed.connect(self.search.clearFocus)
        self.boxes = {
            name: widgets.choice([], purpose)
            for name, purpose in {
                "label": "Filter by class",
                "state": "Filter by state",
                "flag": "Filter by flag",
                "vote": "Filter by detail",
                "confidence": "Filter by confidence",
                "order": "Order",
            }.items()
        }
        self._choices: dict[str, Mapping[str, Any]] = {}
        for name, box in self.boxes.items():
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.setMinimumContentsLength({"confidence": 10, "order": 9}.get(name, 6))
            box.view().setMinimumWidth(220)
            box.activated.connect(partial(self._choose, name))
        self.setLayout(line := widgets.row(self.search, *self.boxes.values(), spacing=6))
        line.setStretch(0, 1)  # the search gives way before the choices do
        actions.on("clear_filters", self._clear)
        collection.query_changed.connect(self._show)
        collection.summary_changed.connect(self._show)
        self._show()

    def _clear(self) -> None:
        self._collection.set_query(**vars(Query(blind=self._collection.query.blind)))

    def _choose(self, name: str, index: int) -> None:
        changes = {name: list(self._choices[name].values())[index]}
        if changes.get("order") == MOST_UNUSUAL:
            self._session.likenesses.unusual_first()
        elif changes.get("order") == MOST_SIMILAR:
            self._session.likenesses.find_similar()
        else:
            self._collection.set_query(
                **changes | ({"descending": False} if name == "order" else {})
            )

    def _show(self) -> None:
        query = self._collection.query

        def offered(default: str, names: Any) -> dict[str, str | None]:
            hidden = _GIVES_THE_MODEL_AWAY if query.blind else ()
            return {default: None} | {name: name for name in names if name not in hidden}

        questions = self._session.manifest.questions if self._session.manifest else {}
        votes = [(question, each) for question, answers in questions.items() for each in answers]
        votes += [query.vote] if query.vote else []
        labels = sorted(filter(None, {query.label, *self._collection.summary.class_counts}))
        choices: dict[str, Mapping[str, Any]] = {
            "label": offered("All classes", labels),
            "state": offered("Any state", STATES),
            "flag": offered("Any flag", FLAGS),
            "vote": {"Any detail": None} | {f"{q.capitalize()}: {a}": (q, a) for q, a in votes},
            "confidence": _CONFIDENCES,
            "order": offered("As opened", [REVIEW_QUEUE, MOST_SIMILAR, MOST_UNUSUAL, *ORDERS]),
        }
        for name, box in self.boxes.items():
            if choices[name] != self._choices.get(name):
                self._choices[name] = choices[name]
                box.clear()
                box.addItems(list(self._choices[name]))
            if not box.view().isVisible():
                box.setCurrentIndex(list(self._choices[name].values()).index(getattr(query, name)))
        self.boxes["confidence"].setEnabled(not query.blind)
        self.boxes["vote"].setEnabled(not query.blind and bool(votes))
        if self.search.text() != query.text:
            self.search.setText(query.text)
