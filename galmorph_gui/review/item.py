"""One open file, with what the models and people say about it."""

import os
from dataclasses import dataclass

from galmorph_gui.classify.result import Result
from galmorph_gui.photometry.types import early_or_late
from galmorph_gui.review.annotation import UNSURE, Annotation

NO_ANNOTATION = Annotation()


@dataclass(slots=True, eq=False)
class Item:
    path: str
    object_key: str | None = None  # known once the file has been read
    result: Result | None = None  # from the chosen model
    annotation: Annotation = NO_ANNOTATION
    models_disagree: bool = False
    source_name: str = ""  # from the table of positions that it was cut out by
    photometric_type: str = ""  # of its row in the open catalogue
    # Copied from the result, since filters and sorts read them for every item.
    model_label: str | None = None
    confidence: float | None = None

    def set_result(self, result: Result | None) -> None:
        self.result = result
        self.model_label = result.prediction.label if result else None
        self.confidence = result.prediction.confidence if result else None

    @property
    def name(self) -> str:
        file = os.path.basename(self.path)
        return f"{self.source_name} in {file}" if self.source_name else file

    @property
    def error(self) -> str | None:
        return self.result.error if self.result else None

    @property
    def flags(self) -> tuple[str, ...]:
        return self.result.prediction.flags if self.result else ()

    def answer(self, question: str) -> str | None:
        return self.result.prediction.votes.answer(question) if self.result else None

    @property
    def final_label(self) -> str | None:
        """The person's label, or else the model's. A conflict between others is unsure."""
        said = self.annotation
        return said.label or (UNSURE if said.in_conflict else self.model_label)

    @property
    def photometry_disagrees(self) -> bool:
        """As for red spirals, blue ellipticals, and edge-on discs that dust has reddened."""
        return bool(self.photometric_type) and early_or_late(self.model_label) not in (
            "",
            self.photometric_type,
        )

    @property
    def is_corrected(self) -> bool:
        label = self.annotation.label
        return bool(label and self.model_label) and label not in (UNSURE, self.model_label)
