"""The File menu: opening, projects, import and export."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from galmorph_gui.images.files import PACKED_SUFFIXES, SUFFIXES
from galmorph_gui.locations import RESOURCES
from galmorph_gui.progress import Monitor
from galmorph_gui.review import exporting
from galmorph_gui.review.item import Item
from galmorph_gui.review.project import Project
from galmorph_gui.review.project_file import SUFFIX
from galmorph_gui.tables.writer import write_table
from galmorph_gui.ui import dialogs, widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.state.session import Session

if TYPE_CHECKING:
    import pandas as pd

    from galmorph_gui.review.importing import ImportReport

_IMAGES = f"Images ({' '.join('*' + each for each in SUFFIXES + PACKED_SUFFIXES)});;All files (*)"
_PROJECTS = f"GalMorph projects (*{SUFFIX})"


class FileCommands(QObject):
    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self.recent_menu = QMenu(window)
        actions["recent"].setMenu(self.recent_menu)
        self.recent_menu.aboutToShow.connect(self._list_recent)
        for name, handler in {
            "open_files": self._open_files,
            "open_folder": self._open_folder,
            "samples": lambda: session.open([str(RESOURCES / "samples")]),
            "new_project": self._new_project,
            "open_project": self._open_project,
            "import_labels": self._import_labels,
            "export_labels": self._export_labels,
            "copy_images": self._copy_images,
        }.items():
            actions.on(name, handler)
        actions.on("export_shapes", partial(self.export, with_shapes=True))

    @property
    def _folder(self) -> str:
        return str(Path(self._session.recent[0]).parent) if self._session.recent else ""

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in self._session.recent:
            self.recent_menu.addAction(widgets.caption(path), partial(self._session.open, [path]))
        if not self._session.recent:
            self.recent_menu.addAction("Nothing yet").setEnabled(False)

    def _open_files(self) -> None:
        paths, _ = QFileDialog.getOpenFileNames(self._window, "Open images", self._folder, _IMAGES)
        if paths:
            self._session.open(paths)

    def _open_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self._window, "Open a folder", self._folder):
            self._session.open([folder])

    def _new_project(self) -> None:
        path = dialogs.save_path(self._window, "New project", "galaxies", _PROJECTS, confirm=False)
        if path and path.exists():
            self._session.failed.emit(f"{path} exists already: open it, or choose another name.")
        elif path:
            self._session.open_project(path, create=True)

    def _open_project(self) -> None:
        if path := QFileDialog.getOpenFileName(self._window, "Open a project", "", _PROJECTS)[0]:
            self._session.open_project(Path(path), create=False)

    def _start(self, title: str, items: list[Item], work: Callable[[Monitor], str]) -> None:
        """Once every label that the items have is known."""
        session = self._session
        start = partial(session.errand.start, title, work, session.said.emit)

        def go_on(labellers: list[str]) -> None:
            session.errand.identify(items if labellers else [], start)

        if session.store.path:
            session.store.run(Project.labellers, go_on)
        else:
            start()

    def export(self, *, with_shapes: bool = False) -> None:
        items, manifest = self._session.collection.shown_galaxies(), self._session.manifest
        if not (manifest and self._session.errand.is_free()):
            return
        if path := dialogs.save_path(
            self._window, "Export what is shown", "catalogue", dialogs.TABLES
        ):
            psf = self._session.shapes.psf

            def write(monitor: Monitor) -> str:
                waiting = sum(item.result is None for item in items)
                if with_shapes:
                    with closing(exporting.measured_rows(items, manifest, psf, monitor)) as rows:
                        columns = exporting.measured_columns(manifest)
                        write_table(path, *exporting.with_ids(columns, rows, items))
                else:
                    columns = exporting.catalogue_columns(manifest)
                    plain = exporting.catalogue_rows(items, manifest, monitor)
                    write_table(path, *exporting.with_ids(columns, plain, items))
                caveat = f"; {waiting:,} are not classified yet" if waiting else ""
                return f"Exported {len(items):,} rows to {path}{caveat}"

            self._start("Exporting", items, write)

    def _export_labels(self) -> None:
        def write(path: Path, project: Project) -> str:
            rows = exporting.label_rows(project)
            write_table(path, exporting.LABEL_COLUMNS, rows)
            return f"Exported {len(rows):,} labels to {path}"

        if path := dialogs.save_path(self._window, "Export all labels", "labels", dialogs.TABLES):
            self._session.store.run(partial(write, path), self._session.said.emit)

    def _copy_images(self) -> None:
        title = "Choose where to make the class folders"
        if self._session.errand.is_free() and (
            folder := QFileDialog.getExistingDirectory(self._window, title)
        ):
            items = self._session.collection.shown_galaxies()

            def copy(monitor: Monitor) -> str:
                count = exporting.copy_into_class_folders(items, Path(folder), monitor)
                return f"Copied {count:,} of {len(items):,} images into {folder}"

            self._start("Copying", items, copy)

    def _import_labels(self) -> None:
        def read(monitor: Monitor) -> pd.DataFrame:
            from galmorph_gui.review.importing import read_labels

            return read_labels(table)

        if self._session.errand.is_free() and (
            path := QFileDialog.getOpenFileName(self._window, "Import labels")[0]
        ):
            table = Path(path)
            self._session.errand.start("Reading", read, partial(self._import_rows, table))

    def _import_rows(self, table: Path, rows: pd.DataFrame) -> None:
        from galmorph_gui.review.importing import import_labels

        store, labeller = self._session.store, table.name
        says_something = (rows[["label", "note", "tags"]] != "").any(axis=1)
        if (says_something & (rows["labeller"] == "")).any():
            labeller = dialogs.ask_text(
                self._window, "Import labels", "Who gave these labels?", labeller
            )

        def work(monitor: Monitor) -> ImportReport:
            with closing(Project(store.path, store.me, create=False)) as project:
                return import_labels(project, rows, table.parent, labeller, monitor=monitor)

        if labeller:
            self._session.errand.start("Importing", work, self._imported)

    def _imported(self, report: ImportReport) -> None:
        session = self._session
        session.store.run(lambda project: None, lambda _: session.add(report.paths))
        dialogs.show_text(self._window, "Imported labels", "\n".join(report.lines()))
