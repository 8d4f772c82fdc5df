"""An exported model's answers for labelled files, got as a user would: from the file."""

from functools import cache, partial

import numpy as np
import pandas as pd

from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.model import Model, load_model
from galmorph_gui.classify.pool import map_files
from galmorph_gui.classify.prediction import Prediction
from galmorph_gui.images.reader import read_image
from galmorph_gui.morphology.segmentation import segment
from galmorph_gui.training.default_model.changes import Change, changed
from galmorph_gui.training.default_model.examples import CLASSES, FLAGS, VOTES
from galmorph_gui.training.default_model.renditions import random_for

PREDICTED_VOTES = [f"predicted {name}" for name in VOTES]


def answered(manifest: Manifest, files: pd.DataFrame, change: Change | None = None) -> pd.DataFrame:
    """The table with `answer`, `confidence`, `answered_shape`, and each class, flag and vote."""
    rows = []
    for _, prediction in map_files(partial(_predict, str(manifest.folder), change), files["path"]):
        if isinstance(prediction, Exception):
            raise prediction
        rows.append(
            {
                "answer": prediction.label,
                "confidence": prediction.confidence or 0,
                "answered_shape": prediction.details.get("shape"),
                **{name: prediction.probabilities.get(name, 0) for name in CLASSES},
                **{flag: flag in prediction.flags for flag in FLAGS},
                **dict(
                    zip(
                        PREDICTED_VOTES,
                        prediction.votes_if_galaxy.fractions or np.zeros(len(VOTES)),
                        strict=True,
                    )
                ),
            }
        )
    answers = pd.DataFrame(rows)
    known = files.drop(columns=answers.columns, errors="ignore")  # gz2/ has a column `odd` too
    return known.reset_index(drop=True).join(answers)


@cache
def _model(folder: str) -> Model:
    return load_model(folder)


def _predict(folder: str, change: Change | None, path: str) -> Prediction:
    image = read_image(path)
    if change and (source := segment(image)):
        image = changed(image.pixels, source.radius, random_for(path), change)
    return _model(folder).classify(image)
