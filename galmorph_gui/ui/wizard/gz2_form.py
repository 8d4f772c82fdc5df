"""The files, task and vote cuts of the Galaxy Zoo 2 release."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QFileDialog, QWidget

from galmorph_gui.progress import Monitor
from galmorph_gui.training.settings import PAPER_CUTS
from galmorph_gui.ui import widgets
from galmorph_gui.ui.path_field import PathField
from galmorph_gui.ui.state.activity import Activity

_TASKS = {"Galaxy types": "type", "Galaxy or not": "gate", "Both, chained": "both"}


class Gz2Form(QWidget):
    changed = Signal()
    download_started = Signal()

    def __init__(self, activity: Activity) -> None:
        super().__init__()
        self._activity = activity
        self.files = {
            "Catalogue": PathField("gz2_hart16.csv.gz"),
            "File names": PathField("gz2_filename_mapping.csv"),
            "Images": PathField("images_gz2.zip, or a folder", folder=True),
        }
        self.task_box = widgets.choice(_TASKS, "What the model decides")
        self.task_box.currentIndexChanged.connect(self.changed)
        self.download = widgets.button("Download all (3.4 GB)…", self._download)
        for field in self.files.values():
            field.changed.connect(self.changed)
        task = widgets.row(self.task_box, None, self.download)
        self.cut_boxes, cuts = {}, widgets.row()
        for name, cut in PAPER_CUTS.items():
            box = QDoubleSpinBox(
                minimum=0.5, maximum=0.99, singleStep=0.01, value=cut, prefix=f"{name} "
            )
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self.changed)
            self.cut_boxes[name] = box
            cuts.addWidget(box)
        form = widgets.form([*self.files.items(), ("Task", task), ("Votes above", cuts)])
        self.setLayout(widgets.column(form))

    @property
    def paths(self) -> tuple[Path, ...] | None:
        paths = tuple(field.path for field in self.files.values() if field.path)
        return paths if len(paths) == len(self.files) else None

    @property
    def task(self) -> str:
        return _TASKS[self.task_box.currentText()]

    @property
    def cuts(self) -> dict[str, float]:
        return {name: box.value() for name, box in self.cut_boxes.items()}

    def _download(self) -> None:
        def fetch(monitor: Monitor) -> list[Path]:
            from galmorph_gui.training import download

            return download.download(download.GZ2_RELEASE, Path(folder), monitor)

        def fill_in(paths: list[Path]) -> None:
            for field, path in zip(self.files.values(), paths, strict=True):
                field.set(path)

        if folder := QFileDialog.getExistingDirectory(self, "Choose a folder to download into"):
            self._activity.start("Downloading", fetch, fill_in)
            self.download_started.emit()
