"""Results saved as they are made, in a project or in a file of their own."""

import json
import time
from collections.abc import Iterable, Iterator
from itertools import batched
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Self

from galmorph_gui.classify.database import Database, stored_path
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.prediction import Prediction
from galmorph_gui.classify.result import Result
from galmorph_gui.classify.votes import NO_VOTES, Votes
from galmorph_gui.images.files import file_state

if TYPE_CHECKING:
    from galmorph_gui.arrays import Array

# Raise this when a change to reading or segmentation changes results, so that they are redone.
PIPELINE_VERSION = 6
_SECONDS_BETWEEN_SAVES = 0.25

# Key columns come first: otherwise the integrity check of SQLite 3.40 reports false damage.
SCHEMA = (
    """CREATE TABLE IF NOT EXISTS files (
        path BLOB, object TEXT, state TEXT NOT NULL, PRIMARY KEY (path, object)) WITHOUT ROWID""",
    "CREATE INDEX IF NOT EXISTS files_by_object ON files (object)",
    """CREATE TABLE IF NOT EXISTS results (
        model TEXT, path BLOB, state TEXT NOT NULL, result TEXT NOT NULL,
        PRIMARY KEY (model, path)) WITHOUT ROWID""",
    """CREATE TABLE IF NOT EXISTS embeddings (
        encoder TEXT, object TEXT, embedding BLOB NOT NULL, PRIMARY KEY (encoder, object))""",
)
_EMBEDDING_TYPE, _EMBEDDINGS_AT_ONCE = "<f2", 900


class Journal:
    """One model's results. Errors are not kept, so a file that failed is tried again."""

    def __init__(self, path: Path, manifest: Manifest, *, takes_embeddings: bool = True) -> None:
        self._database, self.takes_embeddings = Database(path), takes_embeddings
        self._model = f"{manifest.fingerprint}/{PIPELINE_VERSION}"
        self._encoder = f"{manifest.encoder[:16]}/{PIPELINE_VERSION}"
        self._manifest = manifest
        self._unsaved: list[tuple[bytes, Result]] = []
        self._saved_at = 0.0
        with self._database.transaction():
            for statement in SCHEMA:
                self._database.query(statement)

    def recall(self, path: str) -> Result | None:
        """The saved result, unless the file has changed since. It has no embedding."""
        query = "SELECT state, result FROM results WHERE path = ? AND model = ?"
        for state, saved in self._database.query(query, stored_path(path), self._model):
            if state == file_state(path):
                return _decoded(saved, self._manifest)
        return None

    def embeddings(self, keys: Iterable[str | None]) -> Iterator[tuple[list[str], Array]]:
        """Those of these objects that the model's encoder has seen, a part at a time: their keys
        and their float16 rows.
        """
        import numpy as np

        for part in batched(filter(None, dict.fromkeys(keys)), _EMBEDDINGS_AT_ONCE, strict=False):
            query = "SELECT object, embedding FROM embeddings WHERE encoder = ? AND object IN "
            query += f"({','.join('?' * len(part))})"
            if rows := self._database.query(query, self._encoder, *part):
                values = np.frombuffer(b"".join([row for _, row in rows]), _EMBEDDING_TYPE)
                yield [key for key, _ in rows], values.reshape(len(rows), -1)

    def has_results(self) -> bool:
        return bool(
            self._database.query("SELECT 1 FROM results WHERE model = ? LIMIT 1", self._model)
        )

    def add(self, path: str, result: Result) -> None:
        if result.error is None:
            self._unsaved.append((stored_path(path), result))
        if time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES:
            self.save()

    def save(self) -> None:
        unsaved, self._unsaved = self._unsaved, []
        if not unsaved:
            return
        with self._database.transaction():
            self._database.execute_many(
                "REPLACE INTO results VALUES (?, ?, ?, ?)",
                [(self._model, path, each.file_state, _encoded(each)) for path, each in unsaved],
            )
            self._database.execute_many(
                "REPLACE INTO files VALUES (?, ?, ?)",
                [(path, each.object_key, each.file_state) for path, each in unsaved],
            )
            self._database.execute_many(
                "REPLACE INTO embeddings VALUES (?, ?, ?)",
                [
                    (self._encoder, each.object_key, embedding.astype(_EMBEDDING_TYPE).tobytes())
                    for _, each in unsaved
                    if (embedding := each.prediction.embedding) is not None
                ],
            )
        self._saved_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        try:
            self.save()
        finally:
            self._database.close()


def _encoded(result: Result) -> str:
    prediction = result.prediction
    answers = [*prediction.probabilities.values()], prediction.flags, [*prediction.details.values()]
    votes = [packed.hex()] if (packed := prediction.votes_if_galaxy.packed) else []
    fields = [result.object_key, result.ra, result.dec, *answers, *votes]
    return json.dumps(fields, separators=(",", ":"))


def _decoded(saved: str, manifest: Manifest) -> Result:
    key, ra, dec, probabilities, flags, details, *votes = json.loads(saved)
    prediction = Prediction(
        dict(zip(manifest.classes, probabilities, strict=False)),
        tuple(flags),
        dict(zip(manifest.details, details, strict=False)),
        Votes(manifest.questions, bytes.fromhex(votes[0])) if votes else NO_VOTES,
    )
    return Result(prediction, key, ra, dec)
