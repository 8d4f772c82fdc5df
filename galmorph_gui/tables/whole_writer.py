"""Write a table that is whole in memory, with its columns as they were read."""

import gzip
import io
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from galmorph_gui.errors import TableError
from galmorph_gui.tables.cells import AS_WRITTEN, to_text, typed
from galmorph_gui.tables.columns import FORMULA_START, ILLEGAL_IN_XML
from galmorph_gui.tables.writer import output_format, writing

_ROWS_PER_CHUNK = 50_000
_ASTROPY_FORMATS = {"FITS": "fits", "VOTable": "votable", "ECSV": "ascii.ecsv"}
_XML_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", ILLEGAL_IN_XML: " "}
_SIGNED_FIGURES = r"^[+-][\d:. ]*$"  # such as a declination, which no spreadsheet can run

_Cells = Callable[[pa.ChunkedArray, pa.Field], pa.ChunkedArray]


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
    fields = [field.with_type(pa.string()) for field in table.schema]
    header = pa.table([[name] for name in table.column_names], schema=pa.schema(fields))
    for part in (header, table):
        _write_rows(stream, part, _csv_cells, "", ",", "\r\n")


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

    # astropy is slow to write rows as text, so for plain columns it makes only the header.
    is_plain = kind != "FITS" and all(_is_number(c) or c.type == pa.string() for c in table.columns)
    with warnings.catch_warnings(action="ignore"):
        converted = to_astropy(table, text_as_bytes=kind == "FITS")
        buffer = io.StringIO() if kind == "ECSV" else io.BytesIO()
        (converted[:0] if is_plain else converted).write(buffer, format=_ASTROPY_FORMATS[kind])
    written = buffer.getvalue()
    content = written.encode() if isinstance(written, str) else written
    if is_plain and kind == "VOTable":
        head, end, tail = content.rpartition(b"</TABLE>")
        stream.write(head + b"<DATA><TABLEDATA>\n")
        _write_rows(stream, table, _xml_cells, "<TR><TD>", "</TD><TD>", "</TD></TR>\n")
        stream.write(b"</TABLEDATA></DATA>" + end + tail)
    else:
        stream.write(content)
        if is_plain:
            _write_rows(stream, table, _ecsv_cells, "", " ", "\n")


def _write_rows(
    stream: IO[bytes], table: pa.Table, cells_of: _Cells, start: str, between: str, end: str
) -> None:
    for at in range(0, len(table), _ROWS_PER_CHUNK):
        cells = map(cells_of, table.slice(at, _ROWS_PER_CHUNK).columns, table.schema)
        rows = pc.binary_join_element_wise(*cells, between).to_pylist()
        stream.write((start + (end + start).join(rows) + end).encode())


def _csv_cells(column: pa.ChunkedArray, field: pa.Field) -> pa.ChunkedArray:
    text = to_text(column)
    if _is_number(column):
        return text
    if field.metadata != AS_WRITTEN:
        guarded = pc.replace_substring_regex(text, f"^{FORMULA_START}", r"'\0")
        text = pc.if_else(pc.match_substring_regex(text, _SIGNED_FIGURES), text, guarded)
    needs_quotes = pc.match_substring_regex(text, '[,"\r\n]')
    return pc.if_else(needs_quotes, _quoted(text), text) if pc.any(needs_quotes).as_py() else text


def _ecsv_cells(column: pa.ChunkedArray, field: pa.Field) -> pa.ChunkedArray:
    return (
        column.cast(pa.string()).fill_null('""') if _is_number(column) else _quoted(to_text(column))
    )


def _xml_cells(column: pa.ChunkedArray, field: pa.Field) -> pa.ChunkedArray:
    text = to_text(column)
    for pattern, entity in () if _is_number(column) else _XML_ESCAPES.items():
        text = pc.replace_substring_regex(text, pattern, entity)
    return text


def _quoted(text: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")


def _is_number(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_floating(column.type) or pa.types.is_integer(column.type))
