"""The open files, and what models, people and the catalogue say of each."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from galmorph_gui.classify.result import Result
from galmorph_gui.review.annotation import Annotation
from galmorph_gui.review.item import NO_ANNOTATION, Item


class Records(QObject):
    items_changed = Signal()  # their results or annotations
    results_changed = Signal()  # or the items themselves
    annotated = Signal()
    outdated = Signal()  # some results were dropped, since their edits changed

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.items: list[Item] = []
        self.annotations: dict[str, Annotation] = {}
        self._by_object: dict[str, tuple[Item, ...]] = {}
        self._photometric_types: dict[Item, str] = {}

    @property
    def current(self) -> Item | None:
        """The one that the inspector keeps up to date."""
        raise NotImplementedError

    def set_results(self, results: Iterable[tuple[Item, Result | None]]) -> None:
        for item, result in results:
            item.set_result(result)
            if result and result.object_key:
                self._identify(item, result.object_key)
        self.results_changed.emit()
        self.items_changed.emit()

    def set_keys(self, keys: dict[Item, str]) -> None:
        for item, key in keys.items():
            self._identify(item, key)
        self.items_changed.emit()

    def _identify(self, item: Item, key: str) -> None:
        if item.object_key != key:
            item.object_key, item.annotation = key, self.annotations.get(key, NO_ANNOTATION)
            self._by_object[key] = (*self._by_object.get(key, ()), item)

    def set_annotations(self, annotations: dict[str, Annotation], *, only: bool = False) -> None:
        """With `only`, these replace all the others."""
        changed = dict.fromkeys(self.annotations if only else (), NO_ANNOTATION) | annotations
        self.annotations.update(changed)
        is_outdated = False
        for key, annotation in changed.items():
            for item in self._by_object.get(key, ()):
                if item.object_key == key:
                    if (
                        item.result
                        and item.annotation.edit != annotation.edit
                        and item is not self.current
                    ):
                        item.set_result(None)
                        is_outdated = True
                    item.annotation = annotation
        self.items_changed.emit()
        if is_outdated:
            self.outdated.emit()
        self.annotated.emit()

    def set_photometric_types(self, types: dict[Item, str]) -> None:
        if types != self._photometric_types:
            for item, kind in (dict.fromkeys(self._photometric_types, "") | types).items():
                item.photometric_type = kind
            self._photometric_types = types
            self.items_changed.emit()
