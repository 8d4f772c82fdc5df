"""Imports, exports and other one-off jobs on the open files."""

from collections.abc import Callable, Iterable
from contextlib import closing

from PySide6.QtCore import QObject

from galmorph_gui.errors import GalMorphError
from galmorph_gui.progress import Monitor
from galmorph_gui.review.identification import identify
from galmorph_gui.review.item import Item
from galmorph_gui.review.project import Project
from galmorph_gui.ui.state.activity import Activity
from galmorph_gui.ui.state.collection import Collection
from galmorph_gui.ui.state.store import Store


class Errand(Activity):
    def __init__(self, collection: Collection, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._collection, self._store = collection, store

    def is_free(self) -> bool:
        """Says so if it is not."""
        if self.is_running:
            self.lane.failed.emit("Wait for the job in the status bar to finish, or cancel it.")
        return not self.is_running

    def identify(self, items: list[Item], then: Callable[[], object]) -> None:
        """Read the files that no batch has reached, since their labels go by their pixels."""
        unknown, project_path = unidentified(items), self._store.path

        def read(monitor: Monitor) -> dict[str, str | GalMorphError]:
            with closing(Project(project_path, create=False)) as project:
                return identify(project, (item.path for item in unknown), monitor)

        def done(keys: dict[str, str | GalMorphError]) -> None:
            found = {item: keys[item.path] for item in unknown}
            self._collection.set_keys({i: key for i, key in found.items() if isinstance(key, str)})
            then()

        if unknown and project_path:
            self.start("Reading images", read, done)
        else:
            then()


def unidentified(items: Iterable[Item]) -> list[Item]:
    return [item for item in items if not (item.object_key or item.error)]
