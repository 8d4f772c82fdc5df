"""`model.json`: everything that inference needs to know about a model."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from galmorph_gui.classify.prediction import FLAGS
from galmorph_gui.classify.votes import Questions
from galmorph_gui.errors import ModelError

FORMAT_VERSION = 2
MANIFEST_FILE = "model.json"

Reads = Literal["images", "photometry"]


@dataclass(frozen=True)
class Stage:
    """One weights file, what it is shown, and what it answers."""

    classes: list[str]
    preprocessing: dict[str, Any]  # a `kind` from features.py, and its settings
    weights: str
    sha256: str
    refines: str | None = None  # the class of an earlier stage that this one divides up
    outputs: dict[str, list[str]] = field(default_factory=dict)  # further choices, such as shape
    second_look_below: float = 0  # a less confident answer is averaged over turned views
    # Format 2 added the rest. They stay out of the repr, so that older fingerprints still hold.
    questions: Questions = field(default_factory=dict, repr=False)  # of the output `votes`
    flags: dict[str, float] = field(default_factory=dict, repr=False)  # output -> its threshold
    encoder: str = field(default="", repr=False)  # the hash of what gives the output `embedding`

    @classmethod
    def of(
        cls, classes: list[str], preprocessing: dict[str, Any], weights: bytes, suffix: str
    ) -> Stage:
        """The file is named by its hash, so new weights never overwrite those still in use."""
        digest = sha256(weights)
        return cls(classes, preprocessing, f"weights-{digest[:8]}{suffix}", digest)

    def __post_init__(self) -> None:
        for names in (self.classes, *self.outputs.values(), *self.questions.values()):
            if len(set(names)) != len(names) or not all(isinstance(name, str) for name in names):
                raise ValueError("classes must be distinct names")
        if Path(self.weights).name != self.weights or not isinstance(self.sha256, str):
            raise ValueError("the weights must be a file in the model's folder, with its hash")
        if not all(flag in FLAGS and 0 <= least <= 1 for flag, least in self.flags.items()):
            raise ValueError("a flag is unknown, or its threshold is not a probability")

    @cached_property
    def widths(self) -> dict[str, int | None]:
        """The outputs that are used, `label` first, and how many values each has if that is set."""
        widths: dict[str, int | None] = {"label": len(self.classes)}
        widths |= {name: len(choices) for name, choices in self.outputs.items()}
        widths |= dict.fromkeys(self.flags, 1)
        if self.questions:
            widths["votes"] = sum(map(len, self.questions.values()))
        if self.encoder:
            widths["embedding"] = None
        return widths


@dataclass(frozen=True)
class Manifest:
    folder: Path
    name: str
    stages: list[Stage]
    description: str = ""
    class_notes: dict[str, str] = field(default_factory=dict)
    training_data: str = ""
    metrics: dict[str, Any] = field(default_factory=dict)
    credits: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        texts = [self.name, self.description, self.training_data, *self.credits]
        texts += self.class_notes.values()
        if not (all(isinstance(text, str) for text in texts) and isinstance(self.metrics, dict)):
            raise ValueError("a name, description, note or credit is not text")

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        file = folder / MANIFEST_FILE
        try:
            fields = json.loads(file.read_bytes())
            if fields.pop("format_version") > FORMAT_VERSION:
                raise ModelError(f"{file} comes from a newer GalMorph: upgrade to use it.")
            classes = fields.pop("classes")
            stages = [Stage(**stage) for stage in fields.pop("stages")]
            manifest = cls(folder.absolute(), stages=stages, **fields)
            if manifest.classes != classes or len(set(classes)) < max(2, len(classes)):
                raise ValueError("its classes are not those of its stages")
        except OSError as error:
            raise ModelError(f"{file} cannot be read: {error.strerror}.") from error
        except (ValueError, KeyError, TypeError, AttributeError, IndexError) as error:
            raise ModelError(f"{file} is not a valid model manifest: {error}.") from error
        return manifest

    def to_json(self) -> str:
        head = {"format_version": FORMAT_VERSION, "name": self.name, "classes": self.classes}
        fields = head | asdict(self)
        del fields["folder"]
        return json.dumps(fields, indent=2) + "\n"

    @cached_property
    def classes(self) -> list[str]:
        classes = list(self.stages[0].classes)
        if self.reads == "images":
            for stage in self.stages[1:]:
                position = classes.index(str(stage.refines))
                classes[position : position + 1] = stage.classes
        return classes

    @property
    def reads(self) -> Reads:
        """An image model's stages form a chain; a photometric model's are fallbacks, best first."""
        return "photometry" if self.stages[0].preprocessing["kind"] == "photometry" else "images"

    @cached_property
    def details(self) -> dict[str, list[str]]:
        """What the model chooses besides its label, and from what."""
        return {name: choices for stage in self.stages for name, choices in stage.outputs.items()}

    @cached_property
    def flags(self) -> dict[str, float]:
        """The flags that the weights raise, each from its threshold up."""
        return {flag: least for stage in self.stages for flag, least in stage.flags.items()}

    @cached_property
    def questions(self) -> Questions:
        """Those whose votes the model predicts."""
        return next((stage.questions for stage in self.stages[::-1] if stage.questions), {})

    @cached_property
    def encoder(self) -> str:
        """Empty if the model has no embedding. Models with the same encoder give the same ones."""
        return next((stage.encoder for stage in self.stages[::-1] if stage.encoder), "")

    @property
    def has_evidence(self) -> bool:
        """Whether the model can show which pixels decided a label."""
        return [stage.preprocessing["kind"] for stage in self.stages] == ["fisheye"]

    @cached_property
    def identity(self) -> str:
        """The name and the weights' hash, as in the `model` column."""
        hashes = [stage.sha256 for stage in self.stages]
        combined = hashes[0] if len(hashes) == 1 else sha256("".join(hashes).encode())
        return f"{self.name}@{combined[:12]}"

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the model's answers might."""
        additions = [part for part in (self.questions, self.flags, self.encoder) if part]
        return sha256("".join(map(repr, [self.stages, *additions])).encode())[:16]


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
