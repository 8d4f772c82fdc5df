"""Sort the paths that are dropped on the window, or named at its start, by what they are."""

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
        projects = [Path(path) for path in paths if path.endswith(SUFFIX)]
        self._session.start(self._open_table_among(paths), project or next(iter(projects), None))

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
        if paths[0].endswith(SUFFIX):
            self._session.open_project(Path(paths[0]), create=False)
        elif self._view.isChecked() and FORMATS.get(Path(paths[0]).suffix.lower()) == "FITS":
            self._catalogues.open_dropped(paths)
        elif images := self._open_table_among(paths):
            self._session.open(images)

    def _open_table_among(self, paths: list[str]) -> list[str]:
        """Gives those that are neither tables nor projects."""
        if tables := [path for path in paths if path.lower().endswith(_TABLES)]:
            self._catalogues.open(tables[0])
        return [path for path in paths if not (path.endswith(SUFFIX) or path in tables)]
