"""What tables are made of, and how their text stays text."""

import os
import re
from collections.abc import Mapping, Sequence

Columns = Sequence[tuple[str, type[str] | type[float]]]
Row = Sequence[str | float | None]

FORMULA_START = r"'*[=+\-@\t\r]"
_starts_formula = re.compile(FORMULA_START).match


def parquet_notes(widths: Mapping[str, int]) -> dict[str, str]:
    """astropy reads Parquet's text columns by their widths."""
    return {f"table::len::{name}": str(width) for name, width in widths.items()}


def guard_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return "'" + text if _starts_formula(text) else text


def unguard_text(text: str) -> str:
    """Undo `guard_text`."""
    return text[1:] if text.startswith("'") and _starts_formula(text) else text


def valid_text(text: str) -> str:
    """Spell the undecodable bytes of a file name as `\\xe9`."""
    return text if text.isascii() else os.fsencode(text).decode(errors="backslashreplace")
