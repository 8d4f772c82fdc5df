"""A classified catalogue as the window shows it: which rows, in what order, with what labels."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.photometry.diagram import Boundaries
from galmorph_gui.photometry.types import EARLY, LATE, LATE_SPIRAL, SPIRAL, early_or_late
from galmorph_gui.review.item import Item
from galmorph_gui.review.query import PHOTOMETRY_DISAGREES

if TYPE_CHECKING:
    from galmorph_gui.classify.photometric import Answers


@dataclass(frozen=True, eq=False)
class Review:
    """Each array has an entry for every row. Build it, and call `prepared`, off the GUI thread."""

    answers: Answers
    is_kept: Array  # by the cuts
    dropped: dict[str, int]
    corrected: Array
    boundaries: Boundaries
    rows_of: dict[Item, int] = field(default_factory=dict)  # the open images that it has

    @cached_property
    def predicted(self) -> Array:
        return self.answers.types

    @cached_property
    def diagram_types(self) -> Array:
        return self.boundaries.classify(self.answers.catalogue.quantities)

    @cached_property
    def earliness(self) -> Array:
        """p_early, but 0 or 1 where a person has spoken."""
        spoken = [self.corrected == EARLY, self.corrected == LATE]
        return np.select(spoken, [1, 0], self.answers.p_early)

    @cached_property
    def images(self) -> dict[int, Item]:
        return {row: item for item, row in self.rows_of.items()}

    @cached_property
    def counts(self) -> dict[str, int]:
        earliness = self.earliness[self.is_kept]
        return {EARLY: int((earliness > 0.5).sum()), LATE: int((earliness <= 0.5).sum())}

    @cached_property
    def diagram_counts(self) -> dict[str, int]:
        kinds = self.diagram_types[self.is_kept]
        return {name: int((kinds == name).sum()) for name in (EARLY, SPIRAL, LATE_SPIRAL)}

    def prepared(self) -> Review:
        for name in ("predicted", "images", "counts", "diagram_counts"):
            getattr(self, name)
        return self

    def people_types(self) -> Array:
        """The corrections, and otherwise what people's labels of the images imply."""
        types = self.corrected.copy()
        for row, item in self.images.items():
            types[row] = types[row] or early_or_late(item.annotation.label)
        return types

    def passing(self, name: str) -> Array:
        return np.flatnonzero(self.is_kept & FILTERS[name](self))

    def with_images(self, test: Callable[[Item], object]) -> Array:
        rows = [row for row, item in self.images.items() if test(item)]
        return np.isin(np.arange(len(self.is_kept)), rows)


ALL_ROWS = "All rows"
FILTERS: dict[str, Callable[[Review], Array]] = {
    ALL_ROWS: lambda review: review.is_kept,
    "Early": lambda review: review.earliness > 0.5,
    "Late": lambda review: review.earliness <= 0.5,
    "Uncertain": lambda review: review.answers.flags["uncertain"],
    "Outside the model’s range": lambda review: review.answers.flags["out-of-range"],
    "Not classified": lambda review: np.isnan(review.answers.p_early),
    "Labelled": lambda review: review.corrected != "",
    "With an open image": lambda review: review.with_images(lambda item: True),
    PHOTOMETRY_DISAGREES: lambda review: review.with_images(lambda item: item.photometry_disagrees),
}
