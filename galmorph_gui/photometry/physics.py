"""From apparent magnitudes, radii and redshifts to what the models see (Vavilova et al. 2021)."""

import json
from collections.abc import Mapping
from functools import cache
from itertools import combinations

import numpy as np
from numpy.polynomial.legendre import leggauss
from numpy.polynomial.polynomial import polyval2d

from galmorph_gui.arrays import Array
from galmorph_gui.locations import RESOURCES

BANDS = tuple("ugriz")
MAX_REDSHIFT = 0.5  # the K-corrections hold no further
# Each band's extinction over E(B − V), as SDSS computes it.
EXTINCTION_LAW = dict(zip(BANDS, (5.155, 3.793, 2.751, 2.086, 1.479), strict=True))
ABSOLUTE_MAGNITUDES = tuple(f"M_{band}" for band in BANDS)

_HUBBLE_DISTANCE, _MATTER = 299_792.458 / 71, 0.27  # c / H0 in Mpc, and Ωm, of flat ΛCDM

Quantities = dict[str, Array]  # one value for each galaxy, and NaN where it has none


def distance_modulus(redshift: Array) -> Array:
    """5 lg D_L + 25."""
    redshifts, megaparsecs_per_redshift = _distances()
    return 5 * np.log10(np.interp(redshift, redshifts, megaparsecs_per_redshift) * redshift) + 25  # type: ignore[no-any-return]


def k_correction(band: str, redshift: Array, magnitudes: Mapping[str, Array]) -> Array:
    """`magnitudes` are dereddened."""
    (blue, red), terms = _k_polynomials()[band]
    return np.asarray(polyval2d(redshift, magnitudes[blue] - magnitudes[red], terms))


def derive(
    magnitudes: Mapping[str, Array], redshift: Array | None, radii: tuple[Array, Array] | None
) -> Quantities:
    """From dereddened magnitudes, and R50 and R90 in arcseconds. Plain colours are rest-frame."""
    known = {"r": magnitudes["r"], **_colours(magnitudes, "observed ")}
    if radii is not None:
        area = 2.5 * np.log10(2 * np.pi * radii[0] ** 2)
        known["R50/R90"] = radii[0] / radii[1]
        known["observed surface brightness"] = magnitudes["r"] + area
    if redshift is not None:
        rest = {band: magnitudes[band] - k_correction(band, redshift, magnitudes) for band in BANDS}
        modulus = distance_modulus(redshift)
        known |= {f"M_{band}": rest[band] - modulus for band in BANDS}
        known |= {"redshift": redshift, **_colours(rest, "")}
        if radii is not None:
            known["surface brightness"] = rest["r"] + area - 10 * np.log10(1 + redshift)
    return known


def _colours(magnitudes: Mapping[str, Array], prefix: str) -> Quantities:
    return {f"{prefix}{a}-{b}": magnitudes[a] - magnitudes[b] for a, b in combinations(BANDS, 2)}


@cache
def _distances() -> tuple[Array, Array]:
    """D_L / z is nearly straight, so that a table of it is good to a millionth of a magnitude."""
    redshifts = np.linspace(0, MAX_REDSHIFT, 501)
    nodes, weights = leggauss(8)  # astropy's cosmology would take a second to import
    along = np.outer(redshifts, (nodes + 1) / 2)
    slowness = 1 / np.sqrt(_MATTER * (1 + along) ** 3 + 1 - _MATTER)
    return redshifts, _HUBBLE_DISTANCE * (1 + redshifts) * (slowness @ weights) / 2


@cache
def _k_polynomials() -> dict[str, tuple[list[str], Array]]:
    bands = json.loads((RESOURCES / "k_corrections.json").read_bytes())["bands"]
    return {band: (fit["colour"].split("-"), np.array(fit["terms"])) for band, fit in bands.items()}
