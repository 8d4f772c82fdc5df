"""A column's cells as text, as numbers, or as the type that loses nothing."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galmorph_gui.arrays import Array

if TYPE_CHECKING:
    import pandas as pd

AS_WRITTEN = {b"galmorph": b"as written"}  # marks a column of CSV cells, whose type is unknown

_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
# As in identifiers and codes, which a float would round or strip of their zeros.
_ONLY_LOOKS_LIKE_A_NUMBER = r"^[+-]?(0\d+|\d{16,})$"


def to_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Empty where the value is missing."""
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
    try:
        text = column.cast(pa.string())
    except pa.ArrowNotImplementedError, pa.ArrowInvalid:  # lists, and bytes that are not text
        cells = [None if cell is None else str(cell) for cell in column.to_pylist()]
        text = pa.chunked_array([cells], pa.string())
    return text.fill_null("")


def to_numbers(column: pa.ChunkedArray | pd.Series) -> Array:
    """NaN where there is no number. Only for values under 1,000, whose comma must be decimal."""
    column = pa.chunked_array(column)
    if (numbers := _cast(column, pa.float64())) is None:
        text = _tidied(to_text(column))
        numbers = pc.if_else(pc.match_substring_regex(text, _NUMBER), text, None).cast(pa.float64())
    return np.array(numbers.to_numpy())


def typed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """CSV cells as whole numbers or floats if they all are, and otherwise as they were."""
    text = pc.if_else(pc.equal(column, ""), None, column)
    if (whole := _cast(text, pa.int64())) is not None and whole.cast(pa.string()).equals(text):
        return whole
    if (numbers := _cast(text, pa.float64())) is None and not has_unclear_commas(text):
        numbers = _cast(_tidied(text), pa.float64())
    if numbers is None:
        return column
    without_point = text.filter(pc.ascii_is_decimal(pc.ascii_ltrim(text, "+-")))
    is_code = pc.any(pc.match_substring_regex(without_point, _ONLY_LOOKS_LIKE_A_NUMBER)).as_py()
    return column if is_code else numbers


def has_unclear_commas(text: pa.ChunkedArray | pd.Series) -> bool:
    """The comma in 1,234 may be either kind, unless other cells settle it."""
    text = pa.chunked_array(text)
    has_comma = pc.match_substring(text, ",")
    may_group = pc.match_substring_regex(text, r"^-?[1-9]\d{0,2},\d{3}$")
    return bool(pc.any(has_comma).as_py() and has_comma.equals(may_group))


def _cast(column: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray | None:
    try:
        column.slice(0, 100).cast(kind, safe=False)  # Arrow fails slowly: on every cell in turn
        return column.cast(kind, safe=False)
    except pa.ArrowNotImplementedError, pa.ArrowInvalid:
        return None


def _tidied(text: pa.ChunkedArray) -> pa.ChunkedArray:
    text = pc.replace_substring(pc.utf8_trim(text, " \t\xa0'"), ",", ".")
    return pc.replace_substring(text, "−", "-")
