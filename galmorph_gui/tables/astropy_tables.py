"""Between astropy's tables and Arrow's, keeping types, missing values, units and descriptions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from astropy.table import Column, MaskedColumn, Table

from galmorph_gui.tables.cells import to_text

_NOTES = ("unit", "description")


def from_astropy(table: Table, chosen: Sequence[int]) -> pa.Table:
    fields, arrays = [], []
    for column in (table.columns[at] for at in chosen):
        notes = {name: str(note) for name in _NOTES if (note := getattr(column.info, name, None))}
        arrays.append(_to_arrow(column))
        fields.append(pa.field(column.info.name, arrays[-1].type, metadata=notes))
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields))


def to_astropy(table: pa.Table, *, text_as_bytes: bool) -> Table:
    converted = Table()
    for number, (field, cells) in enumerate(zip(table.schema, table.columns, strict=True), 1):
        known = field.metadata or {}
        notes = {name: known[name.encode()].decode() for name in _NOTES if name.encode() in known}
        values = _to_numpy(cells.combine_chunks(), text_as_bytes)
        kind = MaskedColumn if np.ma.is_masked(values) else Column
        name = field.name or f"column_{number}"
        converted.add_column(kind(values, name, **notes), rename_duplicate=True, copy=False)
    return converted


def _to_arrow(column: Any) -> pa.Array:
    values = np.ma.asarray(column if isinstance(column, np.ndarray) else list(map(str, column)))
    flat, is_missing = np.asarray(values.data).ravel(), np.ma.getmaskarray(values).ravel()
    if flat.dtype.kind == "S":
        flat = np.strings.decode(flat, errors="backslashreplace")
    elif flat.dtype.kind not in "biufU":
        flat = np.array([each if isinstance(each, str) else str(each) for each in flat], object)
    array = pa.array(flat.astype(flat.dtype.newbyteorder("=")), mask=is_missing)
    for length in values.shape[:0:-1]:
        array = pa.FixedSizeListArray.from_arrays(array, length)
    return array


def _to_numpy(array: pa.Array, text_as_bytes: bool) -> Any:
    array = array.cast(pa.int16()) if array.type == pa.int8() else array  # or FITS makes it logical
    kind = array.type
    if pa.types.is_fixed_size_list(kind):
        cells = _to_numpy(array.values, text_as_bytes)
        return cells.reshape(-1, kind.list_size, *cells.shape[1:])
    if pa.types.is_floating(kind):
        return np.ma.array(array.to_numpy(False), mask=array.is_null().to_numpy(False))
    if pa.types.is_integer(kind) or (pa.types.is_boolean(kind) and not array.null_count):
        values = array.fill_null(pa.scalar(0).cast(kind)).to_numpy(False)
        # FITS writes one number for "missing", so it must be one that the column lacks.
        unused = None
        if array.null_count:
            limits = np.iinfo(values.dtype)
            unused = limits.max if limits.min in values else limits.min
        return np.ma.array(values, mask=array.is_null().to_numpy(False), fill_value=unused)
    text = to_text(pa.chunked_array([array]))
    return np.array(text.cast(pa.binary()) if text_as_bytes else text).astype(
        bytes if text_as_bytes else str
    )
