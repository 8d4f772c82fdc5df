"""A model's answer, and the flags that may come with it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from galmorph_gui.classify.votes import NO_VOTES, Votes

if TYPE_CHECKING:  # a batch's parent process starts its workers before it imports numpy
    from galmorph_gui.arrays import Array

UNCERTAIN_BELOW = 0.7

FLAGS = {
    "blank": "The image is blank: all its pixels are the same or missing.",
    "no-source": "Nothing stands out from the noise.",
    "too-small": "The source is too small to judge.",
    "low-resolution": "The source spans few pixels, so arms and other details may be lost.",
    "at-edge": "The source runs off the edge of the image.",
    "incomplete": "Part of the source is missing from the image, and was filled in.",
    "uncertain": "The model is not sure, or people would disagree, so this one deserves a look.",
    "unfamiliar": "This looks like no galaxy or star that the model knows: do not trust a label.",
    "contaminated": "A bright star or a trail lies beside the source.",
    "unknown-bands": "The header does not name the three bands, so the model saw them in grey.",
    "missing-band": "A band of the cube is empty, so the model saw the others in grey.",
    "negative": "The picture is a negative, so it was analysed with light and dark swapped.",
    "false-colour": "The picture was made with a colour map, so it was analysed in grey.",
    "bayer": "This is a colour camera’s raw frame, so it is shown and analysed in grey.",
    "banded": "Rows or columns of the sky lie at different levels, so they were evened first.",
    "vignetted": "The sky darkens towards the corners, so it was levelled first.",
    "first-plane": "The file is a cube or a stack, and only its first plane was used.",
}
OPINION_FLAGS = ("uncertain", "unfamiliar")  # they hint at the label, so blind mode hides them


@dataclass(frozen=True, slots=True)
class Prediction:
    """With nothing to classify there are no probabilities, and a flag says why."""

    probabilities: dict[str, float] = field(default_factory=dict)
    flags: tuple[str, ...] = ()
    details: dict[str, str] = field(default_factory=dict)
    votes_if_galaxy: Votes = NO_VOTES
    embedding: Array | None = field(default=None, compare=False, repr=False)  # float16

    @property
    def label(self) -> str | None:
        return max(self.probabilities, key=self.probabilities.__getitem__, default=None)

    @property
    def may_be_galaxy(self) -> bool:
        return self.label != "non-galaxy" and "unfamiliar" not in self.flags

    @property
    def votes(self) -> Votes:
        """Votes were learnt from galaxies alone, and say nothing about a star or an artifact."""
        return self.votes_if_galaxy if self.may_be_galaxy else NO_VOTES

    @property
    def confidence(self) -> float | None:
        return max(self.probabilities.values(), default=None)
