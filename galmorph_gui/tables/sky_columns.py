"""Right ascension and declination, in decimal degrees or sexagesimal."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galmorph_gui.arrays import Array
from galmorph_gui.tables.cells import to_numbers, to_text

_SEXAGESIMAL = (
    r"^\s*'?(?P<sign>[+−-]?)(?P<whole>\d+)[ :hd°]+(?P<minutes>\d+)[ :m'′]+(?P<seconds>[\d.,]+)\D*$"
)


def to_degrees(ra: pa.ChunkedArray, dec: pa.ChunkedArray) -> Array:
    """(rows, 2), or NaN. Sexagesimal right ascensions are in hours."""
    return np.column_stack([_angles(pa.chunked_array(ra), 15), _angles(pa.chunked_array(dec), 1)])


def _angles(column: pa.ChunkedArray, degrees_per_unit: int) -> Array:
    angles = to_numbers(column)
    rest = np.flatnonzero(np.isnan(angles))
    sign, *parts = pc.extract_regex(to_text(column.take(rest)), _SEXAGESIMAL).flatten()
    sizes = sum(to_numbers(part) / 60**power for power, part in enumerate(parts))
    is_negative = np.asarray(pc.is_in(sign, pa.array(["-", "−"])))
    angles[rest] = np.where(is_negative, -1, 1) * degrees_per_unit * sizes
    return angles
