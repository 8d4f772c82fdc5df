"""Add columns to a table without losing any of its own."""

import pyarrow as pa

from galmorph_gui.arrays import Array


def with_columns(table: pa.Table, added: dict[str, Array]) -> tuple[pa.Table, dict[str, str]]:
    """An input column that has a new one's name is kept under another, which this also gives."""
    renamed: dict[str, str] = {}
    taken = {name.casefold() for name in added}  # as FITS compares them
    for at, field in enumerate(table.schema):
        name = field.name
        while name.casefold() in taken or (name != field.name and name in table.column_names):
            name = renamed[field.name] = f"{name}_input"
        table = table.set_column(at, field.with_name(name), table[at])
    for name, values in added.items():
        kind = pa.string() if values.dtype == object else None
        table = table.append_column(name, pa.array(values, kind, from_pandas=True))
    return table, renamed
