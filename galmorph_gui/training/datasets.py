"""Labelled images to train on: from class folders, a table, or a project."""

import os
import zipfile
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, NamedTuple

from galmorph_gui.errors import TrainingError
from galmorph_gui.images.edit import Edit
from galmorph_gui.images.files import file_state, find_images
from galmorph_gui.images.reader import read_image, read_stream
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.progress import Monitor
from galmorph_gui.review.annotation import UNSURE, class_key
from galmorph_gui.review.identification import whereabouts
from galmorph_gui.review.locating import LABEL_COLUMN, PATH_COLUMN, locate
from galmorph_gui.review.project import DEFAULT_CLASSES, Project
from galmorph_gui.review.project_file import SUFFIX
from galmorph_gui.tables.reader import read_table
from galmorph_gui.unpacking import check_unpacked_size

MIN_PER_CLASS = 4
MAX_CLASSES = 50
IN_ZIP = "\0"  # parts a zip's path from a member's name in an image's address
_EDITED = "\0edited:"  # comes between an address and its saved edit


class Example(NamedTuple):
    address: str
    label: str
    identifier: str = ""

    @property
    def name(self) -> str:
        return os.path.basename(self.address.partition(_EDITED)[0].rpartition(IN_ZIP)[2])


@dataclass(frozen=True)
class Dataset:
    examples: list[Example]
    description: str
    task: str = "images"  # or Galaxy Zoo 2's `gate` or `type`
    notes: list[str] = field(default_factory=list)  # what was left out, and why
    credits: list[str] = field(default_factory=list)
    names_all_classes: bool = True  # as class folders do, and a list of corrections does not
    known_classes: list[str] = field(default_factory=list)  # these need no examples

    @property
    def counts(self) -> Counter[str]:
        return Counter(example.label for example in self.examples)

    @property
    def classes(self) -> list[str]:
        return sorted(self.counts)

    def check(self) -> None:
        counts, reasons = self.counts, "".join(f" {note}" for note in self.notes)
        if not counts or len({*counts, *self.known_classes}) < 2:
            found = f"only one class, “{self.classes[0]}”" if counts else "no usable labelled image"
            raise TrainingError(f"There is {found}: training needs two classes or more.{reasons}")
        if len(counts) > MAX_CLASSES:
            raise TrainingError(
                f"There are {len(counts):,} classes, over the limit of {MAX_CLASSES}."
            )
        new = {name: n for name, n in counts.items() if name not in self.known_classes}
        if few := [f"“{name}” has {n}" for name, n in new.items() if n < MIN_PER_CLASS]:
            raise TrainingError(
                f"Too few images: {', '.join(few)}, and each class needs at least {MIN_PER_CLASS}. "
                f"Add images, loosen the cuts or leave the class out.{reasons}"
            )


def read_address(address: str) -> SkyImage:
    place, _, edit = address.partition(_EDITED)
    archive, _, member = place.rpartition(IN_ZIP)
    image = read_stream(partial(_open_member, archive, member)) if archive else read_image(place)
    return image.with_edit(Edit.of(edit))


def edited_address(path: str, edit: str) -> str:
    return f"{path}{_EDITED}{edit}" if edit else path


def address_state(address: str) -> str:
    return file_state(address.partition(IN_ZIP)[0])


def _open_member(archive: str, member: str) -> IO[bytes]:
    check_unpacked_size(_open_zip(archive).getinfo(member).file_size)
    return _open_zip(archive).open(member)


@lru_cache(maxsize=1)
def _open_zip(path: str) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


def load_dataset(data: Path, label_column: str | None = None, me: str | None = None) -> Dataset:
    """A folder of class folders, a project, or a table."""
    if data.is_dir():
        return from_class_folders(data)
    if data.suffix == SUFFIX:
        return from_project(data, me)
    return from_table(data, label_column)


def from_class_folders(folder: Path) -> Dataset:
    try:
        classes = [
            each for each in sorted(folder.iterdir()) if each.is_dir() and each.name[0] != "."
        ]
    except OSError as error:
        raise TrainingError(f"{folder} cannot be read: {error.strerror}.") from error
    if not classes:
        raise TrainingError(f"{folder} has no class folders: make one folder of images per class.")
    examples = [
        Example(path, each.name) for each in classes for path in find_images([str(each.absolute())])
    ]
    dataset = _tidied(examples, f"the class folders in {folder.resolve().name}", {})
    return replace(dataset, names_all_classes=True)


def from_table(table: Path, label_column: str | None = None) -> Dataset:
    """Rows without a label are left out, and so are those whose `split` is `test`."""
    labels = (label_column,) if label_column else LABEL_COLUMN
    files = sorted(PATH_COLUMN, key=lambda name: name != "file")
    rows = read_table(table, {"file": files, "label": labels}, {"split": ("split",)})
    rows = rows[rows["label"].str.strip() != ""].reindex(
        columns=["file", "label", "split"], fill_value=""
    )
    is_test = rows["split"].str.strip().str.lower() == "test"
    found = locate(rows["file"][~is_test].tolist(), table.parent, (), Monitor())
    pairs = zip(found, rows["label"][~is_test], strict=True)
    examples = [Example(paths[0], label) for paths, label in pairs if len(paths) == 1]
    left_out = {
        "their split is “test”": int(is_test.sum()),
        "their file was not found": found.count([]),
        "their name fits several files": sum(len(paths) > 1 for paths in found),
    }
    return _tidied(examples, f"the table {table.name}", left_out)


def from_project(path: Path, me: str | None = None) -> Dataset:
    """People's labels only, and none on which they differ."""
    with closing(Project(path, me, create=False)) as project:
        said = project.annotations()
        labels = {
            key: each.label for key, each in said.items() if each.label and not each.in_conflict
        }
        places = whereabouts(project, labels)
    examples = [
        # The key finds a saved embedding, which an edit would make stale.
        Example(
            edited_address(paths[0], said[key].edit), labels[key], "" if said[key].edit else key
        )
        for key in labels
        if (paths := places[key].holding)
    ]
    left_out = {
        "their file has gone or changed": len(labels) - len(examples),
        "people disagree about them": sum(each.in_conflict for each in said.values()),
    }
    return _tidied(examples, f"the labels in {path.name}", left_out)


def left_out_notes(left_out: dict[str, int]) -> list[str]:
    return [f"Left out {count:,} because {reason}." for reason, count in left_out.items() if count]


def _tidied(examples: Sequence[Example], description: str, left_out: dict[str, int]) -> Dataset:
    """One spelling for each class, and nothing that is labelled unsure."""
    spellings = {name: name for name in ("galaxy", *dict(DEFAULT_CLASSES))}
    kept = [
        each._replace(label=spellings.setdefault(class_key(each.label), each.label.strip()))
        for each in examples
        if class_key(each.label) != UNSURE
    ]
    unsure = {"they are labelled unsure": len(examples) - len(kept)}
    notes = left_out_notes({**left_out, **unsure})
    return Dataset(kept, description, notes=notes, names_all_classes=False)
