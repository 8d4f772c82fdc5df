"""Write a table that is whole in memory, with its columns as they were read."""

import gzip
import io
import warnings
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from galmorph_gui.errors import TableError
from galmorph_gui.tables.cells import AS_WRITTEN, to_text, typed
from galmorph_gui.tables.columns import FORMULA_START
from galmorph_gui.tables.writer import output_format, writing

_ROWS_PER_CHUNK = 50_000
_ASTROPY_FORMATS = {"FITS": "fits", "VOTable": "votable", "ECSV": "ascii.ecsv"}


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
        elif kind == "gzipped CSV":
            with gzip.GzipFile("", "wb", 4, stream) as packed:
                write_whole_csv(packed, table)  # type: ignore[arg-type]
        else:
            try:
                _write_typed(stream, _with_types(table), kind)
            except OSError:
                raise
            except Exception as error:  # each library has its own kinds
                raise TableError(f"{kind} cannot hold this table ({error}): use CSV.") from error


def write_whole_csv(stream: IO[bytes], table: pa.Table) -> None:
    """Cells that came from CSV go out as they came; other text is guarded from spreadsheets."""
    is_as_written = [field.metadata == AS_WRITTEN for field in table.schema]
    names = [pa.chunked_array([[name]]) for name in table.column_names]
    chunks = (table.slice(at, _ROWS_PER_CHUNK) for at in range(0, len(table), _ROWS_PER_CHUNK))
    for columns in (names, *(chunk.columns for chunk in chunks)):
        cells = map(_csv_cells, columns, is_as_written)
        stream.write(
            "\r\n".join([*pc.binary_join_element_wise(*cells, ",").to_pylist(), ""]).encode()
        )


def _csv_cells(column: pa.ChunkedArray, is_as_written: bool) -> pa.ChunkedArray:
    text = to_text(column)
    if pa.types.is_floating(column.type) or pa.types.is_integer(column.type):
        return text
    if not is_as_written:
        text = pc.replace_substring_regex(text, f"^{FORMULA_START}", r"'\0")
    needs_quotes = pc.match_substring_regex(text, '[,"\r\n]')
    if not pc.any(needs_quotes).as_py():
        return text
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(needs_quotes, quoted, text)


def _with_types(table: pa.Table) -> pa.Table:
    for at, field in enumerate(table.schema):
        if field.metadata == AS_WRITTEN:
            table = table.set_column(at, field.name, typed(table[at]))
    return table


def _write_typed(stream: IO[bytes], table: pa.Table, kind: str) -> None:
    if kind == "Parquet":
        from pyarrow.parquet import write_table

        # astropy reads text columns by these widths.
        widths = {
            f"table::len::{name}": str(pc.max(pc.binary_length(column)).as_py() or 1)
            for name, column in zip(table.column_names, table.columns, strict=True)
            if column.type == pa.string()
        }
        write_table(table.replace_schema_metadata(widths), stream)
        return
    from galmorph_gui.tables.astropy_tables import to_astropy

    with warnings.catch_warnings(action="ignore"):
        converted = to_astropy(table, text_as_bytes=kind == "FITS")
        buffer = io.StringIO() if kind == "ECSV" else io.BytesIO()
        converted.write(buffer, format=_ASTROPY_FORMATS[kind])
    content = buffer.getvalue()
    stream.write(content.encode() if isinstance(content, str) else content)
