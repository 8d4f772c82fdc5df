"""Tell an image's format from its first bytes."""

import bz2
import gzip
import zlib
from contextlib import AbstractContextManager, nullcontext
from typing import IO, Any

FITS = (b"SIMPLE ",)
PICTURES = (b"\xff\xd8\xff", b"\x89PNG", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


def unpacked(stored: IO[bytes]) -> AbstractContextManager[Any]:
    signature = stored.read(3)
    stored.seek(0)
    if signature.startswith(b"\x1f\x8b"):
        return gzip.open(stored)
    return bz2.open(stored) if signature == b"BZh" else nullcontext(stored)


def starts_like_an_image(path: str) -> bool:
    try:
        with open(path, "rb") as stored, unpacked(stored) as stream:
            return bool(stream.read(9).startswith(FITS + PICTURES))
    except (OSError, EOFError, zlib.error):
        return False
