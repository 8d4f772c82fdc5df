"""A model's answer, and the flags that may come with it."""

from dataclasses import dataclass, field

UNCERTAIN_BELOW = 0.7

FLAGS = {
    "blank": "The image is blank: all its pixels are the same or missing.",
    "no-source": "Nothing stands out from the noise.",
    "too-small": "The source is too small to judge.",
    "low-resolution": "The source spans few pixels, so arms and other details may be lost.",
    "at-edge": "The source runs off the edge of the image.",
    "uncertain": "The model is not sure, so this one deserves a look.",
    "unknown-bands": "The header does not name the three bands, so the model saw them in grey.",
    "missing-band": "A band of the cube is empty, so the model saw the others in grey.",
    "first-plane": "The file is a cube, and only its first plane was used.",
}


@dataclass(frozen=True, slots=True)
class Prediction:
    """With nothing to classify there are no probabilities, and a flag says why."""

    probabilities: dict[str, float] = field(default_factory=dict)
    flags: tuple[str, ...] = ()
    details: dict[str, str] = field(default_factory=dict)

    @property
    def label(self) -> str | None:
        return max(self.probabilities, key=self.probabilities.__getitem__, default=None)

    @property
    def confidence(self) -> float | None:
        return max(self.probabilities.values(), default=None)
