"""A table's rows as the text of CSV, ECSV or VOTable."""

from collections.abc import Callable, Iterable
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from galmorph_gui.tables.cells import AS_WRITTEN, to_text
from galmorph_gui.tables.columns import FORMULA_START

_ROWS_PER_CHUNK = 50_000
_XML_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", r"[\x00-\x08\x0b\x0c\x0e-\x1f]": " "}
_SIGNED_FIGURES = r"^[+-][\d:. ]*$"  # such as a declination, which no spreadsheet can run

_Cells = Callable[[pa.ChunkedArray, pa.Field], pa.ChunkedArray]


def write_whole_csv(stream: IO[bytes], table: pa.Table) -> None:
    """Cells that came from CSV go out as they came; other text is guarded from spreadsheets."""
    fields = [field.with_type(pa.string()) for field in table.schema]
    header = pa.table([[name] for name in table.column_names], schema=pa.schema(fields))
    for part in (header, table):
        _write_rows(stream, part, _csv_cells, "", ",", "\r\n")


def write_ecsv_rows(stream: IO[bytes], table: pa.Table) -> None:
    """Text is always quoted: astropy would take a row that starts with # for a comment."""
    _write_rows(stream, table, _ecsv_cells, "", " ", "\n")


def write_votable(stream: IO[bytes], empty: bytes, parts: Iterable[pa.Table]) -> None:
    """`empty` is the same VOTable without its rows."""
    head, end, tail = empty.rpartition(b"</TABLE>")
    stream.write(head + b"<DATA><TABLEDATA>\n")
    for part in parts:
        _write_rows(stream, part, _xml_cells, "<TR><TD>", "</TD><TD>", "</TD></TR>\n")
    stream.write(b"</TABLEDATA></DATA>" + end + tail)


def _write_rows(
    stream: IO[bytes], table: pa.Table, cells_of: _Cells, start: str, between: str, end: str
) -> None:
    for at in range(0, len(table), _ROWS_PER_CHUNK):
        cells = map(cells_of, table.slice(at, _ROWS_PER_CHUNK).columns, table.schema, strict=True)
        rows = pc.binary_join_element_wise(*cells, between).to_pylist()
        stream.write((start + (end + start).join(rows) + end).encode())


def _csv_cells(column: pa.ChunkedArray, field: pa.Field) -> pa.ChunkedArray:
    text = to_text(column)
    if is_number(column):
        return text
    if field.metadata != AS_WRITTEN:
        guarded = pc.replace_substring_regex(text, f"^{FORMULA_START}", r"'\0")
        text = pc.if_else(pc.match_substring_regex(text, _SIGNED_FIGURES), text, guarded)
    needs_quotes = pc.match_substring_regex(text, '[,"\r\n]')
    return pc.if_else(needs_quotes, _quoted(text), text) if pc.any(needs_quotes).as_py() else text


def _ecsv_cells(column: pa.ChunkedArray, field: pa.Field) -> pa.ChunkedArray:
    return (
        column.cast(pa.string()).fill_null('""') if is_number(column) else _quoted(to_text(column))
    )


def _xml_cells(column: pa.ChunkedArray, field: pa.Field) -> pa.ChunkedArray:
    text = to_text(column)
    for pattern, entity in () if is_number(column) else _XML_ESCAPES.items():
        text = pc.replace_substring_regex(text, pattern, entity)
    return text


def _quoted(text: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")


def is_number(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_floating(column.type) or pa.types.is_integer(column.type))
