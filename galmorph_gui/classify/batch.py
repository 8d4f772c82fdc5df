"""The batch runner of both the window and the command line."""

from collections.abc import Generator, Iterable
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING

from galmorph_gui.classify.cluster import map_on_cluster
from galmorph_gui.classify.journal import Journal
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.pool import map_files
from galmorph_gui.classify.result import Result
from galmorph_gui.errors import ImageError
from galmorph_gui.images.edit import NO_EDITS, Edits
from galmorph_gui.images.files import file_state
from galmorph_gui.progress import Monitor

if TYPE_CHECKING:
    from galmorph_gui.classify.model import Model


def classify_files(
    paths: Iterable[str],
    manifest: Manifest,
    journal: Journal | None = None,
    *,
    workers: int | None = None,
    monitor: Monitor | None = None,
    keep_embeddings: bool = False,
    edits: Edits = NO_EDITS,
    scheduler: str | None = None,
) -> Generator[tuple[str, Result], None, None]:
    """Each path, in order, with its result. What the journal already holds is not done again.

    Embeddings go to the journal. With `keep_embeddings`, the results not recalled have them too.
    The journal holds only unedited results, so that it stays true when an edit is undone.
    """

    def recall(path: str) -> Result | None:
        result = journal.recall(path) if journal else None
        return None if result and result.object_key in edits else result

    task = _Classifier(manifest, edits)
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
            yield path, result if keep_embeddings else result.without_embedding()


class _Classifier:
    """Runs in a worker, and imports the heavy libraries only there."""

    def __init__(self, manifest: Manifest, edits: Edits) -> None:
        self.manifest, self._edits = manifest, edits

    @cached_property
    def model(self) -> "Model":
        from galmorph_gui.classify.model import Model

        return Model(self.manifest)

    def __call__(self, path: str) -> Result:
        from galmorph_gui.classify.analysis import classify_source
        from galmorph_gui.images.reader import read_edited
        from galmorph_gui.morphology.segmentation import segment

        state = file_state(path)
        image = read_edited(path, self._edits)
        return classify_source(self.model, image, segment(image), state)
