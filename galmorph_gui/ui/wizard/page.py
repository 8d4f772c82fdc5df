"""What the wizard's pages share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.training.runs import Training
from galmorph_gui.training.settings import Settings
from galmorph_gui.ui.state.session import Session

if TYPE_CHECKING:
    from galmorph_gui.training.datasets import Dataset
    from galmorph_gui.training.photometry.sample import Sample


Datasets = Callable[[Settings], list["Dataset"]]


@dataclass
class Plan:
    """Each page fills in its part."""

    datasets: Datasets | None = None
    sample: Sample | None = None  # in their place, for photometry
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
