"""Everything that one window has open, and how its parts set each other going."""

import os
from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject, Signal

from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.images.files import file_state
from galmorph_gui.review.item import NO_ANNOTATION, Item
from galmorph_gui.review.project import Project, login_name
from galmorph_gui.review.query import Query
from galmorph_gui.ui.preferences import Preferences
from galmorph_gui.ui.state.activity import Activity
from galmorph_gui.ui.state.batch import Batch
from galmorph_gui.ui.state.catalogue import OpenCatalogue
from galmorph_gui.ui.state.collection import Collection
from galmorph_gui.ui.state.editor import Editor
from galmorph_gui.ui.state.errand import Errand
from galmorph_gui.ui.state.inspector import Inspector
from galmorph_gui.ui.state.labelling import Labelling
from galmorph_gui.ui.state.lane import Lane
from galmorph_gui.ui.state.likenesses import Likenesses
from galmorph_gui.ui.state.shapes import Shapes
from galmorph_gui.ui.state.shelf import Shelf
from galmorph_gui.ui.state.store import Store
from galmorph_gui.ui.state.thumbnails import Thumbnails

_RECENT_KEPT = 10


class Session(QObject):
    said = Signal(str)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = Preferences(self)
        self.manifest: Manifest | None = None
        self.collection = Collection(self)
        self.store = Store(self.collection, self)
        self.errand = Errand(self.collection, self.store, self)
        self.labelling = Labelling(self.collection, self.store, self.errand, self)
        self.inspector = Inspector(self.collection, self)
        self.shapes = Shapes(self.inspector, self)
        self.editor = Editor(self.inspector, self.labelling, self)
        self.thumbnails = Thumbnails(self.inspector, self)
        self.batch = Batch(self.collection, self.inspector, self)
        self.likenesses = Likenesses(self.collection, self)
        self.catalogue = OpenCatalogue(self.collection, self.store, self)

        self.lane = Lane(self)  # short jobs, such as drawing
        self.shelf = Shelf(self.settings, self.lane, self)
        self.shelf.changed.connect(self._use_models)
        self._opened_paths: list[str] = []
        self._peeked: Item | None = None
        self._is_searching = self._is_started = False
        for lane in self.findChildren(Lane):
            lane.failed.connect(self.failed)
        self.training = Activity(self)  # its failures show in the wizard
        self.labelling.said.connect(self.said)
        self.catalogue.said.connect(self.said)
        self.batch.finished.connect(lambda: self._follow_embeddings(is_final=True))
        self.collection.outdated.connect(self.classify)
        self.collection.opened.connect(self._files_found)
        self.store.opened.connect(self._project_opened)

    def start(self, paths: list[str], project: Path | None) -> None:
        """Load everything, once the window is on screen."""

        def begin() -> None:
            self._is_started = True
            self.classify()
            if not self._opened_paths:
                self.inspector.rehearse()
            if missing:  # its drive may be back next time
                self.settings.write_now("project", missing)
                self.failed.emit(f"{missing} is not there now, so the default project is open.")

        if paths:
            self.open(paths)
        self.shelf.reload()
        missing, last = "", self.settings.text("project")
        me = self.settings.text("labeller", login_name())
        if project is None and last and not os.path.exists(last):
            missing, last = last, ""
        self.store.open(project or (Path(last) if last else None), me, finally_=begin)

    @property
    def is_idle(self) -> bool:
        lanes_are_idle = all(lane.is_idle for lane in self.findChildren(Lane))
        return (
            self._is_started
            and lanes_are_idle
            and self.inspector.is_idle
            and self.catalogue.is_idle
        )

    # Files

    @property
    def recent(self) -> list[str]:
        return cast(list[str], self.settings.value("recent", [], list))

    def open(self, paths: list[str]) -> None:
        self._opened_paths = [os.path.abspath(path) for path in paths]
        self._is_searching = True
        self.batch.abandon()
        self.thumbnails.forget()
        self.collection.open(paths)
        recent = dict.fromkeys(self._opened_paths[:3] + self.recent)
        self.settings.setValue("recent", list(recent)[:_RECENT_KEPT])
        if self.store.path:
            self._remember_paths()

    def add(self, paths: list[str]) -> None:
        """Open these too, unless they are open already."""
        already = {item.path for item in self.collection.items}
        if new := [path for path in dict.fromkeys(paths) if path not in already]:
            self.open(self._opened_paths + new)

    def visit(self, paths: list[str], *, instead_of: Item | None = None) -> None:
        """Go to the first of these, opening those that are new beside the current image."""
        before = self.collection.items
        self.collection.reveal(self.collection.insert(paths, instead_of=instead_of)[0])
        if self.collection.items is not before:
            kept = (
                path for path in self._opened_paths if not instead_of or path != instead_of.path
            )
            self._opened_paths = list(dict.fromkeys([*kept, *paths]))
            if self.store.path:
                self._remember_paths()
            self.classify()

    def peek(self, path: str) -> None:
        """Visit another HDU or plane. The last one gives way, unless something was said of it."""
        current, before = self.collection.current, self.collection.items
        is_spare = current and current is self._peeked and current.annotation is NO_ANNOTATION
        is_spare = is_spare and current and current.path not in self.collection.sections
        self.visit([path], instead_of=current if is_spare else None)
        self._peeked = self.collection.current if self.collection.items is not before else None

    def _remember_paths(self) -> None:
        paths = self._opened_paths
        self.store.run(lambda project: project.set_setting("opened", paths))

    def _show_saved_labels(self) -> None:
        """At once, and not only as the batch reaches each file."""
        items = self.collection.items

        def look_up(project: Project) -> dict[Item, str]:
            by_path = {item.path: item for item in items}
            return {by_path[path]: key for path, key in project.marked_keys(by_path).items()}

        if self.store.path:
            self.store.run(look_up, self.collection.set_keys)

    def _files_found(self) -> None:
        self._is_searching = False
        if self._opened_paths and not self.collection.items:
            self.failed.emit(
                f"There are no FITS, JPEG, PNG or TIFF files in {self._opened_paths[0]}."
            )
        self.classify()

    # Projects

    def open_project(self, path: Path, *, create: bool) -> None:
        self.store.open(path, self.store.me, create=create)

    def rename_labeller(self, name: str, *, with_labels: bool) -> None:
        def become(_: object) -> None:
            self.settings.write_now("labeller", name)
            self.store.open(self.store.path, name)

        self.store.run(lambda project: project.hand_over(name) if with_labels else None, become)

    def _project_opened(self, last_opened: list[str]) -> None:
        self.settings.write_now("project", str(self.store.path))
        was_asked_for = self._opened_paths and not self._is_started
        if (
            last_opened != self._opened_paths
            and not was_asked_for
            and any(map(file_state, last_opened))
        ):
            self.open(last_opened)
        elif self._opened_paths:
            self._remember_paths()
            self.classify()

    # Models

    def _use_models(self) -> None:
        self.catalogue.use(self.shelf.chosen["photometry"])
        before, self.manifest = self.manifest, self.shelf.chosen["images"]
        if before != self.manifest:
            self.batch.abandon()
            for item in self.collection.items:
                item.models_disagree = False
            self.collection.set_results((item, None) for item in self.collection.items)
            self.classify()
        self.inspector.use(self.manifest, self.shelf.others())
        self.thumbnails.start()

    def classify(self, *, ask_others: bool = False) -> None:
        """Classify whatever the journal does not hold yet."""
        if self.manifest and self._is_started and not self._is_searching:
            self._show_saved_labels()
            others = self.shelf.others()
            self.batch.classify(self.store.path, self.manifest, others, ask_others=ask_others)
            self._follow_embeddings(is_final=False)

    def _follow_embeddings(self, *, is_final: bool) -> None:
        if self.manifest:
            self.likenesses.follow(self.store.path, self.manifest, is_final=is_final)

    def set_blind(self, is_blind: bool) -> None:
        """Filters and orders by the model's answer would give it away, so they go too."""
        self.collection.set_query(**vars(Query(self.collection.query.text, blind=is_blind)))

    def cancel(self) -> None:
        """An import, export or other errand if one runs, and otherwise the batch."""
        (self.errand if self.errand.is_running else self.batch).cancel()

    def close(self) -> None:
        activities = self.batch, self.errand, self.training, self.catalogue
        for activity in activities:
            activity.cancel()
        for part in (self.store, *activities, self.collection, self.inspector, self.thumbnails):
            part.close()
        self.likenesses.lane.close()
        self.lane.close()
        self.settings.sync()
