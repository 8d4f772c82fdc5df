"""Sort the paths that are dropped on the window, or named at its start, by what they are."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from galmorph_gui.review.project_file import SUFFIX
from galmorph_gui.tables.writer import FORMATS
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.commands.catalogue import CatalogueCommands
from galmorph_gui.ui.state.session import Session

# A name does not tell a FITS table from an image, so only the Catalogue view looks inside those.
_TABLES = tuple(suffix for suffix, kind in FORMATS.items() if kind != "FITS")


class Arrivals(QObject):
    def __init__(
        self, session: Session, actions: Actions, catalogues: CatalogueCommands, window: QWidget
    ) -> None:
        super().__init__(window)
        self._session, self._catalogues, self._view = session, catalogues, actions["catalogue"]
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def start(self, paths: list[str], project: Path | None) -> None:
        if project is None and (named := [path for path in paths if path.endswith(SUFFIX)]):
            project, paths = Path(named[0]), [path for path in paths if path != named[0]]
        self._open_mixed(paths, partial(self._session.start, project=project))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        if paths := [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]:
            # After a move, the files would be deleted.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            if event.type() == QEvent.Type.Drop:
                self._open(paths)
        return True

    def _open(self, paths: list[str]) -> None:
        if len(paths) == 1 and paths[0].endswith(SUFFIX):
            self._session.open_project(Path(paths[0]), create=False)
        elif self._view.isChecked() and FORMATS.get(Path(paths[0]).suffix.lower()) == "FITS":
            self._catalogues.open_dropped(paths, self._leave)
        else:
            self._open_mixed(paths, self._open_any)

    def _open_any(self, images: list[str]) -> None:
        if images:
            self._session.open(images)

    def _open_mixed(self, paths: list[str], open_images: Callable[[list[str]], None]) -> None:
        tables = [path for path in paths if _is_table(path)]
        others = tables + [path for path in paths if path.endswith(SUFFIX)]
        if tables:
            self._catalogues.open(tables[0])
        open_images([path for path in paths if not _is_table(path) and not path.endswith(SUFFIX)])
        self._leave(others[1:] if tables else others)  # last: opening images clears the message

    def _leave(self, paths: list[str]) -> None:
        if paths:
            more = f" and {len(paths) - 1:,} more" if paths[1:] else ""
            self._session.failed.emit(
                f"Not opened: {Path(paths[0]).name}{more}. "
                "Open each catalogue or project by itself."
            )


def _is_table(path: str) -> bool:
    return path.lower().endswith(_TABLES)
