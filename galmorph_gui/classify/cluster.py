"""Run a task on many files on a Dask cluster whose workers see the same files and models."""

import os
import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterable
from functools import lru_cache
from itertools import islice
from typing import Any

from galmorph_gui.classify.worker import CRASHED, attempt, unless_fatal
from galmorph_gui.errors import GalMorphError, ImageError

_FILES_PER_JOB, _JOBS_PER_THREAD = 16, 4
_SECONDS_TO_CONNECT = 15


def map_on_cluster[Value](
    task: Callable[[str], Value],
    paths: Iterable[str],
    *,
    scheduler: str,
    known: Callable[[str], Value | None],
) -> Generator[tuple[str, Value | ImageError]]:
    """As `map_files`. Dask gives a lost worker's jobs to others."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise GalMorphError('A cluster needs Dask: pip install ".[cluster]"') from error
    packed, remaining = pickle.dumps(task), iter(paths)

    def submit(some: list[str]) -> Any:
        return some and client.submit(_run, packed, list(map(os.path.abspath, some)), pure=False)

    def outcomes(some: list[str], future: Any) -> list[Any]:
        try:
            return future.result() if some else []
        except KilledWorker:  # again and again, so one of its files must be to blame
            if len(some) == 1:
                return [ImageError(CRASHED)]
            return [outcomes([path], submit([path]))[0] for path in some]

    jobs: deque[tuple[list[tuple[str, Any]], list[str], Any]] = deque()
    try:
        with Client(scheduler, timeout=_SECONDS_TO_CONNECT) as client:  # type: ignore[no-untyped-call]
            while True:
                room = _JOBS_PER_THREAD * max(1, sum(client.nthreads().values())) - len(jobs)
                for _ in range(room):
                    if part := [(path, known(path)) for path in islice(remaining, _FILES_PER_JOB)]:
                        new = [path for path, result in part if result is None]
                        jobs.append((part, new, submit(new)))
                if not jobs:
                    return
                for _ in range(max(1, len(jobs) // _JOBS_PER_THREAD)):
                    part, new, future = jobs.popleft()
                    fresh = iter(outcomes(new, future))
                    for path, result in part:
                        yield path, unless_fatal(next(fresh)) if result is None else result
    except GalMorphError:
        raise
    except Exception as error:  # Dask passes on whatever its network and its workers raise
        raise GalMorphError(f"The cluster at {scheduler} cannot do the work: {error}") from error


def _run(packed: bytes, paths: list[str]) -> list[Any]:
    return [attempt(_unpacked(packed), path) for path in paths]


@lru_cache(maxsize=1)  # so that a worker loads its model once
def _unpacked(packed: bytes) -> Any:
    return pickle.loads(packed)
