"""Write rows as a table, in flat memory, and whole or not at all."""

import csv
import gzip
import io
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from galmorph_gui.errors import TableError
from galmorph_gui.safe_writing import replacing
from galmorph_gui.tables.columns import Columns, Row, guard_text, valid_text
from galmorph_gui.tables.spool import Spool

FORMATS = {
    ".csv": "CSV",
    ".csv.gz": "CSV",
    ".fits": "FITS",
    ".fit": "FITS",
    ".vot": "VOTable",
    ".votable": "VOTable",
    ".xml": "VOTable",
    ".ecsv": "ECSV",
    ".parquet": "Parquet",
}


def output_format(path: Path) -> str:
    """The format that `path` asks for. Raises TableError if it cannot be written there."""
    name = path.name.lower()
    kind = next((kind for suffix, kind in FORMATS.items() if name.endswith(suffix)), None)
    if kind is None:
        raise TableError(f"{path} must end in one of: {', '.join(FORMATS)}.")
    check_writable(path)
    if kind == "FITS" and path.exists() and path.stat().st_size:
        from galmorph_gui.tables.astronomy_formats import holds_image

        if holds_image(path):
            raise TableError(f"{path} is an image, and images are never overwritten.")
    return kind


def check_writable(path: Path) -> None:
    if not path.parent.is_dir():
        raise TableError(f"The folder {path.parent} does not exist.")
    if path.exists() and not path.is_file():
        raise TableError(f"{path} is not a file.")
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise TableError(f"{path} cannot be written: it is read-only.")


def write_csv(stream: IO[bytes], columns: Columns, rows: Iterable[Row]) -> None:
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    try:
        writer = csv.writer(text)
        writer.writerow(guard_text(name) for name, _ in columns)
        for row in rows:
            writer.writerow(guard_text(valid_text(c)) if isinstance(c, str) else c for c in row)
    finally:
        text.detach()


def write_table(path: Path, columns: Columns, rows: Iterable[Row]) -> None:
    """The extension chooses the format. `path` is left as it was until every row has come."""
    kind = output_format(path)
    with _plain_errors(path), tempfile.TemporaryFile(dir=path.parent) as file:
        spool = Spool(file, columns, rows)
        with writing(path) as stream:
            _write_spool(stream, spool, kind)


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Packed, if the name ends in .gz."""
    with _plain_errors(path), replacing(path) as partial, partial.open("wb") as stream:
        if path.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", 4, stream) as packed:
                yield cast(IO[bytes], packed)
        else:
            yield stream


@contextmanager
def _plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TableError(f"{path} cannot be written: {error.strerror or error}.") from error


def _write_spool(stream: IO[bytes], spool: Spool, kind: str) -> None:
    rows = (row for chunk in spool.chunks() for row in chunk)
    if kind == "CSV":
        write_csv(stream, spool.columns, rows)
    else:
        from galmorph_gui.tables.astronomy_formats import WRITERS  # slow to import

        WRITERS[kind](stream, spool)
