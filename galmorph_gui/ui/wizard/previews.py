"""Read a source of labelled galaxies, and say what it holds. All this runs off the GUI thread."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QImage

from galmorph_gui.classify.worker import attempt
from galmorph_gui.errors import GalMorphError
from galmorph_gui.photometry.sample import Cuts
from galmorph_gui.progress import Monitor
from galmorph_gui.review.catalogue_rows import Review
from galmorph_gui.training.settings import PAPER_COUNTS, Settings
from galmorph_gui.ui.qimages import to_image
from galmorph_gui.ui.wizard.page import Datasets

if TYPE_CHECKING:
    from galmorph_gui.training.datasets import Dataset
    from galmorph_gui.training.gz2 import Release
    from galmorph_gui.training.photometry.sample import Sample

_SAMPLES, _SAMPLE_SIDE, _CLASSES_SHOWN = 7, 76, 12


class Preview(NamedTuple):
    counts: dict[str, str]  # in words
    pictures: dict[str, list[QImage]]
    notes: list[str]
    problem: str
    datasets: Datasets | None = None
    sample: Sample | None = None


def of_own_images(path: Path, me: str, monitor: Monitor) -> Preview:
    from galmorph_gui.training.datasets import load_dataset

    dataset = load_dataset(path, me=me)
    return _of_images(lambda settings: [dataset], {}, monitor)


def of_release(
    paths: tuple[Path, ...], task: str, cuts: dict[str, float], monitor: Monitor
) -> Preview:
    release = _read_release(paths)
    passing = release.passing(cuts).sum()
    beside_paper = {
        name: f"; {passing[name]:,} pass (paper: {count:,})" for name, count in PAPER_COUNTS.items()
    }
    return _of_images(partial(release.datasets, task, cuts), beside_paper, monitor)


def of_catalogue(path: Path, monitor: Monitor) -> Preview:
    from galmorph_gui.photometry.catalogue import read_catalogue
    from galmorph_gui.training.photometry.sample import labelled_sample

    return _of_sample(labelled_sample(read_catalogue(path)))


def of_open_catalogue(review: Review | None, cuts: Cuts, monitor: Monitor) -> Preview:
    from galmorph_gui.training.photometry.sample import labelled_sample

    if review is None:
        return Preview({}, {}, [], "No catalogue is open: choose Photometry ▸ Open Catalogue.")
    catalogue = review.answers.catalogue
    return _of_sample(labelled_sample(catalogue, corrected=review.people_types(), cuts=cuts))


def _of_sample(sample: Sample) -> Preview:
    counts = {name: f"{count:,} galaxies" for name, count in sample.counts.items()}
    notes = [*sample.notes, f"Columns: {sample.catalogue.columns}."]
    return Preview(counts, {name: [] for name in counts}, notes, _problem([sample]), sample=sample)


def _problem(parts: Sequence[Dataset | Sample]) -> str:
    try:
        for part in parts:
            part.check()
    except GalMorphError as error:
        return str(error)
    return ""


@lru_cache(maxsize=1)  # so that the counts follow the cuts at once
def _read_release(paths: tuple[Path, ...]) -> Release:
    from galmorph_gui.training.gz2 import Release

    return Release.read(*paths)


def _of_images(make_datasets: Datasets, remarks: dict[str, str], monitor: Monitor) -> Preview:
    from galmorph_gui.morphology.thumbnail import make_thumbnail
    from galmorph_gui.training.datasets import read_address

    def draw(address: str) -> QImage:
        monitor.check()
        return to_image(make_thumbnail(read_address(address), 2 * _SAMPLE_SIDE))

    datasets = make_datasets(Settings())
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
    return Preview(counts, samples, list(notes), _problem(datasets), make_datasets)
