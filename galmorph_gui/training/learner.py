"""What every method offers to the pipeline."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from galmorph_gui.arrays import Array
from galmorph_gui.progress import Monitor
from galmorph_gui.training.extraction import Samples
from galmorph_gui.training.settings import Settings


@dataclass(frozen=True)
class Fitting:
    """The particulars of one fit."""

    rows: Array  # the only samples that it may see
    seed: int
    stage: str
    checkpoint: Path
    monitor: Monitor


class Fitted(Protocol):
    def predict_proba(self, features: Array, /) -> Array: ...

    def to_onnx(self) -> bytes: ...


class Learner(Protocol):
    device: str  # the one really in use

    def prepare(self, samples: Samples, monitor: Monitor) -> Samples:
        """Work that no label goes into, done once for all the fits."""

    def fit(self, samples: Samples, fitting: Fitting) -> Fitted: ...

    def seconds(self, images: int) -> tuple[float, float]:
        """Measured here: how long `prepare` and one `fit` would take."""


def make_learner(settings: Settings) -> Learner:
    if settings.method == "zernike-svm":
        from galmorph_gui.training.svm import SvmLearner

        return SvmLearner()
    from galmorph_gui.training.devices import choose_device

    device = choose_device(settings.device)  # first, since it explains a missing torch
    if settings.method == "galmorph":
        from galmorph_gui.training.default_model.learner import TuningLearner

        return TuningLearner(settings.epochs, device)
    from galmorph_gui.training.network_learner import NetworkLearner

    return NetworkLearner(settings, device)
