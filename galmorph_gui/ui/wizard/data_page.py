"""Choose the labelled images, and see how many there are of each class."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QGridLayout

from galmorph_gui.classify.pool import attempt
from galmorph_gui.errors import GalMorphError
from galmorph_gui.progress import Monitor
from galmorph_gui.training.settings import PAPER_COUNTS, Settings
from galmorph_gui.ui import widgets
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.state.thumbnails import to_image
from galmorph_gui.ui.wizard.gz2_form import Gz2Form
from galmorph_gui.ui.wizard.page import Page, PathField, Plan

if TYPE_CHECKING:
    from galmorph_gui.training.datasets import Dataset
    from galmorph_gui.training.gz2 import Release

FOLDERS, TABLE, PROJECT, GZ2 = SOURCES = (
    "A folder of class folders",
    "A table of files and labels",
    "This project’s labels",
    "The Galaxy Zoo 2 release",
)
_SAMPLES, _SAMPLE_SIDE, _CLASSES_SHOWN = 8, 52, 12

Datasets = Callable[[Settings], list["Dataset"]]


class _Preview(NamedTuple):
    datasets: Datasets
    counts: dict[str, str]  # in words
    samples: dict[str, list[QImage]]
    notes: list[str]
    problem: str


class DataPage(Page):
    title, heading = "Data", "Which images should it learn from?"

    def __init__(self, session: Session, plan: Plan) -> None:
        super().__init__(session, plan)
        self.source = widgets.choice(SOURCES, "Where the labelled images are")
        self.folder = PathField(
            "A folder with one folder of images per class", file=False, folder=True
        )
        self.table = PathField("A table with the columns file and label")
        self.gz2 = Gz2Form(session.training)
        self._forms = {FOLDERS: self.folder, TABLE: self.table, GZ2: self.gz2}
        self.counts: dict[str, str] = {}
        self.notes, self.problem = (
            widgets.text(role="muted", wrap=True),
            widgets.text(role="warning", wrap=True),
        )
        self._grid = QGridLayout()
        self._grid.setSpacing(3)
        scroller = widgets.scrolling(widgets.column(self.problem, self._grid, self.notes, None))
        self.setLayout(
            widgets.column(widgets.row(self.source, None), *self._forms.values(), scroller)
        )
        self.source.currentIndexChanged.connect(self.enter)
        # A change on this page would cancel the download.
        self.gz2.download_started.connect(lambda: self.setEnabled(False))
        session.training.changed.connect(self._unlock)
        for form in (self.folder, self.table, self.gz2):
            form.changed.connect(self.enter)

    def is_complete(self) -> bool:
        return self.plan.datasets is not None

    def enter(self) -> None:
        for name, form in self._forms.items():
            form.setVisible(name == self.source.currentText())
        self._show(None)
        if load := self._loader():
            self.session.training.start("Reading the labels", partial(_preview, load), self._show)
        else:
            self.session.training.cancel()

    def _unlock(self) -> None:
        if not self.session.training.is_running:
            self.setEnabled(True)

    def _loader(self) -> Callable[[], tuple[Datasets, dict[str, str]]] | None:
        source, store = self.source.currentText(), self.session.store
        if source == GZ2:
            paths = self.gz2.paths
            return partial(_load_release, paths, self.gz2.task, self.gz2.cuts) if paths else None
        path = {FOLDERS: self.folder.path, TABLE: self.table.path, PROJECT: store.path}[source]
        return partial(_load_own, path, store.me) if path else None

    def _show(self, preview: _Preview | None) -> None:
        widgets.clear(self._grid)
        self.plan.datasets = preview.datasets if preview and not preview.problem else None
        self.counts = preview.counts if preview else {}
        self.notes.setText(" ".join(preview.notes) if preview and not preview.problem else "")
        self.problem.setText(preview.problem if preview else "")
        self.problem.setVisible(bool(self.problem.text()))
        for row, (name, images) in enumerate(preview.samples.items() if preview else ()):
            self._grid.addWidget(widgets.text(f"{name}\n{self.counts[name]}"), row, 0)
            self._grid.setColumnStretch(0, 1)
            for column, image in enumerate(images, 1):
                pixmap, holder = QPixmap.fromImage(image), widgets.text()
                pixmap.setDevicePixelRatio(2)
                holder.setPixmap(pixmap)
                self._grid.addWidget(holder, row, column, Qt.AlignmentFlag.AlignRight)
        self.changed.emit()


def _load_own(path: Path, me: str) -> tuple[Datasets, dict[str, str]]:
    from galmorph_gui.training.datasets import load_dataset

    dataset = load_dataset(path, me=me)
    return lambda settings: [dataset], {}


def _load_release(
    paths: tuple[Path, ...], task: str, cuts: dict[str, float]
) -> tuple[Datasets, dict[str, str]]:
    release = _read_release(paths)
    passing = release.passing(cuts).sum()
    beside_paper = {
        name: f"; {passing[name]:,} pass (paper: {count:,})" for name, count in PAPER_COUNTS.items()
    }
    return partial(release.datasets, task, cuts), beside_paper


@lru_cache(maxsize=1)  # so that the counts follow the cuts at once
def _read_release(paths: tuple[Path, ...]) -> "Release":
    from galmorph_gui.training.gz2 import Release

    return Release.read(*paths)


def _preview(load: Callable[[], tuple[Datasets, dict[str, str]]], monitor: Monitor) -> _Preview:
    from galmorph_gui.morphology.thumbnail import make_thumbnail
    from galmorph_gui.training.datasets import read_address

    def draw(address: str) -> QImage:
        monitor.check()
        return to_image(make_thumbnail(read_address(address), 2 * _SAMPLE_SIDE))

    make_datasets, remarks = load()
    datasets, problem = make_datasets(Settings()), ""
    try:
        for dataset in datasets:
            dataset.check()
    except GalMorphError as error:
        problem = str(error)
    examples = [example for dataset in datasets[::-1] for example in dataset.examples]
    sizes = Counter(example.label for example in examples)
    samples = {}
    for name in sorted(sizes)[:_CLASSES_SHOWN]:
        addresses = [example.address for example in examples if example.label == name]
        drawn = (attempt(draw, address) for address in addresses[:_SAMPLES])
        samples[name] = [image for image in drawn if isinstance(image, QImage)]
    monitor.check()
    counts = {name: f"{size:,} images{remarks.get(name, '')}" for name, size in sizes.items()}
    notes = dict.fromkeys(note for dataset in datasets for note in dataset.notes)
    return _Preview(make_datasets, counts, samples, list(notes), problem)
