"""What people have said about one object."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from galmorph_gui.images.edit import Edit, Edits

UNSURE = "unsure"
LABEL, NOTE, TAG = "label", "note", "tag:"  # a mark's field; a tag's name follows the colon
EDIT = "edit"  # a saved Edit of the segmentation
TYPE = "type"  # the one field of a catalogue's row: early or late


class Mark(NamedTuple):
    """One person's word on one field of an object. An empty value takes it back."""

    object_key: str
    labeller: str
    field: str
    value: str
    time: str = ""  # UTC, ISO 8601; the project fills it in


@dataclass(frozen=True, slots=True)
class Annotation:
    """An object's marks, as the person `me` sees them."""

    label: str | None = None  # mine; or else the one that all the others gave
    labeller: str | None = None
    time: str | None = None
    in_conflict: bool = False  # people differ, and I have not labelled it since
    labels: dict[str, str] = field(default_factory=dict)  # by labeller
    notes: dict[str, str] = field(default_factory=dict)
    tags: tuple[str, ...] = ()
    galaxy_type: str | None = None  # mine, or else the latest
    edit: str = ""  # likewise

    @classmethod
    def of(cls, marks: Iterable[Mark], me: str) -> Annotation:
        """`marks` come oldest first."""
        standing = [mark for mark in marks if mark.value]
        labels = [mark for mark in standing if mark.field == LABEL]
        decided = [mark for mark in labels if mark.value != UNSURE]
        differ = len({mark.value for mark in decided}) > 1
        mine = [mark for mark in labels if mark.labeller == me]
        leading = next(iter(mine or ([] if differ else decided[::-1] or labels[::-1])), None)
        tags = {mark.field.removeprefix(TAG) for mark in standing if mark.field.startswith(TAG)}

        def mine_or_latest(field: str) -> str | None:
            said = {mark.labeller: mark.value for mark in standing if mark.field == field}
            return said.get(me) or next(reversed(said.values()), None)

        return cls(
            label=leading and leading.value,
            labeller=leading and leading.labeller,
            time=leading and leading.time,
            in_conflict=differ and labels[-1].labeller != me,
            labels={mark.labeller: mark.value for mark in labels},
            notes={mark.labeller: mark.value for mark in standing if mark.field == NOTE},
            tags=tuple(sorted(tags)),
            galaxy_type=mine_or_latest(TYPE),
            edit=mine_or_latest(EDIT) or "",
        )


def edits_in(annotations: Mapping[str, Annotation]) -> Edits:
    return {key: Edit.of(said.edit) for key, said in annotations.items() if said.edit}


def class_key(name: str) -> str:
    """The same for `Edge-on`, `edge on` and `EDGE_ON`, but not for `S0-` and `S0`."""
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", "-", name.strip()).casefold()


def split_tags(text: str) -> list[str]:
    return [tag.strip() for tag in re.split("[,;]", text) if tag.strip()]
