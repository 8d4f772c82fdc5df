"""Import or export a project's labels."""

import argparse
from contextlib import closing
from pathlib import Path

from galmorph_gui.cli import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    importing = actions.add_parser("import", help="read a table with the columns path and label")
    importing.add_argument("table", type=Path, metavar="TABLE")
    importing.add_argument(
        "--labeller", metavar="NAME", help="for rows that name nobody (default: the table's name)"
    )
    importing.add_argument(
        "--images", type=Path, metavar="DIR", help="where to look (default: the table's folder)"
    )
    importing.add_argument(
        "--overwrite", action="store_true", help="replace what the same labeller said before"
    )
    exporting = actions.add_parser("export", help="write a row for each image and labeller")
    common.add_output(exporting)
    for action in (importing, exporting):
        common.add_project(action, "the project (default: the one in your data folder)")


def run(options: argparse.Namespace) -> int:
    return _import(options) if options.action == "import" else _export(options)


def _import(options: argparse.Namespace) -> int:
    from galmorph_gui.review.importing import import_labels, read_labels
    from galmorph_gui.review.project import Project

    rows = read_labels(options.table)
    with closing(Project(options.project)) as project, common.progress_bars() as monitor:
        report = import_labels(
            project,
            rows,
            options.images or options.table.parent,
            options.labeller or options.table.name,
            overwrite=options.overwrite,
            monitor=monitor,
        )
    common.say("\n".join(report.lines()))
    if not report.problems:
        return 0
    return 1 if report.paths else 2


def _export(options: argparse.Namespace) -> int:
    from galmorph_gui.review.exporting import LABEL_COLUMNS, label_rows
    from galmorph_gui.review.project import Project

    with closing(Project(options.project, create=options.project is None)) as project:
        common.write_rows(options.output, LABEL_COLUMNS, label_rows(project))
    return 0
