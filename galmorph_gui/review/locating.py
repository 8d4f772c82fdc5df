"""Find the image that a table's row means, though the table was made somewhere else."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile
from operator import eq
from pathlib import Path

from galmorph_gui.classify.result import file_state
from galmorph_gui.errors import ImageError
from galmorph_gui.images.files import find_images, split_hdu

PATH_COLUMN = ("path", "file", "filename", "filepath", "image")


class Locator:
    """Tries a path as it is written, then its name among known files, then below `folder`."""

    def __init__(self, folder: Path, known_paths: Iterable[str] = ()) -> None:
        self._folder = folder
        self._known_paths = known_paths

    def find(self, written: str) -> list[str]:
        """The files that fit best: more than one if the name is ambiguous."""
        for text in dict.fromkeys([written, written.strip().replace("\\", "/")]):
            for base in (self._folder, Path()):
                path = os.path.abspath(os.path.join(base, os.path.expanduser(text)))
                if text and os.path.isfile(split_hdu(path)[0]):
                    return [path]
        file, hdu = split_hdu(written.strip())
        parts = _parts(file)
        named = [path for path in self._known.get(parts[0], ()) if file_state(path)]
        named = named or self._below_folder.get(parts[0], [])
        if not named:
            raise ImageError("The file was not found.")
        shared = [sum(takewhile(bool, map(eq, parts[1:], _parts(path)[1:]))) for path in named]
        best = [path for path, count in zip(named, shared, strict=True) if count == max(shared)]
        return [f"{path}[{hdu}]" if hdu else path for path in best]

    @cached_property
    def _known(self) -> dict[str, list[str]]:
        return _by_name(self._known_paths)

    @cached_property
    def _below_folder(self) -> dict[str, list[str]]:
        return _by_name(find_images([os.path.abspath(self._folder)]))


def _parts(path: str) -> list[str]:
    """The file's name, then its folders from the inside out."""
    return unicodedata.normalize("NFC", path).casefold().replace("\\", "/").split("/")[::-1]


def _by_name(paths: Iterable[str]) -> dict[str, list[str]]:
    index = defaultdict(list)
    for path in paths:
        name = _parts(path)[0]
        for spelling in {name, os.path.splitext(name)[0]}:
            index[spelling].append(path)
    return index
