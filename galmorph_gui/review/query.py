"""Which items to show and in what order, and the counts that go with them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from galmorph_gui.classify.prediction import UNCERTAIN_BELOW
from galmorph_gui.review.agreement import Agreement
from galmorph_gui.review.item import Item

REVIEW_QUEUE = "Review queue"
MOST_SIMILAR, MOST_UNUSUAL = "Most similar first", "Most unusual first"
PHOTOMETRY_DISAGREES = "Image and photometry disagree"

STATES: dict[str, Callable[[Item], object]] = {
    "Not labelled": lambda item: not item.annotation.labels,
    "Labelled": lambda item: item.annotation.labels,
    "Person and model disagree": lambda item: item.is_corrected,
    "Models disagree": lambda item: item.models_disagree,
    PHOTOMETRY_DISAGREES: lambda item: item.photometry_disagrees,
    "People disagree": lambda item: item.annotation.in_conflict,
    "Flagged": lambda item: item.flags,
    "Could not be read": lambda item: item.error,
}


def review_rank(item: Item) -> float:
    """Conflicts between people, then the least certain, then where two models disagree."""
    confidence = 1.5 if item.confidence is None else item.confidence
    if item.annotation.in_conflict:
        group = 0
    elif item.annotation.labels or item.error:
        group = 4
    else:
        is_disputed = item.models_disagree or item.photometry_disagrees
        is_doubtful = confidence < UNCERTAIN_BELOW or "uncertain" in item.flags
        group = 1 if is_doubtful else 2 if is_disputed else 3
    return 2 * group + confidence  # floats sort far faster than pairs, and a sort holds the GIL


# An item for which the key is None goes last, whichever way the order runs.
ORDERS: dict[str, Callable[[Item], Any]] = {
    REVIEW_QUEUE: review_rank,
    "Name": lambda item: item.name.casefold(),
    "Your label": lambda item: item.annotation.label,
    "Model’s label": lambda item: item.model_label,
    "Confidence": lambda item: item.confidence,
    "Flags": lambda item: item.error or ", ".join(item.flags) or None,
    "Tags": lambda item: ", ".join(item.annotation.tags) or None,
    "Note": lambda item: " | ".join(item.annotation.notes.values()) or None,
    "RA": lambda item: item.result and item.result.ra,
    "Dec": lambda item: item.result and item.result.dec,
}


def models_disagree(
    label: str | None, classes: Sequence[str], other_label: str | None, other_classes: Sequence[str]
) -> bool:
    """Only answers that both models could have given count."""
    return label != other_label and label in other_classes and other_label in classes


@dataclass(frozen=True)
class Summary:
    total: int = 0
    labelled: int = 0
    class_counts: Counter[str | None] = field(default_factory=Counter)
    person_and_model: Agreement = field(default_factory=lambda: Agreement.of([]))


@dataclass(frozen=True)
class Query:
    text: str = ""  # in the name, a tag or a note
    label: str | None = None  # the final label; in blind mode, the person's
    state: str | None = None  # from STATES
    flag: str | None = None
    vote: tuple[str, str] | None = None  # a question, and the answer that the model expects
    confidence: tuple[float, float] = (0, 1)
    order: str | None = None  # from ORDERS; otherwise as opened
    ranked: Sequence[Item] | None = None  # the items in order, if that is not from ORDERS
    descending: bool = False
    blind: bool = False

    def select(self, items: Sequence[Item]) -> list[Item]:
        chosen = list(items)
        if self.ranked is not None:
            is_complete = len(self.ranked) == len(items)  # or else sources were added since
            chosen = list(self.ranked if is_complete else dict.fromkeys([*self.ranked, *items]))
        for test in self._tests():
            chosen = list(filter(test, chosen))
        if self.order not in ORDERS:
            return chosen
        keyed = [(ORDERS[self.order](item), item) for item in chosen]
        known = [pair for pair in keyed if pair[0] is not None]
        known.sort(key=lambda pair: pair[0], reverse=self.descending)
        return [item for _, item in known] + [item for key, item in keyed if key is None]

    def summarise(self, items: Sequence[Item]) -> Summary:
        labelled = [item for item in items if item.annotation.labels]
        pairs = ((item.annotation.label, item.model_label) for item in labelled)
        counts = Counter(self.label_of(item) for item in items)
        return Summary(len(items), len(labelled), counts, Agreement.of(pairs))

    def label_of(self, item: Item) -> str | None:
        return item.annotation.label if self.blind else item.final_label

    def _tests(self) -> list[Callable[[Item], object]]:
        low, high = self.confidence
        text = self.text.strip().casefold()

        def mentions(item: Item) -> bool:
            said = item.annotation
            return text in "\n".join([item.name, *said.tags, *said.notes.values()]).casefold()

        tests: list[tuple[object, Callable[[Item], object]]] = [
            (self.label, lambda item: self.label_of(item) == self.label),
            (self.state, lambda item: STATES[str(self.state)](item)),
            (self.flag, lambda item: self.flag in item.flags),
            (self.vote, lambda item: self.vote and item.answer(self.vote[0]) == self.vote[1]),
            ((low, high) != (0, 1), lambda item: low <= (item.confidence or -1) <= high),
            (text, mentions),
        ]
        return [test for is_set, test in tests if is_set]
