"""What the wizard and the commands need of a training run, and which kind each method makes."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.errors import TrainingError
from galmorph_gui.progress import Monitor
from galmorph_gui.training.settings import Settings

if TYPE_CHECKING:
    from galmorph_gui.training.datasets import Dataset


class Training(Protocol):
    """One method on one set of data."""

    method: str
    device: str
    has_epochs: bool

    def seconds(self) -> float: ...

    def train(self, folder: Path, monitor: Monitor) -> Manifest: ...


def image_run(
    datasets: Sequence[Dataset],
    settings: Settings,
    metadata: Path | None,
    *,
    joblib: bool = False,
) -> Training:
    if settings.method != "quick":
        from galmorph_gui.training.pipeline import Run

        return Run(datasets, settings, metadata, pickles="beside" if joblib else "none")
    if metadata:
        raise TrainingError("quick does not plot scores against magnitude: leave the table out.")
    from galmorph_gui.training.quick.run import QuickRun

    return QuickRun(datasets, settings.seed)
