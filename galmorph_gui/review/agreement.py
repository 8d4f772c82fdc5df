"""How well two sets of labels agree."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from galmorph_gui.review.annotation import UNSURE


@dataclass(frozen=True)
class Agreement:
    counts: Counter[tuple[str, str]]  # the confusion matrix

    @classmethod
    def of(cls, pairs: Iterable[tuple[str | None, str | None]]) -> Agreement:
        """Pairs in which either side is missing or unsure do not count."""
        return cls(Counter((a, b) for a, b in pairs if a and b and UNSURE not in (a, b)))

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def agreed(self) -> int:
        return sum(count for (one, other), count in self.counts.items() if one == other)

    @property
    def kappa(self) -> float | None:
        """Cohen's κ. It is undefined when both sides only ever gave one and the same class."""
        first: Counter[str] = Counter()
        second: Counter[str] = Counter()
        for (one, other), count in self.counts.items():
            first[one] += count
            second[other] += count
        by_chance = sum(first[name] * second[name] for name in first)
        possible = self.total**2 - by_chance
        return (self.agreed * self.total - by_chance) / possible if possible else None

    def __str__(self) -> str:
        kappa = "undefined" if self.kappa is None else f"{self.kappa:.2f}"
        return f"{self.agreed:,} of {self.total:,} agree (Cohen’s κ = {kappa})"
