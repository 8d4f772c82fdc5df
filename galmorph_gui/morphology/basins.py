"""A watershed of an image's light, and the joining of its basins into objects."""

from dataclasses import dataclass

import cv2
import numpy as np

from galmorph_gui.arrays import Array

DETECTION_SIGMAS = 5.0
OUTLINE_SIGMAS = 2.0
# A peak stands alone only if the pass to a brighter one lies below this share of its height, and
# by more than this many σ.
_PASS, _DIP = 0.62, 3
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Basins:
    """Basins are numbered from 1, brightest peak first; 0 is the sky."""

    labels: Array  # (H, W)
    peaks: Array  # (basin, 2): the row and column of each peak; row 0 is unused
    saddles: Array  # (n, 4): two touching basins, and the row and column of their highest pass
    first_faint: int  # from this basin on, the peaks are too low to be objects of their own

    def joined(self, light: Array, noise: float) -> Array:
        """For each basin, the basin at the peak of the object that it belongs to, or 0."""
        heights = light[self.peaks[:, 0], self.peaks[:, 1]].tolist()
        passes = light[self.saddles[:, 2], self.saddles[:, 3]].tolist()
        owners = list(range(len(heights)))  # the object that each basin is part of
        summits = owners.copy()  # the highest peak that it is connected to so far

        def top(parents: list[int], basin: int) -> int:
            while parents[basin] != basin:
                basin = parents[basin]
            return basin

        for (one, other), level in zip(self.saddles[:, :2].tolist(), passes, strict=True):
            if top(summits, one) > top(summits, other):
                one, other = other, one
            brighter, fainter = top(summits, one), top(summits, other)
            if brighter != fainter:
                summits[fainter] = brighter
                if level > min(_PASS * heights[fainter], heights[fainter] - _DIP * noise):
                    owners[fainter] = top(owners, one)
        found = np.array([top(owners, basin) for basin in range(len(owners))])
        return np.where(found < self.first_faint, found, 0)


def find_basins(light: Array, noise: float) -> Basins | None:
    """Of sky-subtracted light. None if no peak is significant."""
    if not light.max() > DETECTION_SIGMAS * noise:
        return None
    is_lit = light > OUTLINE_SIGMAS * noise
    is_peak = is_lit & (light == cv2.dilate(light, _NEIGHBOURS))
    # A saturated core is one peak, however many pixels share its value.
    count, plateaus, _, middles = cv2.connectedComponentsWithStats(is_peak.view(np.uint8))
    plateaus = np.asarray(plateaus, np.int32)
    heights = np.full(count, np.inf)
    heights[plateaus[is_peak]] = light[is_peak]
    order = np.argsort(-heights, kind="stable")
    labels = np.zeros(light.shape, np.intp)
    cells, summits = _climb(light, is_lit, is_peak)
    labels.flat[cells] = np.argsort(order)[plateaus.take(summits)]
    peaks = np.rint(np.nan_to_num(middles[order, ::-1])).astype(int)
    first_faint = np.count_nonzero(heights > DETECTION_SIGMAS * noise)
    return Basins(labels, peaks, _saddles(labels, light), int(first_faint))


def _climb(light: Array, is_lit: Array, is_peak: Array) -> tuple[Array, Array]:
    """The flat index of each lit cell, and of the peak that the steepest way up from it reaches.

    scikit-image's watershed takes longer to import than all the rest of classifying a file.
    """
    cells = np.flatnonzero(is_lit)
    cells = cells[light.take(cells).argsort()]
    ranks = np.zeros(light.shape, np.float32)
    ranks.flat[cells] = np.arange(len(cells))
    above = np.where(is_peak, ranks, cv2.dilate(ranks, _NEIGHBOURS)).take(cells).astype(np.intp)
    while ((further := above[above]) != above).any():
        above = further
    return cells, cells[above]


def _saddles(labels: Array, light: Array) -> Array:
    """Where basins touch, highest first."""
    width = labels.shape[1]
    basin, level = labels.ravel(), light.ravel()
    pairs = []
    for step in (1, width):
        touching = (basin[:-step] != basin[step:]) & (basin[:-step] > 0) & (basin[step:] > 0)
        if step == 1:
            touching[width - 1 :: width] = False
        first = np.flatnonzero(touching)
        pairs.append(np.stack([first, first + step]))
    here, there = np.concatenate(pairs, axis=1)
    lower = np.where(level[here] < level[there], here, there)
    rows = np.column_stack([basin[here], basin[there], *np.divmod(lower, width)])
    rows = rows[np.argsort(-level[lower], kind="stable")]
    _, highest = np.unique(rows[:, 0] * basin.size + rows[:, 1], return_index=True)
    return np.take(rows, np.sort(highest), axis=0)
