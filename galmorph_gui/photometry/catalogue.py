"""A catalogue as it was read, with each row's quantities, or the reason that it has none."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galmorph_gui.arrays import Array
from galmorph_gui.errors import TableError
from galmorph_gui.photometry.columns import (
    MAGNITUDE_NAMES,
    ColumnMap,
    Overrides,
    map_columns,
    role_of,
    with_bands,
)
from galmorph_gui.photometry.physics import BANDS, EXTINCTION_LAW, MAX_REDSHIFT, Quantities, derive
from galmorph_gui.tables.cells import to_numbers, to_text
from galmorph_gui.tables.names import find, listing
from galmorph_gui.tables.reader import naming, read_whole
from galmorph_gui.tables.sky_columns import to_degrees

PLACE_KEY, KEY_STEPS = "sky", 1e5  # a key is `sky:RA:Dec`, in these steps to the degree
_RADII = ("petroR50_r", "petroR90_r")
# What each kind of value must lie between.
_LIMITS = {
    **dict.fromkeys(BANDS, (5, 35, "an apparent magnitude")),
    **dict.fromkeys(_RADII, (0, 999, "a radius")),
    "redshift": (0, 99, "a positive redshift"),
}
_SDSS_STAR, _SDSS_TYPES = 6, (0, 3, 6)


@dataclass(frozen=True, eq=False)
class Catalogue:
    table: pa.Table
    cells: pa.Table  # the same, with a column for each band of those that hold all five
    columns: ColumnMap
    name: str
    quantities: Quantities = field(default_factory=dict)  # NaN in rows that cannot be classified
    flags: dict[str, Array] = field(default_factory=dict)  # a bool for each row
    errors: Array = field(default_factory=lambda: np.empty(0, object))  # empty text for none

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def is_usable(self) -> Array:
        return np.asarray(np.isfinite(self.quantities["r"]))

    def column(self, name: str) -> pa.ChunkedArray:
        names = self.cells.column_names
        if name in names:
            return self.cells[names.index(name)]
        if found := find(names, {name: [name]}):
            return self.cells[found[name][0]]
        raise TableError(f"{self.name} has no column “{name}”. {listing(names)}")

    def values(self, name: str) -> Array:
        """A quantity, or else one of the table's own columns, in which −9999 is missing."""
        if name in self.quantities:
            return self.quantities[name]
        numbers = to_numbers(self.column(name))
        return np.where(np.isfinite(numbers) & (numbers != -9999), numbers, np.nan)

    def numeric_columns(self) -> list[str]:
        """Judged by the first rows."""
        head = self.cells.slice(0, 100)
        pairs = zip(head.column_names, head.columns, strict=True)
        return [name for name, cells in pairs if name and np.isfinite(to_numbers(cells)).any()]

    @cached_property
    def positions(self) -> Array:
        """(rows, 2): RA and Dec in degrees, or NaN."""
        places, positions = self.columns.places, np.full((len(self), 2), np.nan)
        if "ra" in places and "dec" in places:
            ra, dec = to_degrees(self.cells[places["ra"]], self.cells[places["dec"]]).T
            is_known = (np.abs(ra) <= 360) & (np.abs(dec) <= 90) & ((ra != 0) | (dec != 0))
            positions[is_known] = np.c_[ra, dec][is_known]
        return positions

    @cached_property
    def keys(self) -> pa.Array:
        """Names each galaxy by its place, or else its magnitudes, in whatever file it is."""

        def joined(kind: str, values: Array, *more: pa.ChunkedArray) -> pa.Array:
            parts = (to_text(pa.chunked_array([part])) for part in np.round(values * KEY_STEPS).T)
            return pc.binary_join_element_wise(kind, *parts, *more, ":").combine_chunks()

        magnitudes = np.column_stack(
            [to_numbers(self.cells[self.columns.places[b]]) for b in BANDS]
        )
        # Missing magnitudes are all alike, so there the first column tells the rows apart.
        first = pc.if_else(self.is_usable, "", to_text(self.table[0]))
        is_placed = np.isfinite(self.positions[:, 0])
        return pc.if_else(
            is_placed, joined(PLACE_KEY, self.positions), joined("light", magnitudes, first)
        )


def read_catalogue(path: Path, overrides: Overrides | None = None) -> Catalogue:
    table = read_columns(path, overrides or {})
    with naming(path):
        return interpret(table, overrides or {}, path.name)


