"""Run a task on many files in worker processes, so that even a crash costs only its own file."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from galmorph_gui.cores import available_cores
from galmorph_gui.errors import GalMorphError, ImageError
from galmorph_gui.progress import Cancelled, Monitor

Result = TypeVar("Result")

_QUEUED_PER_WORKER = 4
_MAX_AHEAD = 512  # finished files that may wait for a slow one before them
CRASHED = "The file crashed the decoder, or needs more memory than there is."


def map_files(
    task: Callable[[str], Result],
    paths: Iterable[str],
    *,
    workers: int | None = None,
    monitor: Monitor | None = None,
    known: Callable[[str], Result | None] | None = None,
) -> Generator[tuple[str, Result | ImageError], None, None]:
    """Each path, in order, with the task's result or the reason that there is none.

    The task must be picklable. A GalMorphError other than ImageError ends the whole run.
    `known` may give a path's result without the task.
    """
    limit = workers or available_cores()
    jobs = enumerate(paths)
    pool: list[Worker] = []
    finished: dict[int, tuple[str, Any]] = {}
    next_to_give = 0
    try:
        while True:
            if monitor:
                monitor.check()
            while len(finished) < _MAX_AHEAD:
                worker = min(pool, key=lambda each: len(each.queue), default=None)
                is_full = worker is not None and len(worker.queue) >= _QUEUED_PER_WORKER
                if is_full or (job := next(jobs, None)) is None:
                    break
                if known and (result := known(job[1])) is not None:
                    finished[job[0]] = job[1], result
                    continue
                if worker is None or (worker.queue and len(pool) < limit):
                    pool.append(worker := Worker(task))
                worker.give(job)
            busy = {worker.connection: worker for worker in pool if worker.queue}
            if not busy and not finished:
                return
            for ready in wait(list(busy), timeout=0 if next_to_give in finished else 0.1):
                finished.update(busy[ready].take())  # type: ignore[index]
            while next_to_give in finished:
                yield finished.pop(next_to_give)
                next_to_give += 1
    finally:
        for worker in pool:
            worker.stop()


class Worker:
    """A process that runs one task, and is started again if a file crashes it."""

    def __init__(self, task: Callable[[str], Any], *, niceness: int = 10) -> None:
        self._settings = task, niceness
        self.queue: deque[tuple[int, str]] = deque()
        self._is_dismissed = False
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")  # forking a threaded program can hang
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, *self._settings), daemon=True)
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
            (index, path), *rest = self.queue
            self.stop()
            self._start()
            self.queue.clear()
            for job in rest:
                self.give(job)
            return {index: (path, ImageError(CRASHED))}
        if not self.has_started:
            self.has_started = True
            return {}
        if isinstance(outcome, GalMorphError) and not isinstance(outcome, ImageError):
            raise outcome
        index, path = self.queue.popleft()
        return {index: (path, outcome)}

    def interrupt(self) -> None:
        """Make a `call` in another thread raise Cancelled."""
        self._is_dismissed = True
        self.process.kill()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


def _serve(connection: Connection, task: Callable[[str], Any], niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    if hasattr(os, "nice"):
        os.nice(niceness)  # so that the window comes before a batch
    import cv2
    from threadpoolctl import threadpool_limits

    cv2.setNumThreads(0)
    threadpool_limits(1)
    with suppress(EOFError, OSError):  # the parent has gone
        connection.send("started")
        while True:
            connection.send(attempt(task, connection.recv()))


def attempt(task: Callable[[str], Result], path: str) -> Result | GalMorphError:
    """The task's result, or its failure as a value, so that one file spoils no other."""
    try:
        return task(path)
    except GalMorphError as error:
        return error
    except Exception as error:
        return ImageError(f"The image could not be analysed ({type(error).__name__}: {error}).")
