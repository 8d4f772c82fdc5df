"""Finding image files, and the `file.fits[HDU]` notation."""

import os
import re
from collections.abc import Iterable, Iterator

from galmorph_gui.images.signatures import starts_like_an_image

SUFFIXES = (".fits", ".fit", ".fts", ".fz", ".jpg", ".jpeg", ".png", ".tif", ".tiff")
PACKED_SUFFIXES = (".gz", ".bz2")
_ENDINGS = tuple(suffix + packing for packing in ("", *PACKED_SUFFIXES) for suffix in SUFFIXES)


def split_hdu(path: str) -> tuple[str, str | None]:
    """`a.fits[SCI]` -> (`a.fits`, `SCI`), unless a file really has that name.

    A section's brackets stay with the HDU's: `SCI][1:9,1:9`.
    """
    match = re.fullmatch(r"(.+)\[([^\[\]]+)\]", path, re.DOTALL)
    if match is None or os.path.lexists(path):
        return path, None
    file, before = split_hdu(match[1])
    return file, match[2] if before is None else f"{before}][{match[2]}"


def file_state(path: str) -> str:
    """Changes whenever the file does. Empty if there is no such file."""
    try:
        status = os.stat(split_hdu(path)[0])
    except OSError, ValueError:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def has_image_suffix(name: str) -> bool:
    return name.lower().endswith(_ENDINGS)


def find_images(paths: Iterable[str], *, by_content: bool = True) -> Iterator[str]:
    """Each file named, and each image file below each folder, in name order.

    Either its suffix or its content makes a file an image. Hidden files are passed over,
    and a folder is entered once however many links lead to it.
    A folder that cannot be listed is given as it is, so that it gets a row with an error.
    """
    entered: set[str] = set()
    named = dict.fromkeys(paths)
    for path in named:
        if os.path.isdir(path):
            yield from (found for found in _walk(path, entered, by_content) if found not in named)
        else:
            yield path


def _walk(folder: str, entered: set[str], by_content: bool) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in entered:
        return
    entered.add(real)
    files, folders = [], []
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith("."):
                    continue
                # The first test needs no call to the disk, and settles nearly every entry.
                if has_image_suffix(entry.name) and not entry.is_dir(follow_symlinks=False):
                    files.append(entry.name)
                elif os.path.isdir(entry):
                    folders.append(entry.name)
                elif by_content and os.path.isfile(entry) and starts_like_an_image(entry.path):
                    files.append(entry.name)
    except OSError:
        yield folder
        return
    prefix = os.path.join(folder, "")
    yield from (prefix + name for name in sorted(files))
    for name in sorted(folders):
        yield from _walk(prefix + name, entered, by_content)
