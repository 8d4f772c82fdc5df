"""The labelled rows of a catalogue that a model may learn from."""

import operator
import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from galmorph_gui.arrays import Array
from galmorph_gui.errors import TrainingError
from galmorph_gui.photometry.catalogue import Catalogue
from galmorph_gui.photometry.labels import LABEL_COLUMN, has_column, in_test_split, written_labels
from galmorph_gui.photometry.sample import Cuts
from galmorph_gui.photometry.types import EARLY, TYPES
from galmorph_gui.tables.cells import to_text
from galmorph_gui.training.datasets import left_out_notes

MIN_PER_TYPE = 10
_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}


@dataclass(frozen=True, eq=False)
class Sample:
    catalogue: Catalogue
    rows: Array
    labels: Array  # positions in TYPES
    notes: list[str]
    credits: list[str] = field(default_factory=list)

    @property
    def counts(self) -> dict[str, int]:
        return {name: int((self.labels == number).sum()) for number, name in enumerate(TYPES)}

    def values(self, name: str) -> Array:
        return np.asarray(self.catalogue.values(name)[self.rows])

    def features(self, names: list[str]) -> Array:
        return np.column_stack([self.values(name) for name in names])

    def check(self) -> None:
        if min(self.counts.values()) < MIN_PER_TYPE:
            counts = " and ".join(f"{count} {name}" for name, count in self.counts.items())
            problem = f"There are {counts} types, and training needs {MIN_PER_TYPE} of each."
            raise TrainingError(" ".join([problem, *self.notes]))

    def subset(self, condition: str) -> Array:
        """bool: the rows that meet a condition such as `expAB_r<0.3` or `sample=RFGC`."""
        parts = re.fullmatch(r"\s*(.+?)\s*(<=|>=|<|>|==?)\s*(.+?)\s*", condition)
        if parts is None:
            raise TrainingError(
                f"“{condition}” is not a condition such as expAB_r<0.3 or flat=yes."
            )
        name, sign, value = parts.groups()
        try:
            number = float(value.replace(",", ".").replace("−", "-"))
        except ValueError:
            if sign in _COMPARISONS:
                raise TrainingError(f"“{value}” in “{condition}” is not a number.") from None
            cells = pc.utf8_lower(pc.utf8_trim_whitespace(to_text(self.catalogue.column(name))))
            return np.asarray(pc.equal(cells, value.lower()))[self.rows]
        return np.asarray(_COMPARISONS.get(sign, operator.eq)(self.values(name), number))


def labelled_sample(
    catalogue: Catalogue,
    column: str | None = LABEL_COLUMN,
    corrected: Array | None = None,
    cuts: Cuts | None = None,
) -> Sample:
    """A person's corrections outrank the column, and may stand in for one that is not there."""
    labels, notes = np.full(len(catalogue), "", object), []
    if column and (corrected is None or has_column(catalogue, column)):
        labels, unknown = written_labels(catalogue, column)
        if unknown:
            notes.append(f"These labels are neither early nor late: “{'”, “'.join(unknown[:5])}”.")
    if corrected is not None:
        labels = np.where(corrected != "", corrected, labels)
    is_kept, dropped = (cuts or Cuts()).apply(catalogue)
    notes += [f"Dropped {count:,}: {reason}." for reason, count in dropped.items()]
    left_out = {}
    for reason, is_unfit in {
        "they have no type": labels == "",
        "their split is “test”": in_test_split(catalogue),
        "they are stars or lack a value": ~catalogue.is_usable,
    }.items():
        left_out[reason] = int((is_kept & is_unfit).sum())
        is_kept &= ~is_unfit
    rows = np.flatnonzero(is_kept)
    numbers = (labels[rows] != EARLY).astype(np.int64)

    # A galaxy that came twice would be tested on after it was learnt from.
    keys = catalogue.keys.take(rows).to_pylist()
    first = dict(
        zip(zip(keys[::-1], numbers[::-1], strict=True), range(len(rows))[::-1], strict=True)
    )
    types_given = Counter(key for key, _ in first)
    single = sorted(at for (key, _), at in first.items() if types_given[key] == 1)
    left_out["they repeat a galaxy, or give it two types"] = len(rows) - len(single)
    return Sample(catalogue, rows[single], numbers[single], notes + left_out_notes(left_out))
