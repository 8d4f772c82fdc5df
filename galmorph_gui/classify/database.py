"""SQLite as projects and journals use it."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from galmorph_gui.errors import ProjectError


def stored_path(path: str) -> bytes:
    """An absolute path as bytes, since a file's name need not be valid text."""
    return os.fsencode(os.path.abspath(path))


class Database:
    """One connection, for one thread at a time.

    It keeps SQLite's rollback journal: unlike a write-ahead log, that is safe on network
    folders and leaves every commit in the one file that people copy.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._plain_errors():
            self._connection = sqlite3.connect(
                path, timeout=30, isolation_level=None, check_same_thread=False
            )

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._plain_errors():
            return self._connection.execute(sql, values).fetchall()

    def execute_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        with self._plain_errors():
            self._connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """On disk, whole, when the block ends; or not at all. Inner blocks join the outer."""
        if self._connection.in_transaction:
            yield
            return
        self.query("PRAGMA synchronous = EXTRA")
        self.query("BEGIN IMMEDIATE")
        with self._plain_errors(), self._connection:
            yield

    def decoded(self, saved: str) -> Any:
        """A JSON cell."""
        with self._plain_errors():
            return json.loads(saved)

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, UnicodeDecodeError, json.JSONDecodeError) as error:
            is_damaged = type(error) is sqlite3.DatabaseError or isinstance(error, ValueError)
            problem = "is damaged" if is_damaged else "cannot be read or saved"
            raise ProjectError(f"{self.path} {problem}: {error}.") from error
