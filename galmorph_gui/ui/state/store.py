"""The open project, kept on a thread of its own so that a slow disk never stalls the window."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from galmorph_gui.errors import ProjectError
from galmorph_gui.review.annotation import Annotation
from galmorph_gui.review.project import DEFAULT_CLASSES, LabelClass, Project, login_name
from galmorph_gui.ui.state.collection import Collection
from galmorph_gui.ui.state.lane import Lane


class _News(NamedTuple):
    annotations: dict[str, Annotation]
    classes: list[LabelClass]


def still_there(project: Path) -> Path:
    """SQLite would blame a read-only file, and a journal would make a new one in its place."""
    if not project.exists():
        raise ProjectError(f"{project} has been moved or deleted: put it back, or open a project.")
    return project


def _nothing(project: Project) -> None:
    """A job that only fetches the news."""


class Store(QObject):
    opened = Signal(list)  # with the paths that were open in it last
    classes_changed = Signal()

    def __init__(self, collection: Collection, parent: QObject) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.me = login_name()
        self.classes = DEFAULT_CLASSES
        self.lane = Lane(self)
        self._collection = collection
        self._project: Project | None = None  # this and the revision belong to the lane
        self._revision = 0
        follow_other_windows = QTimer(self, interval=1500)
        follow_other_windows.timeout.connect(self._poll)
        follow_other_windows.start()

    def open(
        self,
        path: Path | None,
        me: str,
        *,
        create: bool = True,
        finally_: Callable[[], object] | None = None,
    ) -> None:
        """If the file is refused, the project that was open stays open."""

        def work() -> tuple[Path, list[str], _News]:
            project = Project(path, me, create=create)
            if project.setting("last_labeller", login_name()) != me:  # for the commands
                with suppress(ProjectError):  # a read-only project can still be looked at
                    project.set_setting("last_labeller", me)
            if self._project:
                self._project.close()
            self._project, self._revision = project, 0
            return project.path, project.setting("opened", []), self._news(project)

        def done(outcome: tuple[Path, list[str], _News]) -> None:
            self.path, last_opened, news = outcome
            self.me = me
            self._collection.set_annotations({}, only=True)
            self._publish(news)
            self.opened.emit(last_opened)

        self.lane.submit(work, done, finally_=finally_)

    def run[Value](
        self,
        work: Callable[[Project], Value],
        done: Callable[[Value], object] | None = None,
        finally_: Callable[[], object] | None = None,
    ) -> None:
        """`done` is called once the work is on disk and the items show it."""

        def with_news() -> tuple[Value, _News]:
            if self._project is None:
                raise ProjectError("No project is open: choose File ▸ New Project or Open Project.")
            if work is not _nothing:
                still_there(self._project.path)
            return work(self._project), self._news(self._project)

        def publish(outcome: tuple[Value, _News]) -> None:
            self._publish(outcome[1])
            if done:
                done(outcome[0])

        self.lane.submit(with_news, publish, finally_=finally_)

    def set_classes(self, classes: list[LabelClass]) -> None:
        self.run(lambda project: project.set_setting("classes", classes))

    def close(self) -> None:
        self.lane.close(finish_waiting=True)
        if self._project:
            self._project.close()

    def _poll(self) -> None:
        if self.path and self.lane.is_idle:
            self.run(_nothing)

    def _news(self, project: Project) -> _News:
        revision = project.revision
        news = _News(project.annotations(since=self._revision), project.classes)
        self._revision = revision
        return news

    def _publish(self, news: _News) -> None:
        if news.annotations:
            self._collection.set_annotations(news.annotations)
        if news.classes != self.classes:
            self.classes = news.classes
            self.classes_changed.emit()
