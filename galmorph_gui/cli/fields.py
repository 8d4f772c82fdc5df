"""What `classify --field` adds: a row for each source, and DS9 regions."""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from galmorph_gui.classify.fields import Field, FieldSource, survey_field
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.pool import map_files
from galmorph_gui.classify.positions import Positions
from galmorph_gui.classify.regions import write_regions
from galmorph_gui.classify.result import Result, result_columns, result_row
from galmorph_gui.cli import common
from galmorph_gui.errors import GalMorphError
from galmorph_gui.tables.columns import Row
from galmorph_gui.tables.writer import check_writable


class Survey:
    """The sources of every image, found before any is classified."""

    def __init__(
        self, paths: Iterable[str], options: argparse.Namespace, manifest: Manifest
    ) -> None:
        self._regions: Path | None = options.regions
        if self._regions:
            if self._regions.suffix.lower() != ".reg":
                raise GalMorphError(f"{self._regions} must end in .reg.")
            check_writable(self._regions)
        positions = Positions.read(options.positions) if options.positions else None
        self._manifest, self._failures = manifest, []
        self._sources: list[tuple[Field, FieldSource]] = []
        task = partial(survey_field, positions=positions)
        for path, field in map_files(task, paths, workers=options.workers):
            if isinstance(field, Field):
                self._sources += [(field, source) for source in field.sources]
                if not (field.sources or positions):
                    common.say(f"{path}: no source stands out from the noise.")
            else:
                self._failures.append((path, Result(error=str(field))))
        found = Counter(source.name for _, source in self._sources)
        if positions and (missing := Counter(positions.names) - found):
            common.say(f"{missing.total():,} positions lie in no image, such as “{min(missing)}”.")
        self.paths = [source.path for _, source in self._sources]
        self.total = len(self.paths) + len(self._failures)
        first, *rest = result_columns(manifest)
        self.columns = [first, ("id", str), ("x", float), ("y", float), *rest]

    def rows(self, results: Iterable[tuple[str, Result]]) -> Iterator[Row]:
        labelled = []
        for (field, source), (path, result) in zip(self._sources, results, strict=True):
            x, y = (round(value + field.is_fits, 2) for value in (source.x, source.y))
            answers = result_row(path, result, self._manifest)[3:]  # after path, ra and dec
            yield [path, source.name, x, y, source.ra, source.dec, *answers]
            labelled.append((field, source, result.prediction.label))
        for path, result in self._failures:
            yield [path, None, None, None, *result_row(path, result, self._manifest)[1:]]
        if self._regions:
            write_regions(self._regions, labelled)
