"""What the commands share: arguments, progress and output."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from galmorph_gui.errors import GalMorphError
from galmorph_gui.images.edit import Edits
from galmorph_gui.images.files import file_state, find_images
from galmorph_gui.progress import Monitor
from galmorph_gui.tables.columns import Columns, Row

if TYPE_CHECKING:
    from tqdm import tqdm

    from galmorph_gui.review.project import Project

_ERRORS_SHOWN = 5


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"must lie between {low} and {high}")
        return int(text)

    return number


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="a .csv, .fits, .vot, .ecsv or .parquet file (default: CSV on standard output)",
    )


def add_images(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="image files, or folders to search"
    )
    add_output(parser)
    parser.add_argument(
        "--workers", type=whole_number(1, 1024), metavar="N", help="processes (default: all cores)"
    )


def add_project(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--project", type=Path, metavar="F", help=purpose)


def opened(project: Path | None) -> AbstractContextManager[Project | None]:
    if project is None:
        return nullcontext()
    from galmorph_gui.review.project import Project

    return closing(Project(project, create=False))


def edits_of(path: Path | None) -> Edits:
    """People's corrections to the segmentation."""
    with opened(path) as project:
        if project is None:
            return {}
        from galmorph_gui.review.annotation import edits_in

        return edits_in(project.annotations())


def count_images(paths: list[str], output: Path | None) -> int:
    """Refuses, before any work, a run that could give no table."""
    from galmorph_gui.tables.writer import output_format

    if output:
        output_format(output)
    if not any(map(file_state, paths)):
        raise GalMorphError(f"{paths[0]} does not exist.")
    total = sum(1 for _ in images_in(paths, output))
    if total == 0:
        raise GalMorphError(f"There are no FITS, JPEG, PNG or TIFF files in {', '.join(paths)}.")
    return total


def images_in(paths: list[str], output: Path | None) -> Iterator[str]:
    """The images to read. A FITS table from an earlier run of the command is not one."""
    for path in find_images(paths):
        if not (output and path.endswith(output.name) and Path(path).resolve() == output.resolve()):
            yield path


def write_rows(output: Path | None, columns: Columns, rows: Iterable[Row]) -> None:
    from galmorph_gui.tables.writer import write_csv, write_table

    if output:
        write_table(output, columns, rows)
    else:
        write_csv(sys.stdout.buffer, columns, rows)


def write_image_rows(output: Path | None, columns: Columns, rows: Iterable[Row], total: int) -> int:
    """Write rows that start with a path and end with an error. Gives the exit status."""
    failures = 0

    def watched(monitor: Monitor) -> Iterator[Row]:
        nonlocal failures
        for done, row in enumerate(rows, 1):
            if row[-1] and (failures := failures + 1) <= _ERRORS_SHOWN:
                say(f"{row[0]}: {row[-1]}")
            monitor.report("Images", done, total)
            yield row

    with progress_bars(hidden=output is None and sys.stdout.isatty()) as monitor:
        write_rows(output, columns, watched(monitor))
    if failures:
        say(f"{failures:,} of {total:,} files could not be read: see the error column.")
    return 1 if failures else 0


def say(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(message, sys.stderr)


@contextmanager
def progress_bars(*, hidden: bool = False) -> Iterator[Monitor]:
    """A monitor that draws a bar for each stage, with its rate and the time left."""
    bars: list[tqdm] = []
    interval = 0.1 if sys.stderr.isatty() else 10  # a log file needs few lines

    def show(stage: str, done: int, total: int) -> None:
        if not bars and 0 < total == done:  # a single file should not wait for the import
            return
        from tqdm import tqdm

        if not bars or bars[0].desc != stage:
            while bars:
                bars.pop().close()
            bars.append(tqdm(desc=stage, total=total, unit="", delay=0.5, mininterval=interval))
        bars[0].update(done - bars[0].n)

    try:
        yield Monitor() if hidden else Monitor(on_progress=show)
    finally:
        while bars:
            bars.pop().close()
