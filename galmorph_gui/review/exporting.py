"""Labels and catalogues as tables, and images sorted into class folders."""

import filecmp
import re
import shutil
import tempfile
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.measurement import STATISTICS, measure_files
from galmorph_gui.classify.result import Result, result_columns, result_row
from galmorph_gui.errors import GalMorphError
from galmorph_gui.images.sections import Address
from galmorph_gui.progress import Monitor
from galmorph_gui.review.annotation import EDIT, LABEL, NOTE, TYPE, Annotation, edits_in
from galmorph_gui.review.identification import whereabouts
from galmorph_gui.review.item import Item
from galmorph_gui.review.project import Project
from galmorph_gui.safe_writing import replacing
from galmorph_gui.tables.columns import Columns, Row

if TYPE_CHECKING:  # the window opens before the measuring code is imported
    from galmorph_gui.morphology.shapes.psf import Psf

LABEL_COLUMNS: Columns = [
    (name, str) for name in ("path", "label", "note", "labeller", "tags", "time", "replaced_file")
]
_PERSON_COLUMNS = ("label", "person_label", "labeller", "labelled_at", "note", "tags")
_BEFORE_LABEL = 3  # path, ra and dec


def label_rows(project: Project) -> list[Row]:
    """One row for each image and each person who said something about it.

    If an image's only file has since been overwritten, the row names it as `replaced_file`.
    """
    rows: list[Row] = []
    said_of = (
        (key, [m for m in marks if m.field not in (TYPE, EDIT)]) for key, marks in project.marks()
    )
    marked = {key: marks for key, marks in said_of if marks}
    for key, place in whereabouts(project, marked).items():
        all_marks, paths = marked[key], place.holding or place.gone[-1:]
        replaced = None if paths else next(iter(place.replaced), None)
        for labeller in dict.fromkeys(mark.labeller for mark in all_marks if mark.value):
            marks = [mark for mark in all_marks if mark.labeller == labeller and mark.value]
            values = {mark.field: mark.value for mark in marks}
            own = Annotation.of(marks, labeller)
            said = values.get(LABEL), values.get(NOTE), labeller, ";".join(own.tags)
            rows += [(path, *said, own.time or marks[-1].time, replaced) for path in paths or [""]]
    return sorted(rows, key=lambda row: str(row[0]))


def catalogue_columns(manifest: Manifest) -> Columns:
    """Those of `classify`, but `label` is the final one and the model's is `model_label`."""
    columns = list(result_columns(manifest))
    person = [(name, str) for name in _PERSON_COLUMNS]
    return [*columns[:_BEFORE_LABEL], *person, ("model_label", str), *columns[_BEFORE_LABEL + 1 :]]


def catalogue_rows(items: Sequence[Item], manifest: Manifest, monitor: Monitor) -> Iterator[Row]:
    for done, item in enumerate(items, 1):
        monitor.report("Exporting", done, len(items))
        row = result_row(item.path, item.result or Result(error="Not classified yet."), manifest)
        said = item.annotation
        notes = [
            f"{who}: {note}" if len(said.notes) > 1 else note for who, note in said.notes.items()
        ]
        labeller = said.labeller or (next(iter(said.notes)) if len(said.notes) == 1 else None)
        person = said.label, labeller, said.time, " | ".join(notes), ";".join(said.tags)
        yield [*row[:_BEFORE_LABEL], item.final_label, *person, *row[_BEFORE_LABEL:]]


def with_ids(
    columns: Columns, rows: Iterable[Row], items: Sequence[Item]
) -> tuple[Columns, Iterable[Row]]:
    """With a last column `id`, if some items were cut out by name."""
    if not any(item.source_name for item in items):
        return columns, rows
    named = ([*row, item.source_name] for row, item in zip(rows, items, strict=True))
    return [*columns, ("id", str)], named


def measured_columns(manifest: Manifest) -> Columns:
    """A catalogue's, and then those of `measure`."""
    remarks = [(f"shape_{name}", str) for name in ("planes", "flags", "error")]
    return [*catalogue_columns(manifest), *((name, float) for name in STATISTICS), *remarks]


def measured_rows(
    items: Sequence[Item], manifest: Manifest, psf: Psf | None, monitor: Monitor
) -> Generator[Row]:
    rows = catalogue_rows(items, manifest, monitor)
    edits = edits_in({str(item.object_key): item.annotation for item in items})
    paths = (item.path for item in items)
    with closing(measure_files(paths, psf, monitor=monitor, edits=edits)) as measured:
        for row, (_, measurement) in zip(rows, measured, strict=True):
            yield [*row, *measurement.cells]


def copy_into_class_folders(items: Sequence[Item], folder: Path, monitor: Monitor) -> int:
    """Copy each file that has a final label, overwriting nothing. Gives their number."""
    from galmorph_gui.images.writer import write_part

    labelled = [(item, item.final_label) for item in items if item.final_label]
    for done, (item, label) in enumerate(labelled, 1):
        monitor.report("Copying", done, len(labelled))
        address = Address.of(item.path)
        source = Path(address.file)
        class_folder = folder / (re.sub(r'[<>:"/\\|?*\x00-\x1f]|^\.|[. ]$', "_", label)[:100])
        try:
            class_folder.mkdir(parents=True, exist_ok=True)
            if item.path == address.file:
                _copy(source, class_folder)
            else:
                with tempfile.TemporaryDirectory() as scratch:
                    _copy(write_part(item.path, Path(scratch)), class_folder)
        except OSError as error:
            raise GalMorphError(f"{source} cannot be copied: {error.strerror}.") from error
    return len(labelled)


def _copy(source: Path, folder: Path) -> None:
    for number in count(1):
        target = folder / (source.name if number == 1 else f"{number}_{source.name}")
        if not target.exists():
            with replacing(target) as partial:
                shutil.copyfile(source, partial)
            return
        if filecmp.cmp(source, target, shallow=False):
            return
