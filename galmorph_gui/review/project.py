"""The project store: people's marks with their history, the classes, and the known files."""

import getpass
import json
import os
from collections.abc import Container, Iterable, Iterator
from datetime import UTC, datetime
from itertools import chain, groupby
from pathlib import Path
from typing import Any, NamedTuple

from galmorph_gui.classify.database import stored_path
from galmorph_gui.errors import ProjectError
from galmorph_gui.images.files import file_state
from galmorph_gui.review.annotation import Annotation, Mark
from galmorph_gui.review.project_file import default_project, open_project_file


class LabelClass(NamedTuple):
    name: str
    key: str  # that labels with it; may be empty


class Step(NamedTuple):
    """One undoable action."""

    title: str
    object_keys: list[str]


DEFAULT_CLASSES = [
    LabelClass(name, str(number))
    for number, name in enumerate(("spiral", "elliptical", "edge-on", "odd", "non-galaxy"), 1)
]


def login_name() -> str:
    try:
        return getpass.getuser()
    except KeyError, OSError:  # a user with no name, as in some containers
        return "me"


class Project:
    """Every change is on disk when its method returns. Use it from one thread at a time."""

    def __init__(self, path: Path | None = None, me: str | None = None, *, create: bool = True):
        self.path = (path or default_project()).absolute()
        self._database = open_project_file(self.path, create=create)
        self.me: str = me or self.setting("last_labeller", login_name())
        self.transaction = self._database.transaction

    def close(self) -> None:
        self._database.close()

    def setting(self, name: str, default: Any) -> Any:
        rows = self._database.query("SELECT value FROM settings WHERE name = ?", name)
        return self._database.decoded(rows[0][0]) if rows else default

    def set_setting(self, name: str, value: object) -> None:
        with self.transaction():
            self._database.query("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    @property
    def classes(self) -> list[LabelClass]:
        return [LabelClass(*pair) for pair in self.setting("classes", DEFAULT_CLASSES)]

    @classes.setter
    def classes(self, classes: list[LabelClass]) -> None:
        self.set_setting("classes", classes)

    # Files

    def known_key(self, path: str) -> str | None:
        """The object in a file, if the file is as it was when it was last read."""
        query = "SELECT object FROM files WHERE path = ? AND state = ?"
        rows = self._database.query(query, stored_path(path), file_state(path))
        return rows[0][0] if rows else None

    def remember_files(self, files: Iterable[tuple[str, str, str]]) -> None:
        """Each is a path, its file state and its object key."""
        rows = [(stored_path(path), key, state) for path, state, key in files]
        with self.transaction():  # which writes nothing if nothing is new
            self._database.execute_many(
                "INSERT INTO files VALUES (?, ?, ?) "
                "ON CONFLICT DO UPDATE SET state = excluded.state WHERE state != excluded.state",
                rows,
            )

    def paths(self) -> list[str]:
        rows = self._database.query("SELECT DISTINCT path FROM files")
        return [os.fsdecode(path) for (path,) in rows]

    def paths_of(self, key: str) -> list[str]:
        """Every file that an object has been seen in."""
        rows = self._database.query("SELECT path FROM files WHERE object = ?", key)
        return [os.fsdecode(path) for (path,) in rows]

    def marked_keys(self, paths: Container[str]) -> dict[str, str]:
        """The objects in those of these files that have marks and have not changed."""
        rows = self._database.query(
            "SELECT * FROM files WHERE object IN (SELECT object FROM marks)"
        )
        files = ((os.fsdecode(path), state, key) for path, key, state in rows)
        return {
            path: key for path, state, key in files if path in paths and state == file_state(path)
        }

    # Marks

    @property
    def revision(self) -> int:
        return int(self._database.query("SELECT max(revision) FROM marks")[0][0] or 0)

    def marks(self, *, since: int = 0) -> Iterator[tuple[str, list[Mark]]]:
        """Each object changed after a revision, with all its marks, oldest first."""
        rows = self._database.query(
            "SELECT object, labeller, field, value, time FROM marks "
            "WHERE object IN (SELECT object FROM marks WHERE revision > ?) "
            "ORDER BY object, time, revision",
            since,
        )
        for key, group in groupby(map(Mark._make, rows), lambda mark: mark.object_key):
            yield key, list(group)

    def labellers(self) -> list[str]:
        return [name for (name,) in self._database.query("SELECT DISTINCT labeller FROM marks")]

    def hand_over(self, name: str) -> None:
        """Put my marks and their history under a name that has none yet."""
        with self.transaction():
            if name in self.labellers():
                raise ProjectError(f"{name} has labels here already, so yours keep their name.")
            query = self._database.query
            rename = "UPDATE marks SET labeller = ?, revision = ? WHERE labeller = ?"
            query(rename, name, self.revision + 1, self.me)
            query("UPDATE steps SET actor = ? WHERE actor = ?", name, self.me)
            for step_id, saved in query("SELECT id, changes FROM steps"):
                changes = self._database.decoded(saved)
                for mark in chain.from_iterable(changes):
                    mark[1] = name if mark[1] == self.me else mark[1]
                query("UPDATE steps SET changes = ? WHERE id = ?", json.dumps(changes), step_id)
        self.me = name

    def annotations(self, *, since: int = 0) -> dict[str, Annotation]:
        return {key: Annotation.of(marks, self.me) for key, marks in self.marks(since=since)}

    def current(self, mark: Mark) -> Mark:
        """What stands now in that mark's place."""
        query = "SELECT value, time FROM marks WHERE object = ? AND labeller = ? AND field = ?"
        rows = self._database.query(query, *mark[:3])
        return Mark(*mark[:3], *(rows[0] if rows else ("", "")))

    def apply(self, title: str, marks: Iterable[Mark]) -> Step:
        """Save marks as one step that can be undone."""
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        wanted = {mark[:3]: mark._replace(time=now) for mark in marks}
        with self.transaction():
            changes = [(self.current(mark), mark) for mark in wanted.values()]
            changes = [(before, after) for before, after in changes if before.value or after.value]
            if changes:
                self._write([after for _, after in changes])
                self._database.query(
                    "UPDATE steps SET state = 'dropped' WHERE actor = ? AND state = 'undone'",
                    self.me,
                )
                self._database.query(
                    "INSERT INTO steps (actor, state, title, changes) VALUES (?, 'done', ?, ?)",
                    *(self.me, title, json.dumps(changes)),
                )
        return Step(title, [after.object_key for _, after in changes])

    def undo(self) -> Step | None:
        """Take back my last step, even one from before a restart."""
        return self._retrace(backwards=True)

    def redo(self) -> Step | None:
        return self._retrace(backwards=False)

    def _retrace(self, *, backwards: bool) -> Step | None:
        old, new, direction = ("done", "undone", "DESC") if backwards else ("undone", "done", "ASC")
        with self.transaction():
            rows = self._database.query(
                "SELECT id, title, changes FROM steps WHERE actor = ? AND state = ? "
                f"ORDER BY id {direction} LIMIT 1",
                *(self.me, old),
            )
            if not rows:
                return None
            step_id, title, saved = rows[0]
            changes = [
                (Mark(*before), Mark(*after)) for before, after in self._database.decoded(saved)
            ]
            moves = [change[::-1] if backwards else change for change in changes]
            # What someone else has changed since stays as they left it.
            self._write([target for origin, target in moves if self.current(origin) == origin])
            self._database.query("UPDATE steps SET state = ? WHERE id = ?", new, step_id)
        return Step(title, [before.object_key for before, _ in changes])

    def _write(self, marks: list[Mark]) -> None:
        revision = self.revision + 1
        rows = [(*mark, revision) for mark in marks]
        self._database.execute_many("REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?)", rows)
