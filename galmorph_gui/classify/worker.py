"""A process that runs one task on file after file, and the loop inside it."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import reduce
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.util import register_after_fork
from typing import Any

from galmorph_gui.errors import GalMorphError, ImageError
from galmorph_gui.progress import Cancelled

MOST_TOGETHER = 8
_GATHERING_SECONDS = 0.03  # large images take longer to read, so that few are ever held at once
CRASHED = "The file crashed the decoder, or needs more memory than there is."


@dataclass(frozen=True)
class Steps:
    """A task as a chain of functions. A worker takes a few files through each one in turn, which
    keeps that step's code and weights in the processor's caches.
    """

    functions: Sequence[Callable[[Any], Any]]

    def __call__(self, path: str) -> Any:
        return reduce(lambda value, function: function(value), self.functions, path)


class Worker:
    """It is started again if a file crashes it."""

    def __init__(self, task: Callable[[str], Any], *, niceness: int = 10) -> None:
        self._steps = task if isinstance(task, Steps) else Steps([task])
        self._niceness = niceness
        self.queue: deque[tuple[int, str]] = deque()
        self._is_dismissed = False
        self._start()

    def _start(self) -> None:
        context: Any = multiprocessing.get_context(method := _start_method())
        self.connection, theirs = context.Pipe()
        # A fork that held this end open would never learn that its parent has gone.
        register_after_fork(self.connection, type(self.connection).close)
        settings = theirs, self._steps, self._niceness
        self.process = context.Process(target=_serve, args=settings, daemon=True)
        with _interrupts_held(method):
            self.process.start()
        theirs.close()
        self.has_started = False

    def call(self, path: str, meanwhile: Callable[[], object] = lambda: None) -> Any:
        """Wait for one file's result or ImageError."""
        self.give((0, path))
        meanwhile()
        while not (finished := self.take()):
            pass
        return finished[0][1]

    def give(self, job: tuple[int, str]) -> None:
        self.queue.append(job)
        with suppress(OSError):  # `take` finds out that it died
            self.connection.send(job[1])

    def take(self) -> dict[int, tuple[str, Any]]:
        try:
            outcome = self.connection.recv()
        except (EOFError, OSError) as error:
            if self._is_dismissed:
                raise Cancelled from error
            if not self.has_started:
                raise GalMorphError("A worker process could not start.") from error
            return self._recover()
        if not self.has_started:
            self.has_started = True
            return {}
        index, path = self.queue.popleft()
        return {index: (path, unless_fatal(outcome))}

    def _recover(self) -> dict[int, tuple[str, Any]]:
        """Blame the first file that waits, unless others may have been under way with it."""
        blamed = [self.queue.popleft()] if len(self._steps.functions) == 1 else []
        if not blamed:
            self._steps = Steps([self._steps])  # one file at a time from now on
        self.stop()
        self._start()
        for _ in range(len(self.queue)):
            self.give(self.queue.popleft())
        return {index: (path, ImageError(CRASHED)) for index, path in blamed}

    def interrupt(self) -> None:
        """Make a `call` in another thread raise Cancelled."""
        self._is_dismissed = True
        self.process.kill()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


def _start_method() -> str:
    """Forking is quicker, but can hang a program with threads, such as numpy's or a window's."""
    is_plain = threading.active_count() == 1 and "numpy" not in sys.modules
    return "fork" if is_plain and sys.platform == "linux" else "spawn"


@contextmanager
def _interrupts_held(method: str) -> Iterator[None]:
    """A process inherits the hold, which covers the time until it can ignore Ctrl+C itself."""
    if sys.platform == "win32":
        yield
        return
    if method == "spawn":
        resource_tracker.ensure_running()  # its start would lift the hold
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(connection: Connection, steps: Steps, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    if hasattr(os, "nice"):
        os.nice(niceness)  # so that the window comes before a batch
    gc.disable()  # until the first files are done: sweeping would slow their imports by a tenth
    import cv2
    from threadpoolctl import threadpool_limits

    cv2.setNumThreads(0)
    threadpool_limits(1)
    with suppress(EOFError, OSError):  # the parent has gone
        connection.send("started")
        while True:
            for outcome in _next_outcomes(connection, steps):
                connection.send(outcome)
            gc.enable()


def _next_outcomes(connection: Connection, steps: Steps) -> list[Any]:
    first, *rest = steps.functions
    path, deadline = connection.recv(), time.monotonic() + _GATHERING_SECONDS
    values = [attempt(first, path)]
    while (
        rest and len(values) < MOST_TOGETHER and time.monotonic() < deadline and connection.poll()
    ):
        values.append(attempt(first, connection.recv()))
    for step in rest:
        values = [
            each if isinstance(each, GalMorphError) else attempt(step, each) for each in values
        ]
    return values


def attempt[Given, Value](task: Callable[[Given], Value], given: Given) -> Value | GalMorphError:
    """The task's result, or its failure as a value, so that one file spoils no other."""
    try:
        return task(given)
    except GalMorphError as error:
        return error
    except Exception as error:
        return ImageError(f"The image could not be analysed ({type(error).__name__}: {error}).")


def unless_fatal[Value](outcome: Value | GalMorphError) -> Value | ImageError:
    """Raises an error that is not one image's own, since it would meet every other too."""
    if isinstance(outcome, GalMorphError) and not isinstance(outcome, ImageError):
        raise outcome
    return outcome
