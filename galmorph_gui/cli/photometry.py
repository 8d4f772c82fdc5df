"""Classify a catalogue's galaxies as early or late, from their photometry."""

import argparse
import sys
from pathlib import Path

from galmorph_gui.cli import catalogues, common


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
    from galmorph_gui.photometry.diagram import Boundaries
    from galmorph_gui.photometry.labels import fitted_boundaries
    from galmorph_gui.review.catalogue_labels import exported
    from galmorph_gui.tables.text_rows import write_whole_csv
    from galmorph_gui.tables.whole_writer import check_target, write_whole

    manifest = find_model(options.model, "photometry")
    if options.output:
        check_target(options.output, options.catalogue)
    catalogue = catalogues.read(options)
    with common.opened(options.project) as project:
        corrected = catalogues.corrected(project, catalogue)
        boundaries = Boundaries.of(project.setting("boundaries", {}) if project else {})
    if options.fit_diagram:
        boundaries = fitted_boundaries(options.fit_diagram, dict(options.column))
    is_kept, dropped = catalogues.cuts(options).apply(catalogue)
    with common.progress_bars() as monitor:
        answers = classify_catalogue(catalogue, manifest, monitor)
    table, renamed = exported(answers, boundaries, corrected)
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
