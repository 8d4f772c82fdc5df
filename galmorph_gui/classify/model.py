"""Inference: from an image and its source to a prediction."""

import os

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.classify.evidence import Evidence, find_evidence
from galmorph_gui.classify.features import FisheyeFeatures, features_from
from galmorph_gui.classify.library import DEFAULT_MODEL, find_model
from galmorph_gui.classify.manifest import Manifest, Stage
from galmorph_gui.classify.prediction import UNCERTAIN_BELOW, Prediction
from galmorph_gui.classify.votes import NO_VOTES, Votes
from galmorph_gui.classify.weights import Weights, plain_load_errors
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.segmentation import image_flags, segment
from galmorph_gui.morphology.source import Source

_TRUST_IF_UNFAMILIAR = 0.25  # the rest of the probability is spread evenly over the classes


def load_model(name_or_folder: str | os.PathLike[str] = DEFAULT_MODEL) -> Model:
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

    def features_of(self, image: SkyImage, source: Source | None) -> list[Array]:
        """What each stage is shown. Empty if there is nothing to judge."""
        if source is None or "too-small" in source.flags:
            return []
        return [loaded.features.extract(image, source) for loaded in self._stages]

    def predict(
        self, image: SkyImage, source: Source | None, features: list[Array] | None = None
    ) -> Prediction:
        """`features` spares extracting them again."""
        manifest, flags = self.manifest, image_flags(image, source)
        if not (features := features or self.features_of(image, source)):
            # Noise ends up here, but so does a small source that was pointed out.
            is_unfamiliar = "unfamiliar" in manifest.flags and not (
                "blank" in flags or image.edit.target
            )
            return Prediction(flags=(*flags, "unfamiliar") if is_unfamiliar else flags)
        shares, answers = self._ask_stages(features)
        flags += tuple(flag for flag, least in manifest.flags.items() if answers[flag][0] >= least)
        votes = NO_VOTES
        if "unfamiliar" in flags:
            shares = _TRUST_IF_UNFAMILIAR * shares + (1 - _TRUST_IF_UNFAMILIAR) / len(shares)
        elif manifest.questions:
            votes = Votes.of(manifest.questions, answers["votes"].tolist())
        if shares.max() < UNCERTAIN_BELOW and "uncertain" not in flags:
            flags += ("uncertain",)
        return Prediction(
            dict(zip(self.classes, shares.round(6).tolist(), strict=True)),
            flags,
            {name: choices[answers[name].argmax()] for name, choices in manifest.details.items()},
            votes,
            answers["embedding"].astype(np.float16) if manifest.encoder else None,
        )

    def evidence(self, image: SkyImage, source: Source | None) -> Evidence | None:
        """Where the label came from. None without a label, or if `manifest.has_evidence` is not."""
        loaded = self._stages[0]
        if not (
            self.manifest.has_evidence and source and (label := self.predict(image, source).label)
        ):
            return None
        assert isinstance(loaded.features, FisheyeFeatures)
        return find_evidence(
            lambda views: loaded.weights.run(views)[0],
            loaded.features,
            image,
            source,
            self.classes.index(label),
        )

    def _ask_stages(self, features: list[Array]) -> tuple[Array, dict[str, Array]]:
        """The probability of each class, and the stages' other outputs by name."""
        shares: dict[str | None, float] = {None: 1.0}
        answers: dict[str, Array] = {}
        for loaded, view in zip(self._stages, features, strict=True):
            answers |= loaded.answer(view)
            parts = shares.pop(loaded.stage.refines) * answers.pop("label")
            shares.update(zip(loaded.stage.classes, parts, strict=True))
        return np.array([shares[name] for name in self.classes]), answers


class _LoadedStage:
    def __init__(self, manifest: Manifest, stage: Stage) -> None:
        self.stage, self.weights = stage, Weights(manifest, stage)
        with plain_load_errors(manifest):
            self.features = features_from(stage.preprocessing)

    def answer(self, view: Array) -> dict[str, Array]:
        answers = self.weights.run(view[None])
        if view.ndim == 3 and answers[0].max() < self.stage.second_look_below:
            more = self.weights.run(np.rot90(view, axes=(1, 2))[None])
            answers = [np.concatenate(pair) for pair in zip(answers, more, strict=True)]
        # The embedding is of the first view alone, so that it depends on nothing but the encoder.
        return {
            name: views[0] if name == "embedding" else views.mean(axis=0, dtype=np.float64)
            for name, views in zip(self.stage.widths, answers, strict=True)
        }
