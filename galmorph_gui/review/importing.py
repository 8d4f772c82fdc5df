"""Bring a table of labels into a project."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from galmorph_gui.errors import GalMorphError, ImageError
from galmorph_gui.progress import Monitor
from galmorph_gui.review.agreement import Agreement
from galmorph_gui.review.annotation import LABEL, NOTE, TAG, UNSURE, Mark, class_key, split_tags
from galmorph_gui.review.identification import identify
from galmorph_gui.review.locating import LABEL_COLUMN, PATH_COLUMN, locate
from galmorph_gui.review.project import LabelClass, Project
from galmorph_gui.tables.reader import read_table

_REQUIRED = {"path": PATH_COLUMN, "label": LABEL_COLUMN}
_OPTIONAL = {"note": ("note", "notes"), "labeller": ("labeller", "labeler"), "tags": ("tags",)}


@dataclass
class ImportReport:
    imported: int = 0  # labels
    unchanged: int = 0
    problems: list[tuple[int, str]] = field(default_factory=list)  # by row; these were left out
    new_classes: list[str] = field(default_factory=list)
    agreements: dict[tuple[str, str], Agreement] = field(default_factory=dict)
    conflicts: int = 0
    paths: list[str] = field(default_factory=list)

    def lines(self) -> Iterator[str]:
        yield f"Imported {self.imported:,} labels; {self.unchanged:,} were there already."
        if self.new_classes:
            yield f"New classes: {', '.join(self.new_classes)}."
        for (one, other), agreement in self.agreements.items():
            yield f"{one} and {other}: {agreement}."
        if self.conflicts:
            yield f"Conflicts: {self.conflicts:,}. Both labels are kept, first in the review queue."
        yield from (f"Row {row}: {problem}" for row, problem in sorted(self.problems))


def read_labels(table: Path) -> pd.DataFrame:
    """Every column is there, if only empty."""
    rows = read_table(table, _REQUIRED, _OPTIONAL)
    return rows.reindex(columns=[*_REQUIRED, *_OPTIONAL], fill_value="")


def import_labels(
    project: Project,
    rows: pd.DataFrame,
    folder: Path,
    labeller: str,
    *,
    overwrite: bool = False,
    monitor: Monitor | None = None,
) -> ImportReport:
    """Import as one undoable step. `labeller` stands in where a row names nobody.

    Images are looked for from `folder`. What the same person said before is replaced only
    with `overwrite`.
    """
    report = ImportReport()
    located = list(_locate(project, rows, folder, report, monitor or Monitor()))
    with project.transaction():
        classes = project.classes
        spellings = {class_key(name): name for name in [UNSURE, *(each.name for each in classes)]}
        people = {name.casefold(): name for name in [*project.labellers(), project.me]}
        marks: dict[tuple[str, ...], Mark] = {}
        for row, key in located:
            who = row.labeller.strip() or labeller
            who = people.setdefault(who.casefold(), who)
            label = row.label.strip()
            label = label and spellings.setdefault(class_key(label), label)
            values = {LABEL: label, NOTE: row.note} | {TAG + t: "1" for t in split_tags(row.tags)}
            for name, value in values.items():
                mark = Mark(key, who, name, value)
                before = marks.get(mark[:3]) or project.current(mark)
                if not value.strip() or before.value == value:
                    report.unchanged += name == LABEL and bool(value)
                elif before.value and (mark[:3] in marks or not overwrite):
                    report.problems.append((row.Index, _conflict(row.path, before, mark)))
                else:
                    marks[mark[:3]] = mark
        labels = [mark for mark in marks.values() if mark.field == LABEL]
        report.imported = len(labels)
        names = dict.fromkeys(mark.value for mark in labels)
        report.new_classes = [name for name in names if name not in {UNSURE, *dict(classes)}]
        if report.new_classes:
            free = [key for key in "1234567890" if key not in {each.key for each in classes}]
            added = [LabelClass(name, free.pop(0) if free else "") for name in report.new_classes]
            project.classes = classes + added
        project.apply("Import labels", marks.values())
    _compare(project, labels, report)
    return report


def _conflict(path: str, before: Mark, mark: Mark) -> str:
    return (
        f"{path}: conflict: {mark.labeller} already gave the {mark.field} “{before.value}”, "
        f"which was kept in place of “{mark.value}”."
    )


def _locate(
    project: Project,
    rows: pd.DataFrame,
    folder: Path,
    report: ImportReport,
    monitor: Monitor,
) -> Iterator[tuple[Any, str]]:
    """Each row whose image can be found and read, with its object key."""
    found = locate(rows["path"].tolist(), folder, project.paths(), monitor)
    keys = identify(project, (path for paths in found for path in paths), monitor)
    for row, paths in zip(rows.itertuples(), found, strict=True):
        key = keys[paths[0]] if paths else ImageError("The file was not found.")
        if len({keys[path] for path in paths}) > 1:
            key = ImageError(f"The name is ambiguous: it fits {paths[0]} and {paths[1]}.")
        if isinstance(key, GalMorphError):
            report.problems.append((row.Index, f"{row.path}: {key}"))
        else:
            report.paths.append(paths[0])
            yield row, key


def _compare(project: Project, imported: list[Mark], report: ImportReport) -> None:
    annotations = project.annotations()
    newcomers = {mark.labeller for mark in imported}
    pairs = defaultdict(list)
    for annotation in annotations.values():
        for one in newcomers & annotation.labels.keys():
            for other, label in annotation.labels.items():
                if other not in newcomers or one < other:
                    pairs[one, other].append((annotation.labels[one], label))
    report.agreements = {people: Agreement.of(labels) for people, labels in sorted(pairs.items())}
    report.conflicts = sum(annotations[key].in_conflict for key in {m.object_key for m in imported})
