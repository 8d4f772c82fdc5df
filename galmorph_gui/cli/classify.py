"""Classify images, one row for each."""

import argparse
from collections.abc import Iterable
from contextlib import closing, nullcontext
from pathlib import Path

from galmorph_gui.cli import common
from galmorph_gui.errors import GalMorphError
from galmorph_gui.tables.columns import Row


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_images(parser)
    parser.add_argument(
        "--model", default="galmorph", metavar="NAME_OR_DIR", help="see `galmorph models`"
    )
    parser.add_argument(
        "--resume", action="store_true", help="do only what an interrupted run left undone"
    )
    common.add_project(parser, "keep the results in this project, and use its results and edits")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    parser.add_argument("--field", action="store_true", help="a row for every source in each image")
    parser.add_argument(
        "--positions", type=Path, metavar="TABLE", help="a row for each ra and dec, or x and y"
    )
    parser.add_argument("--regions", type=Path, metavar="F.reg", help="also write DS9 regions")


def run(options: argparse.Namespace) -> int:
    from galmorph_gui.classify.batch import classify_files
    from galmorph_gui.classify.journal import Journal
    from galmorph_gui.classify.library import find_model
    from galmorph_gui.classify.result import result_columns, result_row

    manifest = find_model(options.model)
    total = common.count_images(options.paths, options.output)
    journal_path = _journal_path(options)
    paths = common.images_in(options.paths, options.output)
    survey, edits = None, common.edits_of(options.project)
    if options.field or options.positions or options.regions:
        from galmorph_gui.cli.fields import Survey

        survey = Survey(paths, options, manifest)
        paths, total = iter(survey.paths), survey.total
    with (
        Journal(journal_path, manifest, takes_embeddings=bool(options.project))
        if journal_path
        else nullcontext() as journal,
        closing(
            classify_files(
                paths,
                manifest,
                journal,
                workers=options.workers,
                edits=edits,
                scheduler=options.scheduler,
            )
        ) as results,
    ):
        rows: Iterable[Row] = (result_row(path, result, manifest) for path, result in results)
        columns, rows = (
            (survey.columns, survey.rows(results)) if survey else (result_columns(manifest), rows)
        )
        try:
            status = common.write_image_rows(options.output, columns, rows, total)
        except KeyboardInterrupt as stop:
            if journal and not options.project:
                stop.add_note("Add --resume to go on from here.")
            raise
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
