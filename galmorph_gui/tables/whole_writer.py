"""Write a table that is whole in memory, with its columns as they were read."""

import io
import warnings
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from galmorph_gui.errors import TableError
from galmorph_gui.tables.cells import AS_WRITTEN, typed
from galmorph_gui.tables.columns import parquet_notes
from galmorph_gui.tables.text_rows import is_number, write_ecsv_rows, write_votable, write_whole_csv
from galmorph_gui.tables.writer import output_format, writing

_ASTROPY_FORMATS = {"VOTable": "votable", "ECSV": "ascii.ecsv"}


def check_target(path: Path, source: Path) -> None:
    """Cuts drop rows, and a title or a second extension is not read, so the source must stay."""
    output_format(path)
    if path.exists() and source.exists() and path.samefile(source):
        raise TableError(f"{path} is the catalogue itself: choose another name.")


def write_whole(path: Path, table: pa.Table) -> None:
    """The extension chooses the format. `path` is left as it was unless all goes well."""
    kind = output_format(path)
    with writing(path) as stream:
        if kind == "CSV":
            write_whole_csv(stream, table)
        else:
            try:
                _write_typed(stream, _with_types(table), kind)
            except OSError:
                raise
            except Exception as error:  # each library has its own kinds
                raise TableError(f"{kind} cannot hold this table ({error}): use CSV.") from error


def _with_types(table: pa.Table) -> pa.Table:
    for at, field in enumerate(table.schema):
        if field.metadata == AS_WRITTEN:
            table = table.set_column(at, field.name, typed(table[at]))
    return table


def _write_typed(stream: IO[bytes], table: pa.Table, kind: str) -> None:
    if kind == "Parquet":
        from pyarrow.parquet import write_table

        widths = {
            name: pc.max(pc.binary_length(column)).as_py() or 1
            for name, column in zip(table.column_names, table.columns, strict=True)
            if column.type == pa.string()
        }
        write_table(table.replace_schema_metadata(parquet_notes(widths)), stream)
        return
    from galmorph_gui.tables.astropy_tables import to_astropy

    # astropy is slow to write rows as text, so for plain columns it makes only the header.
    is_plain = all(is_number(c) or c.type == pa.string() for c in table.columns)
    with warnings.catch_warnings(action="ignore"):
        converted = to_astropy(table, text_as_bytes=kind == "FITS")
        if kind == "FITS":
            converted.write(stream, format="fits")
            return
        buffer = io.StringIO() if kind == "ECSV" else io.BytesIO()
        (converted[:0] if is_plain else converted).write(buffer, format=_ASTROPY_FORMATS[kind])
    written = buffer.getvalue()
    content = written.encode() if isinstance(written, str) else written
    if is_plain and kind == "VOTable":
        write_votable(stream, content, [table])
    else:
        stream.write(content)
        if is_plain:
            write_ecsv_rows(stream, table)