def read_columns(path: Path, overrides: Overrides) -> pa.Table:
    renamed = {role_of(name): [theirs] for name, theirs in overrides.items() if theirs}
    return read_whole(path, MAGNITUDE_NAMES | renamed)


def typed_galaxy(cells: Mapping[str, str]) -> Catalogue:
    """One row, from its values by role. A role that is left blank is left out."""
    given = {role: [text] for role, text in cells.items() if text.strip() or role in BANDS}
    return interpret(pa.table(given), {role: role for role in given}, "The galaxy")


def interpret(as_read: pa.Table, overrides: Overrides, name: str) -> Catalogue:
    table = with_bands(as_read)
    columns = map_columns(table, overrides)
    columns.check(table)
    has_radii = all(role in columns.places for role in _RADII)
    used = [
        role for role in _LIMITS if role in columns.places and (has_radii or role not in _RADII)
    ]
    values = {role: to_numbers(table[columns.places[role]]) for role in used}
    is_star = _stars(table, columns)
    errors = np.where(is_star, "", _errors(table, columns, values))
    is_usable = (errors == "") & ~is_star
    is_too_far = values.get("redshift", np.zeros(len(table))) > MAX_REDSHIFT
    values = {role: np.where(is_usable, each, np.nan) for role, each in values.items()}
    extinctions = _extinctions(table, columns)
    quantities = derive(
        {band: values[band] - np.nan_to_num(extinctions[band]) for band in BANDS},
        values.get("redshift"),
        (values[_RADII[0]], values[_RADII[1]]) if has_radii else None,
    )
    flags = {
        "not-a-galaxy": is_star,
        "substitute-magnitudes": is_usable & columns.has_substitutes,
        "no-extinction": is_usable & np.isnan(np.array([*extinctions.values()])).any(axis=0),
        "out-of-range": is_too_far & ~is_star,
    }
    return Catalogue(as_read, table, columns, name, quantities, flags, errors)


def _errors(table: pa.Table, columns: ColumnMap, values: Quantities) -> Array:
    """The first thing that is wrong with each row."""
    errors = np.full(len(table), "", object)

    def blame(is_wrong: Array, role: str, why: str) -> None:
        rows, name = np.flatnonzero(is_wrong & (errors == "")), columns.names[role]
        cells = to_text(table[columns.places[role]].take(rows)).to_pylist()
        errors[rows] = [
            f"{name} is {cell[:40]}, {why}." if cell.strip() else f"{name} is empty."
            for cell in cells
        ]

    for role, numbers in values.items():
        low, high, meaning = _LIMITS[role]
        blame(~((numbers > low) & (numbers < high)), role, f"which is not {meaning}")
    if "redshift" in values:
        why = f"and the K-corrections hold only up to {MAX_REDSHIFT}"
        blame(values["redshift"] > MAX_REDSHIFT, "redshift", why)
    if _RADII[0] in values:
        why = f"which is not less than {columns.names[_RADII[1]]}"
        blame(values[_RADII[0]] >= values[_RADII[1]], _RADII[0], why)
    return errors


def _extinctions(table: pa.Table, columns: ColumnMap) -> Quantities:
    """What is still to be taken off each band. One band's extinction gives all the others'."""
    given, reddening = {}, np.full(len(table), np.nan)
    for band in BANDS:
        if (at := columns.places.get(f"extinction_{band}")) is not None:
            values = to_numbers(table[at])
            given[band] = np.where((values >= 0) & (values < 99), values, np.nan)
            reddening = np.where(np.isnan(reddening), given[band] / EXTINCTION_LAW[band], reddening)
    extinctions = {}
    for band, ratio in EXTINCTION_LAW.items():
        own = given.get(band, np.nan)
        known = np.where(np.isnan(own), reddening * ratio, own)
        extinctions[band] = np.zeros(len(table)) if band in columns.dereddened else known
    return extinctions


def _stars(table: pa.Table, columns: ColumnMap) -> Array:
    is_star = np.zeros(len(table), bool)
    for role in columns.places.keys() & {"class", "type"}:
        column = table[columns.places[role]]
        words = r"^(b')?\W*(star|qso|quasar)s?([\s']*$|[_(])"
        is_star |= pc.match_substring_regex(to_text(column), words, ignore_case=True).to_numpy()
        codes = to_numbers(column)
        if np.isin(codes[codes > -99], _SDSS_TYPES).all():  # and so not Hubble stages
            is_star |= codes == _SDSS_STAR
    return is_star
