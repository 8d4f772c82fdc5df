"""The `*.galmorph` file: its tables, its format version, and the checks before it is opened."""

from pathlib import Path

from galmorph_gui.classify import journal
from galmorph_gui.classify.database import Database
from galmorph_gui.errors import ProjectError
from galmorph_gui.locations import user_folder

SUFFIX = ".galmorph"
FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"GalM")

_SCHEMA = (
    *journal.SCHEMA,
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
    # `revision` rises with every change, so that another window can fetch just those.
    """CREATE TABLE marks (
        object TEXT, labeller TEXT, field TEXT, value TEXT NOT NULL, time TEXT NOT NULL,
        revision INTEGER NOT NULL, PRIMARY KEY (object, labeller, field)) WITHOUT ROWID""",
    "CREATE INDEX marks_by_revision ON marks (revision)",
    # Each step holds its marks before and after, as JSON. Its state is done, undone or dropped.
    """CREATE TABLE steps (
        id INTEGER PRIMARY KEY, actor TEXT NOT NULL, state TEXT NOT NULL, title TEXT NOT NULL,
        changes TEXT NOT NULL)""",
    "CREATE INDEX steps_by_actor ON steps (actor, state)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


def default_project() -> Path:
    return user_folder() / f"default{SUFFIX}"


def open_project_file(path: Path, *, create: bool) -> Database:
    """Refuses a newer, foreign or damaged file, and leaves it untouched."""
    try:
        if create and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
        elif not path.is_file():
            raise ProjectError(f"There is no project file {path}.")
    except OSError as error:
        raise ProjectError(f"{path} cannot be opened: {error.strerror}.") from error
    database = Database(path)
    try:
        if _is_empty(database):
            with database.transaction():
                # Another window may have made the tables meanwhile.
                for statement in () if database.query("PRAGMA user_version")[0][0] else _SCHEMA:
                    database.query(statement)
        _check(database)
    except ProjectError:
        database.close()
        raise
    return database


def _is_empty(database: Database) -> bool:
    """Whether the file is new, or was left empty by a kill as it was being made."""
    try:
        return database.query("PRAGMA page_count") == [(0,)] and not database.path.stat().st_size
    except ProjectError as error:
        if getattr(error.__cause__, "sqlite_errorname", "") == "SQLITE_NOTADB":
            raise ProjectError(f"{database.path} is not a GalMorph project.") from error
        raise


def _check(database: Database) -> None:
    path = database.path
    if database.query("PRAGMA application_id") != [(_APPLICATION_ID,)]:
        raise ProjectError(f"{path} is not a GalMorph project.")
    if database.query("PRAGMA user_version")[0][0] > FORMAT_VERSION:
        raise ProjectError(f"{path} comes from a newer GalMorph: upgrade to open it.")
    if database.query("PRAGMA quick_check(1)") != [("ok",)]:
        raise ProjectError(f"{path} is damaged: restore it from a backup.")
