"""The open images' moments, sorted by class."""

from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from galmorph_gui.arrays import Array
from galmorph_gui.progress import Monitor
from galmorph_gui.review.annotation import UNSURE
from galmorph_gui.review.item import Item
from galmorph_gui.ui.state.session import Session

if TYPE_CHECKING:
    from galmorph_gui.training.densities import Densities

LEAST_PER_CLASS = 5
# Each maps a label to its group, or to None to leave it out.
GROUPINGS: dict[str, Callable[[str], str | None]] = {
    "Every class": lambda label: label,
    "Spiral, elliptical, odd (Figure 7)": {n: n for n in ("spiral", "elliptical", "odd")}.get,
    "Galaxy or not (Figure 8)": lambda label: label if label == "non-galaxy" else "galaxy",
}


class Question(NamedTuple):
    order: int
    grouping: str
    people_only: bool
    by_counts: bool


class Tally(NamedTuple):
    densities: Densities | None  # None with fewer than two classes
    model_labelled: int
    left_out: list[str]  # classes that are too small


class Census(QObject):
    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.strengths: dict[Item, Array | None] = {}
        session.collection.opening.connect(self._forget)

    @property
    def unmeasured(self) -> int:
        return len(self._session.collection.items) - len(self.strengths)

    @property
    def is_complete(self) -> bool:
        return bool(self.strengths) and not self.unmeasured

    def measure(self) -> None:
        collection, errand = self._session.collection, self._session.errand
        items = collection.items

        def work(monitor: Monitor) -> list[Array | None]:
            from galmorph_gui.training.datasets import edited_address
            from galmorph_gui.training.densities import measure_strengths

            addresses = [edited_address(item.path, item.annotation.edit) for item in items]
            return measure_strengths(addresses, monitor)

        def done(strengths: list[Array | None]) -> None:
            if collection.items[:1] == items[:1]:  # no other files were opened meanwhile
                self.strengths = dict(zip(items, strengths, strict=True))
                self.changed.emit()

        if items and errand.is_free():
            errand.start("Measuring moments", work, done)

    def tally(self, question: Question) -> Tally:
        """Runs on a lane."""
        from galmorph_gui.training.densities import Densities

        group_of, members = GROUPINGS[question.grouping], defaultdict(list)
        for item, strengths in self.strengths.items():
            label = item.annotation.label if question.people_only else item.final_label
            if strengths is not None and label and label != UNSURE and (group := group_of(label)):
                members[group].append((strengths[question.order], not item.annotation.label))
        tables = {name: np.array(members[name]) for name in sorted(members)}
        usable = {n: t for n, t in tables.items() if len(np.unique(t[:, 0])) >= LEAST_PER_CLASS}
        values = {name: table[:, 0] for name, table in usable.items()}
        return Tally(
            Densities.of(values, by_counts=question.by_counts) if len(values) > 1 else None,
            int(sum(table[:, 1].sum() for table in usable.values())),
            [name for name in tables if name not in usable],
        )

    def _forget(self) -> None:
        self.strengths = {}
        self.changed.emit()
