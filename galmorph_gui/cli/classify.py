"""Classify images, one row for each."""

import argparse
from contextlib import closing, nullcontext
from pathlib import Path

from galmorph_gui.cli import common
from galmorph_gui.errors import GalMorphError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_images(parser)
    parser.add_argument(
        "--model", default="galmorph", metavar="NAME_OR_DIR", help="see `galmorph models`"
    )
    parser.add_argument(
        "--resume", action="store_true", help="do only what an interrupted run left undone"
    )
    common.add_project(parser, "keep the results in this project, and reuse those that it has")


def run(options: argparse.Namespace) -> int:
    from galmorph_gui.classify.batch import classify_files
    from galmorph_gui.classify.journal import Journal
    from galmorph_gui.classify.library import find_model
    from galmorph_gui.classify.result import result_columns, result_row

    manifest = find_model(options.model)
    total = common.count_images(options.paths, options.output)
    journal_path = _journal_path(options)
    paths = common.images_in(options.paths, options.output)
    with (
        Journal(journal_path, manifest) if journal_path else nullcontext() as journal,
        closing(classify_files(paths, manifest, journal, workers=options.workers)) as results,
    ):
        rows = (result_row(path, result, manifest) for path, result in results)
        status = common.write_image_rows(options.output, result_columns(manifest), rows, total)
    # A run that may be repeated, to mend its errors or to take in new files, keeps its journal.
    if journal_path and not (options.project or options.resume or status):
        journal_path.unlink(missing_ok=True)
    return status


def _journal_path(options: argparse.Namespace) -> Path | None:
    output: Path | None = options.output
    if options.project:
        from galmorph_gui.review.project import Project

        with closing(Project(options.project)) as project:
            return project.path
    if output is None:
        if options.resume:
            raise GalMorphError("--resume needs -o or --project, which say where the journal is.")
        return None
    path = output.with_name(f".{output.name}.journal")
    if not options.resume:
        path.unlink(missing_ok=True)
    return path
