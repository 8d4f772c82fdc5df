"""Inference: from an image and its source to a prediction."""

import os

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.classify.features import features_from
from galmorph_gui.classify.library import DEFAULT_MODEL, find_model
from galmorph_gui.classify.manifest import Manifest, Stage
from galmorph_gui.classify.prediction import UNCERTAIN_BELOW, Prediction
from galmorph_gui.classify.weights import Weights, plain_load_errors
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.segmentation import image_flags, segment
from galmorph_gui.morphology.source import Source


def load_model(name_or_folder: str | os.PathLike[str] = DEFAULT_MODEL) -> "Model":
    """A model from the library or from its folder, or else ModelError."""
    return Model(find_model(name_or_folder))


class Model:
    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.classes = manifest.classes
        self._stages = [_LoadedStage(manifest, stage) for stage in manifest.stages]
        self.device = self._stages[0].weights.device

    def classify(self, image: SkyImage) -> Prediction:
        """Segment the image and classify its central source."""
        return self.predict(image, segment(image))

    def predict(self, image: SkyImage, source: Source | None) -> Prediction:
        flags = image_flags(image, source)
        if source is None or "too-small" in flags:
            return Prediction(flags=flags)
        shares: dict[str | None, float] = {None: 1.0}
        details = {}
        for loaded in self._stages:
            stage = loaded.stage
            probabilities, *others = loaded.answer(image, source)
            share = shares.pop(stage.refines)
            shares.update(zip(stage.classes, (share * probabilities).tolist(), strict=True))
            for (name, choices), scores in zip(stage.outputs.items(), others, strict=True):
                details[name] = choices[scores.argmax()]
        if max(shares.values()) < UNCERTAIN_BELOW:
            flags += ("uncertain",)
        return Prediction({name: round(shares[name], 6) for name in self.classes}, flags, details)


class _LoadedStage:
    def __init__(self, manifest: Manifest, stage: Stage) -> None:
        self.stage, self.weights = stage, Weights(manifest, stage)
        with plain_load_errors(manifest):
            self.features = features_from(stage.preprocessing)

    def answer(self, image: SkyImage, source: Source) -> list[Array]:
        """The class probabilities, then the stage's other outputs."""
        view = self.features.extract(image, source)
        answers = self.weights.run(view[None])
        if answers[0].max() < self.stage.second_look_below:
            turned = view.swapaxes(1, 2)
            more = self.weights.run(np.stack([view[:, ::-1, ::-1], turned, turned[:, ::-1]]))
            answers = [np.concatenate(pair) for pair in zip(answers, more, strict=True)]
        return [answer.mean(axis=0, dtype=np.float64) for answer in answers]
