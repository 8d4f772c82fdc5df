"""The sample cuts of Vavilova et al.'s section 2.1, and matching on the sky."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.errors import TableError

if TYPE_CHECKING:
    from galmorph_gui.photometry.catalogue import Catalogue


@dataclass(frozen=True)
class Cuts:
    paper: bool = False
    duplicates_within: float | None = None  # arcseconds

    def check(self, catalogue: Catalogue) -> None:
        if self.paper and "redshift" not in catalogue.quantities:
            raise TableError(f"The paper’s cuts need redshifts, and {catalogue.name} has none.")
        if self.duplicates_within and np.isnan(catalogue.positions).all():
            raise TableError(
                f"Duplicates are found by ra and dec in degrees, and {catalogue.name} has none."
            )

    def apply(self, catalogue: Catalogue) -> tuple[Array, dict[str, int]]:
        """Which rows stay, and how many each step drops."""
        self.check(catalogue)
        is_kept, dropped = np.ones(len(catalogue), bool), {}

        def keep(reason: str, passes: Array) -> None:
            dropped[reason] = int((is_kept & ~passes).sum())
            is_kept[~passes] = False

        known = catalogue.quantities
        if self.paper:
            keep("stars, or values missing", catalogue.is_usable)
            keep("redshift of 0.1 or more", known["redshift"] < 0.1)
            keep("M_r outside −24 to −13", (known["M_r"] > -24) & (known["M_r"] < -13))
            keep("r of 17.7 or fainter", known["r"] < 17.7)
        if radius := self.duplicates_within:
            keep(f"within {radius:g}″ of another row", ~_repeats(catalogue, is_kept, radius))
        return is_kept, dropped


def on_sphere(positions: Array) -> Array:
    """RA and Dec as points whose distances are, for close pairs, their angles in arcseconds."""
    ra, dec = np.radians(positions).T
    points: Array = np.c_[np.cos(dec) * np.cos(ra), np.cos(dec) * np.sin(ra), np.sin(dec)]
    return points * float(np.degrees(3600))


def _repeats(catalogue: Catalogue, is_kept: Array, radius: float) -> Array:
    """Of each close group, the first usable row is the original."""
    from scipy.spatial import KDTree

    rows = np.flatnonzero(is_kept & np.isfinite(catalogue.positions[:, 0]))
    rows = rows[np.argsort(~catalogue.is_usable[rows], kind="stable")]
    is_repeat = np.zeros(len(catalogue), bool)
    is_repeat[rows] = True
    rows = rows[np.sort(np.unique(catalogue.positions[rows] @ [1, 1j], return_index=True)[1])]
    is_repeat[rows] = False
    tree = KDTree(on_sphere(catalogue.positions[rows]))
    crowded = np.flatnonzero(
        np.isfinite(tree.query(tree.data, [2], distance_upper_bound=radius)[0])
    )
    for at in crowded:
        if not is_repeat[rows[at]]:
            is_repeat[rows[tree.query_ball_point(tree.data[at], radius)]] = True
            is_repeat[rows[at]] = False
    return is_repeat
