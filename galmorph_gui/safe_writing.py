"""Write a file whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a hidden name to write to. It replaces `path` only once it is complete and on disk."""
    path = path.resolve()  # keep a symbolic link, and write to what it points at
    partial = path.with_name(f".{secrets.token_hex(4)}-{path.name[-100:]}")
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        if path.exists():
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_file(path: Path, content: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content)
