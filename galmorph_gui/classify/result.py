"""The outcome of classifying one file, and its row in a table."""

import re
from dataclasses import dataclass, replace

from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.prediction import Prediction
from galmorph_gui.classify.votes import vote_columns
from galmorph_gui.tables.columns import Columns, Row

_NO_PREDICTION = Prediction()


@dataclass(frozen=True, slots=True)
class Result:
    prediction: Prediction = _NO_PREDICTION
    object_key: str | None = None  # names the pixels; see SkyImage.object_key
    ra: float | None = None
    dec: float | None = None
    error: str | None = None
    file_state: str = ""  # as it was before the file was read

    def without_embedding(self) -> Result:
        if self.prediction.embedding is None:
            return self
        return replace(self, prediction=replace(self.prediction, embedding=None))


def probability_column(class_name: str) -> str:
    return "p_" + re.sub(r"[-\s]", "_", class_name)


def result_columns(manifest: Manifest) -> Columns:
    return [
        ("path", str),
        ("ra", float),
        ("dec", float),
        ("label", str),
        ("confidence", float),
        *((probability_column(name), float) for name in manifest.classes),
        *((name, str) for name in manifest.details),
        *((name, float) for name in vote_columns(manifest.questions)),
        ("flags", str),
        ("model", str),
        ("error", str),
    ]


def result_row(path: str, result: Result, manifest: Manifest) -> Row:
    prediction = result.prediction
    return [
        path,
        result.ra,
        result.dec,
        prediction.label,
        prediction.confidence,
        *map(prediction.probabilities.get, manifest.classes),
        *map(prediction.details.get, manifest.details),
        *prediction.votes.cells(manifest.questions),
        ";".join(prediction.flags),
        manifest.identity,
        result.error,
    ]
