"""Which of a catalogue's columns holds what."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from galmorph_gui.errors import TableError
from galmorph_gui.photometry.physics import BANDS
from galmorph_gui.tables.names import find, listing, plain

if TYPE_CHECKING:
    import pyarrow as pa

# The ways to name a set of five magnitudes, best first. In SDSS, `u` is short for `modelMag_u`.
_MAGNITUDES = ("modelMag_{}", "dered_{}", "{}", "{}mag", "cModelMag_{}", "petroMag_{}", "mag_{}")
MAGNITUDE_NAMES = {band: [form.format(band) for form in _MAGNITUDES] for band in BANDS}
ROLES = {
    **MAGNITUDE_NAMES,
    **{f"extinction_{band}": [f"extinction_{band}", f"ext_{band}"] for band in BANDS},
    "petroR50_r": ["petroR50_r", "petroTh50_r", "petroR50", "R50_r", "R50"],
    "petroR90_r": ["petroR90_r", "petroTh90_r", "petroR90", "R90_r", "R90"],
    "redshift": ["redshift", "z_spec", "specz", "zsp", "spec_redshift", "z", "z1"],
    "class": ["class", "spec_class", "spCl"],
    "type": ["type", "objc_type"],
    "ra": ["ra", "RAJ2000", "RA_ICRS", "ra_deg"],
    "dec": ["dec", "DEJ2000", "DECJ2000", "DE_ICRS", "dec_deg"],
}
_OVERRIDES = {plain(name): role for role, names in reversed(ROLES.items()) for name in names}
_IS_SUBSTITUTE = re.compile(r"cmodel|petro|psf|fiber|kron|(dev|exp|ap|auto)mag|^mag")
_LARGEST_REDSHIFT = 7  # a column `z` whose values are larger holds magnitudes

# NAME: THEIRS. NAME is any usual name of a role, and an empty THEIRS leaves the role out.
Overrides = Mapping[str, str]


@dataclass(frozen=True)
class ColumnMap:
    places: dict[str, int]  # by role
    names: dict[str, str]
    dereddened: frozenset[str]  # the bands whose extinction has been taken off already
    has_substitutes: bool

    def check(self, table: pa.Table) -> None:
        if missing := [band for band in BANDS if band not in self.places]:
            raise TableError(
                f"has no magnitudes in {', '.join(missing)}: it needs columns such as "
                f"“modelMag_{missing[0]}” or “{missing[0]}”. {listing(table.column_names)}"
            )

    def __str__(self) -> str:
        pairs = self.names.items()
        return ", ".join(name if name == role else f"{role}={name}" for role, name in pairs)


def role_of(name: str) -> str:
    if plain(name) not in _OVERRIDES:
        raise TableError(f"“{name}” is not a column’s role. The roles are: {', '.join(ROLES)}.")
    return _OVERRIDES[plain(name)]


def with_bands(table: pa.Table) -> pa.Table:
    """SDSS's FITS tables hold the five bands in one column. This adds a column for each."""
    import pyarrow.compute as pc

    for at, field in enumerate(table.schema):
        if getattr(field.type, "list_size", 0) == len(BANDS):
            table = table.set_column(at, f"{field.name}[]", table[at])
            for number, band in enumerate(BANDS):
                table = table.append_column(
                    f"{field.name}_{band}", pc.list_element(table[at], number)
                )
    return table


def map_columns(table: pa.Table, overrides: Overrides) -> ColumnMap:
    names = table.column_names
    said = {role_of(name): name for name in overrides}
    candidates = _recognised(table) | {
        role: _named(names, overrides[name]) for role, name in said.items()
    }
    for first, *others in filter(None, candidates.values()):
        if any(table[at] != table[first] for at in others):
            raise TableError(f"has more than one column called “{names[first]}”: rename one.")
    places = {role: candidates[role][0] for role in ROLES if candidates.get(role)}
    spellings = {
        band: {plain(names[places[band]]), plain(said.get(band, ""))}
        for band in BANDS
        if band in places
    }
    dereddened = [band for band, both in spellings.items() if "dered" in "".join(both)]
    return ColumnMap(
        places,
        {role: names[at] for role, at in places.items()},
        frozenset(dereddened),
        any(_IS_SUBSTITUTE.search(name) for both in spellings.values() for name in both),
    )


def _named(names: list[str], theirs: str) -> list[int]:
    if not theirs:
        return []
    exact = [at for at, name in enumerate(names) if name == theirs]
    if found := exact or find(names, {theirs: [theirs]}).get(theirs):
        return found
    raise TableError(f"has no column “{theirs}”. {listing(names)}")


def _recognised(table: pa.Table) -> dict[str, list[int]]:
    import pyarrow.compute as pc

    from galmorph_gui.tables.cells import to_numbers, to_text

    names = table.column_names
    as_magnitudes, as_redshifts = list(names), list(names)
    for at, name in enumerate(names):
        if plain(name) in ("z", "z1"):  # its values tell which it is
            values = to_numbers(table[at])
            known = values[(values > 0) & (values < 99)]
            is_magnitude = (
                np.median(known) > _LARGEST_REDSHIFT if len(known) else "i" in map(plain, names)
            )
            as_magnitudes[at], as_redshifts[at] = ("z", "") if is_magnitude else ("", "z")
    found = find(as_redshifts, {role: ROLES[role] for role in ROLES if role not in BANDS})
    for role in ("redshift", "petroR50_r", "petroR90_r") if len(table) > 1 else ():
        if role in found and not pc.any(pc.not_equal(to_text(table[found[role][0]]), "")).as_py():
            del found[role]  # a column with nothing in it
    forms = list(_MAGNITUDES)
    if not any(role.startswith("extinction") for role in found):
        forms.insert(0, "dered_{}")
    sets = [find(as_magnitudes, {band: [form.format(band)] for band in BANDS}) for form in forms]
    return max(sets, key=len) | found
