"""Inference: from an image and its source to a prediction."""

import os

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.classify.features import features_from
from galmorph_gui.classify.library import DEFAULT_MODEL, find_model, is_bundled
from galmorph_gui.classify.manifest import Manifest, Stage, sha256
from galmorph_gui.classify.prediction import UNCERTAIN_BELOW, Prediction
from galmorph_gui.classify.runtimes import JoblibRuntime, OnnxRuntime, Runtime
from galmorph_gui.errors import ModelError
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
        self.device = self._stages[0].runtime.device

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
        self.stage = stage
        self.file = manifest.folder / stage.weights
        is_pickle = self.file.suffix == ".joblib"
        if is_pickle and not is_bundled(manifest.folder):
            raise ModelError(f"{self.file} is a pickle, which could run code: only ONNX is loaded.")
        try:
            weights = self.file.read_bytes()
        except OSError as error:
            raise ModelError(f"{self.file} cannot be read: {error.strerror}.") from error
        if sha256(weights) != stage.sha256:
            raise ModelError(f"{self.file} is damaged: its hash is not the one in model.json.")
        try:
            self.features = features_from(stage.preprocessing)
            self.runtime: Runtime = JoblibRuntime(weights) if is_pickle else OnnxRuntime(weights)
        except Exception as error:  # onnxruntime's errors share no base class
            raise ModelError(f"The model in {manifest.folder} cannot be loaded: {error}") from error

    def answer(self, image: SkyImage, source: Source) -> list[Array]:
        """The class probabilities, then the stage's other outputs."""
        view = self.features.extract(image, source)
        answers = self._run(view[None])
        if answers[0].max() < self.stage.second_look_below:
            turned = view.swapaxes(1, 2)
            more = self._run(np.stack([view[:, ::-1, ::-1], turned, turned[:, ::-1]]))
            answers = [np.concatenate(pair) for pair in zip(answers, more, strict=True)]
        return [answer.mean(axis=0, dtype=np.float64) for answer in answers]

    def _run(self, batch: Array) -> list[Array]:
        choices = {"label": self.stage.classes, **self.stage.outputs}
        try:
            answers = self.runtime.run(batch, list(choices))
        except Exception as error:
            raise ModelError(f"{self.file} does not fit its model.json: {error}") from error
        for answer, names in zip(answers, choices.values(), strict=True):
            if answer.shape != (len(batch), len(names)):
                raise ModelError(f"{self.file} does not give the classes that model.json lists.")
        return answers
