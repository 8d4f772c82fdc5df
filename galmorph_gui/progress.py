"""How long work reports its progress and learns that it should stop."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field


class Cancelled(Exception):
    """The user stopped the work."""


@dataclass(frozen=True)
class Epoch:
    """One pass of a network over its training data."""

    number: int
    loss: float
    validation_loss: float
    validation_accuracy: float
    images_per_second: float


@dataclass
class Monitor:
    on_progress: Callable[[str, int, int], object] = lambda stage, done, total: None
    on_epoch: Callable[[Epoch], object] = lambda epoch: None
    on_note: Callable[[str], object] = lambda note: None
    cancel: threading.Event = field(default_factory=threading.Event)
    pause: threading.Event = field(default_factory=threading.Event)

    def check(self) -> None:
        """Wait while paused, and raise Cancelled once cancelled."""
        while self.pause.is_set() and not self.cancel.wait(0.05):
            pass
        if self.cancel.is_set():
            raise Cancelled

    def report(self, stage: str, done: int, total: int) -> None:
        self.on_progress(stage, done, total)
        self.check()
