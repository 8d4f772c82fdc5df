"""The model library: rename, delete, export and import."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QListWidget, QListWidgetItem, QWidget

from galmorph_gui.classify import storage
from galmorph_gui.classify.library import is_bundled
from galmorph_gui.classify.manifest import MANIFEST_FILE, Manifest
from galmorph_gui.classify.storage import REPORT_FILE
from galmorph_gui.ui import dialogs, widgets
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.theme import icon


class ModelsDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.setWindowTitle("Models")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.list = QListWidget()
        self.list.setIconSize(QSize(16, 16))
        self.list.setFixedWidth(200)
        self.about, self.problem = widgets.text(wrap=True), widgets.text(role="warning", wrap=True)
        self.name = widgets.Elided("title")
        self.rename = widgets.button("Rename…", self._rename)
        self.delete = widgets.button("Delete…", self._delete)
        self.export = widgets.button("Export…", self._export)
        self.import_ = widgets.button("Import…", self._import)
        self.report = widgets.button("Report", lambda: dialogs.open_report(self._chosen))
        buttons = widgets.row(
            *(self.import_, self.export, self.rename, self.delete, self.report),
            *(None, widgets.button("Close", self.close)),
        )
        body = widgets.row(
            self.list, widgets.column(self.name, self.about, None, self.problem), spacing=16
        )
        self.setLayout(widgets.column(body, buttons, margin=14, spacing=12))
        self.resize(720, 480)
        self.list.currentRowChanged.connect(self._describe)
        session.shelf.changed.connect(self._list)
        session.failed.connect(self.problem.setText)
        self._list()

    @property
    def _chosen(self) -> Manifest:
        return self._session.shelf.library[self.list.currentRow()]

    def _list(self) -> None:
        row, models = self.list.currentRow(), self._session.shelf.library
        self.list.clear()
        for manifest in models:
            kind = icon("galaxy" if manifest.reads == "images" else "scatter")
            self.list.addItem(QListWidgetItem(kind, manifest.name))
        self.list.setCurrentRow(max(0, min(row, len(models) - 1)))

    def _describe(self, row: int) -> None:
        if not 0 <= row < len(self._session.shelf.library):
            return
        manifest = self._chosen
        accuracy = manifest.metrics.get("summary")
        lines = [
            manifest.description,
            f"Classes: {', '.join(manifest.classes)}.",
        ]
        lines += [
            f"Accuracy: {accuracy}." if accuracy else "",
            manifest.training_data and f"It learnt from {manifest.training_data}",
        ]
        self.name.setText(manifest.name)
        self.about.setText(
            "\n\n".join(filter(None, [*lines, f"In tables it is called {manifest.identity}."]))
        )
        for own_only in (self.rename, self.delete, self.export):
            own_only.setEnabled(not is_bundled(manifest.folder))
        self.report.setEnabled((manifest.folder / REPORT_FILE).exists())

    def _change(self, work: Callable[[], object]) -> None:
        session = self._session
        self.problem.clear()
        session.lane.submit(work, lambda _: session.shelf.reload())

    def _rename(self) -> None:
        name = dialogs.ask_text(self, "Rename the model", "Its new name:", self._chosen.name)
        if name and name != self._chosen.name:
            self._session.shelf.rename(self._chosen, name)

    def _delete(self) -> None:
        question = f"Delete {self._chosen.name} and its report for good?"
        if dialogs.confirm(self, "Delete the model", question):
            self._change(partial(storage.delete_model, self._chosen))

    def _export(self) -> None:
        if path := dialogs.save_path(self, "Export the model", self._chosen.name, "Models (*.zip)"):
            self._change(partial(storage.export_model, self._chosen, path))

    def _import(self) -> None:
        kinds = f"Models (*.zip {MANIFEST_FILE})"
        if path := QFileDialog.getOpenFileName(self, "Import a model", "", kinds)[0]:
            self._change(partial(storage.import_model, Path(path)))
