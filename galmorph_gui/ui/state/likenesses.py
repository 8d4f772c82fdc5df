"""Order the gallery by the model's embeddings."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from galmorph_gui.classify.journal import Journal
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.errors import GalMorphError
from galmorph_gui.review.item import Item
from galmorph_gui.review.likeness import Likeness
from galmorph_gui.review.query import MOST_SIMILAR, MOST_UNUSUAL
from galmorph_gui.ui.state.collection import Collection
from galmorph_gui.ui.state.lane import Lane
from galmorph_gui.ui.state.store import still_there


class Likenesses(QObject):
    def __init__(self, collection: Collection, parent: QObject) -> None:
        super().__init__(parent)
        self.lane, self._collection = Lane(self), collection
        self._source: tuple[list[Item], Path | None, Manifest] | None = None
        self._is_final = False
        self._index: Likeness | None = None  # it belongs to the lane

    def follow(self, project: Path | None, manifest: Manifest, *, is_final: bool) -> None:
        """Until a batch has finished, each question takes in what it has reached so far."""
        self._source, self._is_final = (self._collection.items, project, manifest), is_final
        source = self._source
        self.lane.submit(
            lambda: self._build(source if is_final and manifest.encoder else None), key="build"
        )

    def find_similar(self) -> None:
        if item := self._collection.current:
            self._order(MOST_SIMILAR, lambda index: index.most_like(item))

    def unusual_first(self) -> None:
        self._order(MOST_UNUSUAL, lambda index: index.most_unusual_first)

    def _order(self, title: str, ask: Callable[[Likeness], list[Item] | None]) -> None:
        source, is_final, collection = self._source, self._is_final, self._collection
        if source is None:
            return

        def work() -> list[Item]:
            if not source[2].encoder:
                raise GalMorphError(f"{source[2].name} cannot compare images: choose galmorph.")
            if not is_final:
                self._build(source)
            if not (self._index and (ranked := ask(self._index))):
                raise GalMorphError("This image has no label from the model yet to compare it by.")
            return ranked

        def show(ranked: list[Item]) -> None:
            if source[0] is collection.items:
                collection.set_query(order=title, ranked=ranked, descending=False)

        self.lane.submit(work, show, key="order")

    def _build(self, source: tuple[list[Item], Path | None, Manifest] | None) -> None:
        self._index = None
        if source and source[1]:
            with Journal(still_there(source[1]), source[2]) as journal:
                self._index = Likeness(
                    source[0], journal.embeddings(item.object_key for item in source[0])
                )
