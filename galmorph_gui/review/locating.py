"""Find the images that a table's rows mean, though the table was made somewhere else."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

from galmorph_gui.images.files import file_state, find_images, split_hdu
from galmorph_gui.progress import Monitor

PATH_COLUMN = ("path", "file", "filename", "filepath", "image")
# In an exported catalogue, `label` may be the model's guess.
LABEL_COLUMN = ("person_label", "label", "class")
_FOLDERS_COMPARED = 3

Ending = tuple[str, ...]  # a file's name, then its folders from the inside out


def locate(
    written: Sequence[str], folder: Path, known_paths: Iterable[str], monitor: Monitor
) -> list[list[str]]:
    """The files that fit each written path best: none, one, or several if it is ambiguous.

    A path is tried as it stands, and then by its ending, among known files and below `folder`.
    """
    locator, found = _Locator(written, folder, known_paths, monitor), []
    for done, text in enumerate(written):
        monitor.report("Finding images", done, len(written))
        found.append(locator.find(text) if text.strip() else [])
    return found


class _Locator:
    def __init__(
        self, written: Sequence[str], folder: Path, known_paths: Iterable[str], monitor: Monitor
    ) -> None:
        self._folder, self._known_paths, self._monitor = folder, known_paths, monitor
        self._named_folders = {_ending(text.strip())[1:2] for text in written} - {()}

    def find(self, written: str) -> list[str]:
        file, hdu = split_hdu(written.strip().replace("\\", "/"))
        suffix = f"[{hdu}]" if hdu else ""
        for text in dict.fromkeys([written, file + suffix]):
            for base in (self._folder, Path()):
                path = os.path.abspath(os.path.join(base, os.path.expanduser(text)))
                if os.path.isfile(split_hdu(path)[0]):
                    return [path]
        ending = _ending(file)
        for length in range(len(ending), 0, -1):
            fitting = self._by_ending.get(ending[:length], [])
            if length == 1 < len(ending):  # only the name fits, in some other folder
                if (self._folder / file).parent.is_dir():
                    break  # its own folder is here, and lacks it
                fitting = [
                    each for each in fitting if _ending(each)[1:2] not in self._named_folders
                ]
            if fitting:
                return [path + suffix for path in fitting[:10]]
        return []

    @cached_property
    def _by_ending(self) -> dict[Ending, list[str]]:
        below = find_images([os.path.abspath(self._folder)], by_content=False)
        index, seen = defaultdict(list), set()
        for path in chain(filter(file_state, self._known_paths), below):
            self._monitor.check()
            if path not in seen:
                seen.add(path)
                name, *folders = _ending(path)
                for spelling in {name, os.path.splitext(name)[0]}:
                    for count in range(len(folders) + 1):
                        index[spelling, *folders[:count]].append(path)
        return index


def _ending(path: str) -> Ending:
    parts = unicodedata.normalize("NFC", path).casefold().replace("\\", "/").split("/")
    return tuple(part for part in parts[::-1] if part != ".")[: _FOLDERS_COMPARED + 1] or ("",)
