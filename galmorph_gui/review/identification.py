"""Find which object each file holds, reading only the files that the project does not know."""

from collections.abc import Iterable

from galmorph_gui.classify.pool import attempt, map_files
from galmorph_gui.classify.result import file_state
from galmorph_gui.errors import GalMorphError
from galmorph_gui.progress import Monitor
from galmorph_gui.review.project import Project

_WORTH_WORKERS = 100  # fewer files are read sooner than worker processes start


def identify(
    project: Project, paths: Iterable[str], monitor: Monitor | None = None
) -> dict[str, str | GalMorphError]:
    """Each path's object key, or the reason that it has none."""
    known = {path: project.known_key(path) for path in paths}
    keys: dict[str, str | GalMorphError] = {path: key for path, key in known.items() if key}
    unknown = [path for path in known if path not in keys]
    outcomes: Iterable[tuple[str, tuple[str, str] | GalMorphError]]
    if len(unknown) < _WORTH_WORKERS:
        outcomes = ((path, attempt(_read_key, path)) for path in unknown)
    else:
        outcomes = map_files(_read_key, unknown, monitor=monitor)
    read = []
    for done, (path, outcome) in enumerate(outcomes, 1):
        if monitor:
            monitor.report("Reading images", done, len(unknown))
        if isinstance(outcome, GalMorphError):
            keys[path] = outcome
        else:
            keys[path] = outcome[1]
            read.append((path, *outcome))
    if read:
        project.remember_files(read)
    return keys


def _read_key(path: str) -> tuple[str, str]:
    from galmorph_gui.images.reader import read_image

    return file_state(path), read_image(path).object_key
