"""Each class's density along one number, and what Bayes' rule makes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from scipy.stats import gaussian_kde

from galmorph_gui.arrays import Array
from galmorph_gui.classify.features import ZernikeFeatures
from galmorph_gui.errors import ImageError
from galmorph_gui.morphology.spectra import order_strengths
from galmorph_gui.progress import Monitor
from galmorph_gui.training.extraction import computed, features_of

_POINTS = 400
_NEGLIGIBLE = 0.05  # of the highest density; below it, a crossing is an accident of the tails


def measure_strengths(paths: Sequence[str], monitor: Monitor) -> list[Array | None]:
    """Each file's `order_strengths`, or None if it has no source. Shares training's cache."""
    features = ZernikeFeatures()
    return [
        None if isinstance(outcome, ImageError) or outcome.size == 0 else order_strengths(outcome)
        for outcome in computed(partial(features_of, features), repr(features), paths, monitor)
    ]


class Boundary(NamedTuple):
    """Where two classes are equally probable."""

    value: float
    below: str  # the likelier of the two, just below the value
    above: str
    decides: bool  # no third class is likelier there


@dataclass(frozen=True, eq=False)
class Densities:
    counts: dict[str, int]
    grid: Array
    curves: Array  # (class, point): density times prior, scaled so that equal priors are 1
    posteriors: Array  # (class, point)
    recall: float  # of the likeliest class, averaged over the classes, on the same values

    @classmethod
    def of(cls, values: Mapping[str, Array], *, by_counts: bool = False) -> Densities:
        """Each class's values must vary. Priors are equal, as in the paper, or `by_counts`."""
        counts = np.array([len(each) for each in values.values()])
        priors = counts / counts.mean() if by_counts else np.ones(len(counts))
        ends = np.array([np.quantile(each, [0.002, 0.998]) for each in values.values()])
        margin = 0.15 * np.ptp(ends)
        grid = np.linspace(max(0, ends.min() - margin), ends.max() + margin, _POINTS)
        logs = np.array([gaussian_kde(each).logpdf(grid) for each in values.values()])
        logs += np.log(priors)[:, None]
        winners = logs.argmax(axis=0)
        recalls = [
            np.mean(winners.take(grid.searchsorted(each), mode="clip") == number)
            for number, each in enumerate(values.values())
        ]
        named = dict(zip(values, counts.tolist(), strict=True))
        return cls(named, grid, np.exp(logs), softmax(logs, axis=0), float(np.mean(recalls)))

    def probabilities(self, value: float) -> dict[str, float]:
        """Empty beyond the values seen, where the densities say nothing."""
        if not self.grid[0] <= value <= self.grid[-1]:
            return {}
        shares = (float(np.interp(value, self.grid, row)) for row in self.posteriors)
        return dict(zip(self.counts, shares, strict=True))

    def boundaries(self) -> list[Boundary]:
        """Each pair's highest crossing, and every other at which the likeliest class changes."""
        names, found, highest = list(self.counts), [], self.curves.max(axis=0)
        for one, other in combinations(range(len(names)), 2):
            lead, height = self.curves[one] - self.curves[other], self.curves[[one, other]].max(0)
            is_crossing = np.diff(lead > 0) & (height[:-1] > _NEGLIGIBLE * highest.max())
            crossings = np.flatnonzero(is_crossing)
            for at in crossings:
                decides = bool((height == highest)[at : at + 2].all())
                if decides or height[at] == height[crossings].max():
                    step = lead[at] / (lead[at] - lead[at + 1])
                    value = float(np.interp(step, (0, 1), self.grid[at : at + 2]))
                    below, above = (one, other) if lead[at] > 0 else (other, one)
                    found.append(Boundary(value, names[below], names[above], decides))
        return sorted(found)
