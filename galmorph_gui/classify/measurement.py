"""A file's shape statistics as a row, and a batch of them."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from galmorph_gui.classify.pool import map_files
from galmorph_gui.errors import GalMorphError
from galmorph_gui.images.edit import NO_EDITS, Edits
from galmorph_gui.progress import Monitor
from galmorph_gui.tables.columns import Columns, Row

if TYPE_CHECKING:
    from galmorph_gui.morphology.shapes.psf import Psf

RATIOS = ("concentration", "asymmetry", "smoothness", "gini", "m20", "signal_to_noise")
RADII = (
    "petrosian_radius", "petrosian_semimajor", "half_light_radius", "half_light_semimajor",
    "r20", "r80",
)  # fmt: skip
OUTLINE = ("ellipticity", "position_angle_deg", "sky_position_angle_deg")
_UNITS = ("px", "arcsec")
STATISTICS = (
    *RATIOS,
    *(f"{radius}_{unit}" for radius in RADII for unit in _UNITS),
    *OUTLINE,
    "sersic_index",
    *(f"sersic_radius_{unit}" for unit in _UNITS),
    *(f"sersic_{name}" for name in OUTLINE),
    "sersic_chi2",
)
_PLACE = ("x", "y", "ra", "dec")
MEASURE_COLUMNS: Columns = [
    ("path", str),
    *((name, float) for name in _PLACE + STATISTICS),
    *((name, str) for name in ("planes", "flags", "error")),
]


@dataclass(frozen=True)
class Measurement:
    values: dict[str, float] = field(default_factory=dict)  # by column; only those that exist
    flags: tuple[str, ...] = ()
    planes: tuple[str, ...] = ()  # the error and quality HDUs that were used
    error: str | None = None

    @classmethod
    def of(cls, outcome: Measurement | GalMorphError) -> Measurement:
        return cls(error=str(outcome)) if isinstance(outcome, GalMorphError) else outcome

    @property
    def cells(self) -> Row:
        """The row from its statistics on."""
        numbers = map(self.values.get, STATISTICS)
        return [*numbers, ";".join(self.planes), ";".join(self.flags), self.error]

    def row(self, path: str) -> Row:
        return [path, *map(self.values.get, _PLACE), *self.cells]


def measure_files(
    paths: Iterable[str],
    psf: Psf | None,
    *,
    workers: int | None = None,
    monitor: Monitor | None = None,
    edits: Edits = NO_EDITS,
) -> Generator[tuple[str, Measurement]]:
    task = partial(measure_file, psf=psf, edits=edits)
    with closing(map_files(task, paths, workers=workers, monitor=monitor)) as outcomes:
        for path, outcome in outcomes:
            yield path, Measurement.of(outcome)


def measure_file(path: str, psf: Psf | None = None, edits: Edits = NO_EDITS) -> Measurement:
    """Runs in a worker, and imports the heavy libraries only there."""
    from galmorph_gui.classify.shapes import measure_source
    from galmorph_gui.images.reader import read_edited
    from galmorph_gui.morphology.segmentation import segment

    image = read_edited(path, edits)
    return measure_source(path, image, segment(image), psf)
