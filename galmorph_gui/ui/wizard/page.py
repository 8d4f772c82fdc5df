"""What the wizard's pages share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.training.runs import Training
from galmorph_gui.training.settings import Settings
from galmorph_gui.ui import widgets
from galmorph_gui.ui.state.session import Session

if TYPE_CHECKING:
    from galmorph_gui.training.datasets import Dataset
    from galmorph_gui.training.photometry.sample import Sample


@dataclass
class Plan:
    """Each page fills in its part."""

    datasets: Callable[[Settings], list["Dataset"]] | None = None
    sample: "Sample | None" = None  # in their place, for photometry
    make_runs: Callable[[str], list[Training]] = lambda device: []
    has_networks: bool = False
    runs: list[Training] = field(default_factory=list)
    models: list[Manifest] = field(default_factory=list)
    chosen: int = 0  # among the models


class Page(QWidget):
    changed = Signal()
    title = ""
    heading = ""
    onward = "Next"  # the caption of the button that leaves it

    def __init__(self, session: Session, plan: Plan) -> None:
        super().__init__()
        self.session, self.plan = session, plan

    def enter(self) -> None:
        """The user has come forward to this page."""

    def is_complete(self) -> bool:
        return True


class PathField(QWidget):
    changed = Signal()

    def __init__(self, hint: str, *, file: bool = True, folder: bool = False) -> None:
        super().__init__()
        self.edit = widgets.field(hint)
        self.edit.editingFinished.connect(self._finish_typing)
        layout = widgets.row(self.edit, spacing=4)
        if file:
            layout.addWidget(
                widgets.button(
                    "File…", lambda: self.set(QFileDialog.getOpenFileName(self, hint)[0])
                )
            )
        if folder:
            layout.addWidget(
                widgets.button(
                    "Folder…", lambda: self.set(QFileDialog.getExistingDirectory(self, hint))
                )
            )
        self.setLayout(layout)

    @property
    def path(self) -> Path | None:
        typed = self.edit.text().strip().strip("\"'")
        return Path(typed).expanduser() if typed else None

    def set(self, path: str | Path) -> None:
        if path:
            self.edit.setText(str(path))
            self.changed.emit()

    def _finish_typing(self) -> None:
        if self.edit.isModified():
            self.edit.setModified(False)
            self.changed.emit()
