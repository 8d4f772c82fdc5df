"""Run a task on many files in worker processes, so that even a crash costs only its own file."""

from collections.abc import Callable, Generator, Iterable
from multiprocessing.connection import wait
from typing import Any

from galmorph_gui.classify.worker import MOST_TOGETHER, Worker
from galmorph_gui.cores import available_cores
from galmorph_gui.errors import ImageError
from galmorph_gui.progress import Monitor

_QUEUED_PER_WORKER = 2 * MOST_TOGETHER
_MAX_AHEAD = 512  # finished files that may wait for a slow one before them


def map_files[Value](
    task: Callable[[str], Value],
    paths: Iterable[str],
    *,
    workers: int | None = None,
    monitor: Monitor | None = None,
    known: Callable[[str], Value | None] | None = None,
) -> Generator[tuple[str, Value | ImageError]]:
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
                finished.update(busy[ready].take())
            while next_to_give in finished:
                yield finished.pop(next_to_give)
                next_to_give += 1
    finally:
        for worker in pool:
            worker.stop()
