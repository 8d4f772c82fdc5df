"""Long background work that the status bar shows, pauses and cancels."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from galmorph_gui.progress import Monitor
from galmorph_gui.ui.state.lane import Lane


class Activity(QObject):
    """One job at a time: starting another cancels the one before."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lane = Lane(self)
        self.monitor = Monitor()
        self.is_running = False
        self.progress = ("", 0, 0)  # stage, done and total; the worker writes it

    def start[Value](
        self,
        title: str,
        work: Callable[[Monitor], Value],
        done: Callable[[Value], object] | None = None,
    ) -> None:
        self.cancel()

        def record(*progress: object) -> None:
            if monitor is self.monitor:
                self.progress = progress  # type: ignore[assignment]

        self.monitor = monitor = Monitor(on_progress=record)
        self.progress, self.is_running = (title, 0, 0), True
        self.lane.submit(lambda: work(monitor), done, key="job", finally_=self._finish)
        self.changed.emit()

    @property
    def is_paused(self) -> bool:
        return self.is_running and self.monitor.pause.is_set()

    def toggle_pause(self) -> None:
        (self.monitor.pause.clear if self.is_paused else self.monitor.pause.set)()
        self.changed.emit()

    def cancel(self) -> None:
        self.monitor.cancel.set()

    def close(self) -> None:
        self.cancel()
        self.lane.close()

    def _finish(self) -> None:
        self.is_running = not self.lane.is_idle
        self.changed.emit()


class Pace:
    """The recent rate of a count, and the time that the rest will take."""

    _SECONDS_REMEMBERED = 5

    def __init__(self) -> None:
        self._samples: list[tuple[float, int]] = []

    def describe(self, done: int, total: int) -> str:
        now = time.monotonic()
        self._samples = [
            (then, count)
            for then, count in self._samples
            if now - then < self._SECONDS_REMEMBERED and 0 < count <= done
        ] + [(now, done)]
        then, count = self._samples[0]
        text = f"{done:,} of {total:,}"
        if done == count or now - then < 0.5:
            return text
        rate = (done - count) / (now - then)
        shown = f"{rate:,.0f}" if rate >= 10 else f"{rate:.1f}"
        return f"{text} · {shown} per second · {duration((total - done) / rate)} left"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
