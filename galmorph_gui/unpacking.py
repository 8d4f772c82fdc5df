"""Unpack gzip and bzip2 files, and refuse whatever would unpack to too much."""

import bz2
import gzip
import io
import shutil
import zlib
from typing import IO, Any

MAX_BYTES = 4 << 30
_HELD_UNMEASURED, _CHUNK = 256 << 20, 1 << 20

DAMAGED = (EOFError, zlib.error)  # what a broken stream raises, besides OSError


class TooLarge(OSError):
    def __str__(self) -> str:
        return f"it would unpack to more than {MAX_BYTES >> 30} GB, which is the limit"


def check_unpacked_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLarge


def is_packed(stored: IO[bytes]) -> bool:
    return _opened(stored) is not stored


def first_bytes(stored: IO[bytes], count: int) -> bytes:
    """Of the content, whether it is packed or not."""
    return bytes(_opened(stored).read(count))


def unpacked(stored: IO[bytes]) -> IO[bytes]:
    """The content, from its start. It is unpacked once, since every seek back would start again."""
    stream: IO[bytes] = _opened(stored)
    if stream is stored:
        return stored
    content = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        check_unpacked_size(stream.tell())
        if stream.tell() <= _HELD_UNMEASURED:
            content.write(chunk)
    stream.seek(content.tell())
    shutil.copyfileobj(stream, content, _CHUNK)
    content.seek(0)
    return content


def _opened(stored: IO[bytes]) -> Any:
    stored.seek(0)
    signature = stored.read(3)
    stored.seek(0)
    if signature.startswith(b"\x1f\x8b"):
        return gzip.open(stored)
    return bz2.open(stored) if signature == b"BZh" else stored
