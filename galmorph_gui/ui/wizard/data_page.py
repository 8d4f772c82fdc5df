"""Choose the labelled galaxies, and see how many there are of each class."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGridLayout

from galmorph_gui.progress import Monitor
from galmorph_gui.ui import widgets
from galmorph_gui.ui.path_field import PathField
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.wizard import previews
from galmorph_gui.ui.wizard.gz2_form import Gz2Form
from galmorph_gui.ui.wizard.page import Page, Plan
from galmorph_gui.ui.wizard.previews import Preview

FOLDERS, TABLE, PROJECT, GZ2, CATALOGUE, OPEN_CATALOGUE = SOURCES = (
    "A folder of class folders",
    "A table of files and labels",
    "This project’s labels",
    "The Galaxy Zoo 2 release",
    "Photometry: a labelled catalogue",
    "Photometry: the open catalogue, with this project’s labels",
)
_ADVICE = {
    FOLDERS: "Put each class’s images in a folder named after it, and choose the folder that holds "
    "those. A class needs four images at the least; twenty are enough for the method quick.",
    TABLE: "Choose a table with a row for each image. Its files are looked for from its folder.",
    GZ2: "Choose the release’s three files, or download them.",
    CATALOGUE: "Choose a table of ugriz magnitudes. Radii and redshifts make the model surer.",
}


class DataPage(Page):
    title, heading = "Data", "Which galaxies should it learn from?"

    def __init__(self, session: Session, plan: Plan) -> None:
        super().__init__(session, plan)
        self.source = widgets.choice(SOURCES, "Where the labelled galaxies are")
        self.folder = PathField(
            "A folder with one folder of images per class", file=False, folder=True
        )
        self.table = PathField("A table with the columns file and label")
        self.gz2 = Gz2Form(session.training)
        self.catalogue = PathField("A catalogue whose column label says early or late")
        self._forms = {
            FOLDERS: self.folder,
            TABLE: self.table,
            GZ2: self.gz2,
            CATALOGUE: self.catalogue,
        }
        self.counts: dict[str, str] = {}
        self.notes, self.problem = (
            widgets.text(role="muted", wrap=True),
            widgets.text(role="warning", wrap=True),
        )
        self._grid = QGridLayout()
        self._grid.setSpacing(3)
        scroller = widgets.scrolling(widgets.column(self.problem, self._grid, self.notes, None))
        self.setLayout(
            widgets.column(widgets.row(self.source, None), *self._forms.values(), scroller)
        )
        self.source.currentIndexChanged.connect(self.enter)
        # A change on this page would cancel the download.
        self.gz2.download_started.connect(lambda: self.setEnabled(False))
        session.training.changed.connect(self._unlock)
        for form in (self.folder, self.table, self.gz2, self.catalogue):
            form.changed.connect(self.enter)

    def is_complete(self) -> bool:
        return bool(self.plan.datasets or self.plan.sample)

    def enter(self) -> None:
        for name, form in self._forms.items():
            form.setVisible(name == self.source.currentText())
        self._show(None)
        if load := self._loader():
            self.session.training.start("Reading the labels", load, self._show)
        else:
            self.session.training.cancel()

    def _unlock(self) -> None:
        if not self.session.training.is_running:
            self.setEnabled(True)

    def _loader(self) -> Callable[[Monitor], Preview] | None:
        source, store, catalogue = (
            self.source.currentText(),
            self.session.store,
            self.session.catalogue,
        )
        if source == GZ2:
            paths = self.gz2.paths
            return (
                partial(previews.of_release, paths, self.gz2.task, self.gz2.cuts) if paths else None
            )
        if source == OPEN_CATALOGUE:
            return partial(previews.of_open_catalogue, catalogue.review, catalogue.choices.cuts)
        if source == CATALOGUE:
            return partial(previews.of_catalogue, path) if (path := self.catalogue.path) else None
        path = {FOLDERS: self.folder.path, TABLE: self.table.path, PROJECT: store.path}[source]
        return partial(previews.of_own_images, path, store.me) if path else None

    def _show(self, preview: Preview | None) -> None:
        widgets.clear(self._grid)
        usable = preview if preview and not preview.problem else Preview({}, {}, [], "")
        self.plan.datasets, self.plan.sample = usable.datasets, usable.sample
        self.counts = preview.counts if preview else {}
        advice = _ADVICE.get(self.source.currentText(), "")
        self.notes.setText("\n".join(usable.notes) if preview else advice)
        self.problem.setText(preview.problem if preview else "")
        self.problem.setVisible(bool(self.problem.text()))
        for row, (name, images) in enumerate(preview.pictures.items() if preview else ()):
            self._grid.addWidget(widgets.text(f"{name}\n{self.counts[name]}"), row, 0)
            self._grid.setColumnStretch(0, 1)
            for column, image in enumerate(images, 1):
                pixmap, holder = QPixmap.fromImage(image), widgets.text()
                pixmap.setDevicePixelRatio(2)
                holder.setPixmap(pixmap)
                self._grid.addWidget(holder, row, column, Qt.AlignmentFlag.AlignRight)
        self.changed.emit()
