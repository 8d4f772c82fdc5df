"""Classify a catalogue's galaxies as early or late, from their photometry."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from galmorph_gui.cli import catalogues, common

if TYPE_CHECKING:
    from galmorph_gui.photometry.diagram import Boundaries


def add_arguments(parser: argparse.ArgumentParser) -> None:
    catalogues.add_catalogue(parser)
    common.add_output(parser)
    parser.add_argument(
        "--model", default="best", metavar="NAME_OR_DIR", help="see `galmorph models`"
    )
    parser.add_argument(
        "--fit-diagram", type=Path, metavar="TABLE", help="fit the boundaries to its column label"
    )


def run(options: argparse.Namespace) -> int:
    from galmorph_gui.classify.library import find_model
    from galmorph_gui.classify.photometric import classify_catalogue
    from galmorph_gui.review.catalogue_labels import exported
    from galmorph_gui.tables.text_rows import write_whole_csv
    from galmorph_gui.tables.whole_writer import check_target, write_whole

    manifest = find_model(options.model, "photometry")
    if options.output:
        check_target(options.output, options.catalogue)
    catalogue = catalogues.read(options)
    is_kept, dropped = catalogues.cuts(options).apply(catalogue)
    with common.progress_bars() as monitor:
        answers = classify_catalogue(catalogue, manifest, monitor)
    table, renamed = exported(
        answers, _boundaries(options), catalogues.corrected(options, catalogue)
    )
    table = table if is_kept.all() else table.filter(is_kept)
    if options.output:
        write_whole(options.output, table)
    else:
        write_whole_csv(sys.stdout.buffer, table)
    for old, new in renamed.items():
        common.say(f"The catalogue’s own column “{old}” is kept as “{new}”.")
    for reason, count in dropped.items():
        common.say(f"Dropped {count:,}: {reason}.")
    if failures := int((catalogue.errors[is_kept] != "").sum()):
        common.say(f"{failures:,} of {len(table):,} rows have no type: see the error column.")
    return 1 if failures else 0


def _boundaries(options: argparse.Namespace) -> "Boundaries":
    from galmorph_gui.photometry.diagram import Boundaries
    from galmorph_gui.photometry.labels import fitted_boundaries

    if options.fit_diagram:
        return fitted_boundaries(options.fit_diagram, dict(options.column))
    if options.project:
        from contextlib import closing

        from galmorph_gui.review.project import Project

        with closing(Project(options.project, create=False)) as project:
            return Boundaries.of(project.setting("boundaries", {}))
    return Boundaries()
