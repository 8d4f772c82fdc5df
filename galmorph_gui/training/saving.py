"""Refuse a model's folder before the training rather than after it."""

import errno
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from galmorph_gui.errors import TrainingError

_FREE_BYTES_NEEDED = 300 << 20


def _check_room(folder: Path) -> None:
    existing = next(
        each for each in (folder.absolute(), *folder.absolute().parents) if each.exists()
    )
    tempfile.TemporaryFile(dir=existing).close()
    if shutil.disk_usage(existing).free < _FREE_BYTES_NEEDED:
        raise OSError(errno.ENOSPC, "No space left", str(existing))


@contextmanager
def saving_to(folder: Path) -> Iterator[None]:
    """Also puts a lack of memory or space in plain words."""
    try:
        _check_room(folder)
        yield
    except MemoryError as error:
        raise TrainingError("There is not enough memory: use fewer or smaller images.") from error
    except OSError as error:
        place = Path(error.filename).parent if error.filename else "A folder"
        if error.errno == errno.ENOSPC:
            raise TrainingError(
                "There is no disk space left: free some, and start again to go on."
            ) from error
        raise TrainingError(f"{place} cannot be written: {error.strerror}.") from error
