"""The batch runner of both the window and the command line."""

from collections.abc import Generator, Iterable
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING

from galmorph_gui.classify.journal import Journal
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.pool import map_files
from galmorph_gui.classify.result import Result, file_state
from galmorph_gui.errors import ImageError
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
) -> Generator[tuple[str, Result], None, None]:
    """Each path, in order, with its result. What the journal already holds is not done again.

    Embeddings go to the journal. With `keep_embeddings`, the results not recalled have them too.
    """
    recall = journal.recall if journal else None
    outcomes = map_files(
        _Classifier(manifest), paths, workers=workers, monitor=monitor, known=recall
    )
    with closing(outcomes):
        for path, outcome in outcomes:
            result = Result(error=str(outcome)) if isinstance(outcome, ImageError) else outcome
            if journal and result.file_state:  # a recalled result has none
                journal.add(path, result)
            yield path, result if keep_embeddings else result.without_embedding()


class _Classifier:
    """Runs in a worker, and imports the heavy libraries only there."""

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest

    @cached_property
    def model(self) -> "Model":
        from galmorph_gui.classify.model import Model

        return Model(self.manifest)

    def __call__(self, path: str) -> Result:
        from galmorph_gui.classify.analysis import classify_source
        from galmorph_gui.images.reader import read_image
        from galmorph_gui.morphology.segmentation import segment

        state = file_state(path)
        image = read_image(path)
        return classify_source(self.model, image, segment(image), state)
