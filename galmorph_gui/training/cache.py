"""Arrays kept on disk between runs, so that features are computed once."""

import io
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.classify.database import Database
from galmorph_gui.classify.journal import PIPELINE_VERSION
from galmorph_gui.classify.manifest import sha256
from galmorph_gui.errors import ProjectError
from galmorph_gui.locations import cache_folder


class Cache:
    """If its disk is full or its file damaged, training goes on without it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._unsaved: list[tuple[str, bytes]] = []
        self._saved_at = time.monotonic()

    def get(self, key: str) -> Array | None:
        with suppress(ProjectError):
            for (saved,) in self._database.query(
                "SELECT array FROM arrays WHERE key = ?", _digest(key)
            ):
                return np.asarray(np.load(io.BytesIO(saved)))
        return None

    def put(self, key: str, array: Array) -> None:
        np.save(saved := io.BytesIO(), array)
        self._unsaved.append((_digest(key), saved.getvalue()))
        if time.monotonic() - self._saved_at > 1:
            self.save()

    def save(self) -> None:
        with suppress(ProjectError), self._database.transaction():
            self._database.query(
                "CREATE TABLE IF NOT EXISTS arrays (key TEXT PRIMARY KEY, array BLOB)"
            )
            self._database.execute_many("REPLACE INTO arrays VALUES (?, ?)", self._unsaved)
        self._unsaved, self._saved_at = [], time.monotonic()


@contextmanager
def open_cache(subject: str) -> Iterator[Cache]:
    """One file for each kind of feature."""
    folder = cache_folder() / "features"
    folder.mkdir(parents=True, exist_ok=True)
    with closing(
        Database(folder / f"{_digest(f'{subject}/{PIPELINE_VERSION}')}.sqlite")
    ) as database:
        cache = Cache(database)
        try:
            yield cache
        finally:
            cache.save()


def _digest(text: str) -> str:
    return sha256(ascii(text).encode())[:32]
