"""The batch runner of both the window and the command line."""

from collections.abc import Generator, Iterable
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from galmorph_gui.classify.cluster import map_on_cluster
from galmorph_gui.classify.journal import Journal
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.pool import map_files
from galmorph_gui.classify.result import Result
from galmorph_gui.classify.worker import Steps
from galmorph_gui.errors import ImageError
from galmorph_gui.images.edit import NO_EDITS, Edits
from galmorph_gui.images.files import file_state
from galmorph_gui.progress import Monitor

if TYPE_CHECKING:
    from galmorph_gui.arrays import Array
    from galmorph_gui.classify.model import Model
    from galmorph_gui.images.sky_image import SkyImage
    from galmorph_gui.morphology.source import Source


def classify_files(
    paths: Iterable[str],
    manifest: Manifest,
    journal: Journal | None = None,
    *,
    workers: int | None = None,
    monitor: Monitor | None = None,
    edits: Edits = NO_EDITS,
    scheduler: str | None = None,
) -> Generator[tuple[str, Result]]:
    """Each path, in order, with its result. What the journal already holds is not done again.

    Embeddings go only to a journal that takes them.
    The journal holds only unedited results, so that it stays true when an edit is undone.
    """

    def recall(path: str) -> Result | None:
        result = journal.recall(path) if journal else None
        return None if result and result.object_key in edits else result

    task = _Classifier(manifest, edits, bool(journal and journal.takes_embeddings)).steps()
    if scheduler:
        outcomes = map_on_cluster(task, paths, scheduler=scheduler, known=recall)
    else:
        outcomes = map_files(task, paths, workers=workers, monitor=monitor, known=recall)
    with closing(outcomes):
        for path, outcome in outcomes:
            result = Result(error=str(outcome)) if isinstance(outcome, ImageError) else outcome
            # A recalled result has no file state, and an edited one is not the file's own.
            if journal and result.file_state and result.object_key not in edits:
                journal.add(path, result)
            yield path, result.without_embedding()


class _Work(NamedTuple):
    state: str  # of the file, before it was read
    image: SkyImage
    source: Source | None = None
    features: list[Array] | None = None


class _Classifier:
    """Runs in a worker, and imports the heavy libraries only there."""

    def __init__(self, manifest: Manifest, edits: Edits, gives_embeddings: bool) -> None:
        self.manifest, self._edits, self._gives_embeddings = manifest, edits, gives_embeddings

    @cached_property
    def model(self) -> Model:
        from galmorph_gui.classify.model import Model

        return Model(self.manifest)

    def steps(self) -> Steps:
        return Steps([self.read, self.segment, self.extract, self.classify])

    def read(self, path: str) -> _Work:
        from galmorph_gui.images.reader import read_edited

        return _Work(file_state(path), read_edited(path, self._edits))

    def segment(self, work: _Work) -> _Work:
        from galmorph_gui.morphology.segmentation import segment

        return work._replace(source=segment(work.image))

    def extract(self, work: _Work) -> _Work:
        return work._replace(features=self.model.features_of(work.image, work.source))

    def classify(self, work: _Work) -> Result:
        from galmorph_gui.classify.analysis import classify_source

        result = classify_source(self.model, work.image, work.source, work.state, work.features)
        # To receive an array, a command would first have to import numpy.
        return result if self._gives_embeddings else result.without_embedding()
