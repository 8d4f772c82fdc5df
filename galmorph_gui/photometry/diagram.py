"""The three-way method: two boxes in the plane of g − i and R50/R90, with spirals between."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.errors import TableError
from galmorph_gui.photometry.physics import Quantities
from galmorph_gui.photometry.types import EARLY, LATE_SPIRAL, SPIRAL

AXES = ("g-i", "R50/R90")
# Of the late types that the paper's own diagram found, 60,812 were late spirals and 112,240 not.
_LATE_SPIRAL_SHARE = 60_812 / (60_812 + 112_240)
_FEWEST, _CANDIDATES = 4, 200


class Corner(NamedTuple):
    colour: float
    inverse_concentration: float


@dataclass(frozen=True)
class Boundaries:
    """The defaults are what `fit` gives for the bundled models' training galaxies."""

    early: Corner = Corner(1.023, 0.338)  # early types are redder and more concentrated
    late_spiral: Corner = Corner(0.863, 0.338)  # late spirals are bluer and less so

    @classmethod
    def of(cls, saved: Mapping[str, Sequence[float]]) -> Boundaries:
        return cls(**{name: Corner(*corner) for name, corner in saved.items()})

    def classify(self, quantities: Quantities) -> Array:
        """Empty text for a row that is not on the diagram."""
        points = _points(quantities)
        tests = [
            (points[:, 0] > self.early[0]) & (points[:, 1] < self.early[1]),
            (points[:, 0] < self.late_spiral[0]) & (points[:, 1] > self.late_spiral[1]),
            np.isfinite(points).all(axis=1),
        ]
        kinds: Array = np.array([EARLY, LATE_SPIRAL, SPIRAL, ""], object)[
            np.select(tests, range(3), 3)
        ]
        return kinds

    @classmethod
    def fit(cls, quantities: Quantities, labels: Array) -> Boundaries:
        """The corners that get the most of these finest types right.

        Without late spirals among them, that box takes the paper's share of the late types.
        """
        points = _points(quantities)
        is_known = np.isfinite(points).all(axis=1) & (labels != "")
        points, labels = points[is_known], labels[is_known]
        early, late = points[labels == EARLY], points[labels != EARLY]
        if min(len(early), len(late)) < _FEWEST:
            raise TableError(
                f"Fitting the boundaries needs {_FEWEST} early and {_FEWEST} late types "
                "that have radii and redshifts."
            )
        first = _best_corner(early, late, np.array([1, -1]))
        spirals, late_spirals = points[labels == SPIRAL], points[labels == LATE_SPIRAL]
        if min(len(spirals), len(late_spirals)) >= _FEWEST:
            return cls(first, _best_corner(late_spirals, spirals, np.array([-1, 1])))
        colours = np.where(late[:, 1] > first[1], late[:, 0], late[:, 0].max())
        return cls(
            first, Corner(round(float(np.quantile(colours, _LATE_SPIRAL_SHARE)), 3), first[1])
        )


def _points(quantities: Quantities) -> Array:
    return np.column_stack([quantities.get(axis, quantities["r"] * np.nan) for axis in AXES])


def _best_corner(inside: Array, outside: Array, towards: Array) -> Corner:
    """`towards` is the direction, along each axis, in which the box lies from its corner."""
    points = np.vstack([inside, outside]) * towards
    votes = np.repeat([1, -1], [len(inside), len(outside)])
    counts, *edges = np.histogram2d(points[:, 0], points[:, 1], _CANDIDATES, weights=votes)
    gains = counts[::-1, ::-1].cumsum(0).cumsum(1)[::-1, ::-1]
    best = np.argwhere(gains == gains.max())
    middle = best[np.abs(best - best.mean(axis=0)).sum(axis=1).argmin()]
    corner = towards * [along[at] for along, at in zip(edges, middle, strict=True)]
    return Corner(*corner.round(3).tolist())
