"""Find which object each file holds, reading only the files that the project does not know."""

from collections.abc import Iterable
from typing import NamedTuple

from galmorph_gui.classify.pool import map_files
from galmorph_gui.errors import GalMorphError
from galmorph_gui.images.files import file_state
from galmorph_gui.progress import Monitor
from galmorph_gui.review.project import Project


class Whereabouts(NamedTuple):
    """The files that an object has been seen in."""

    holding: list[str]
    gone: list[str]
    replaced: list[str]  # which hold something else now


def identify(
    project: Project, paths: Iterable[str], monitor: Monitor | None = None
) -> dict[str, str | GalMorphError]:
    """Each path's object key, or the reason that it has none."""
    known = {path: project.known_key(path) for path in paths}
    keys: dict[str, str | GalMorphError] = {path: key for path, key in known.items() if key}
    unknown = [path for path in known if path not in keys]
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


def whereabouts(project: Project, keys: Iterable[str]) -> dict[str, Whereabouts]:
    seen = {key: project.paths_of(key) for key in keys}
    now = identify(project, (path for paths in seen.values() for path in paths if file_state(path)))
    places = {key: Whereabouts([], [], []) for key in seen}
    for key, (holding, gone, replaced) in places.items():
        for path in seen[key]:
            (gone if path not in now else holding if now[path] == key else replaced).append(path)
    return places


def _read_key(path: str) -> tuple[str, str]:
    from galmorph_gui.images.reader import read_image

    return file_state(path), read_image(path).object_key
