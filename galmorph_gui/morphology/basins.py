"""A watershed of an image's light, and the joining of its basins into objects."""

from dataclasses import dataclass

import cv2
import numpy as np
from skimage.segmentation import watershed

from galmorph_gui.arrays import Array

DETECTION_SIGMAS = 5.0
OUTLINE_SIGMAS = 2.0


@dataclass(frozen=True, eq=False)
class Basins:
    """Basins are numbered from 1, brightest peak first; 0 is the sky."""

    labels: Array  # (H, W)
    peaks: Array  # (basin, 2): the row and column of each peak; row 0 is unused
    saddles: Array  # (n, 4): two touching basins, and the row and column of their highest pass

    def joined(self, light: Array, *, min_pass: float, min_dip: float) -> Array:
        """For each basin, the basin at the peak of the object that it belongs to.

        A peak stands alone only if the pass to a brighter one lies below `min_pass` of its
        height, and by more than `min_dip`.
        """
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
                if level > min_pass * heights[fainter] or heights[fainter] - level < min_dip:
                    owners[fainter] = top(owners, one)
        return np.array([top(owners, basin) for basin in range(len(owners))])


def find_basins(light: Array, noise: float) -> Basins | None:
    """Flood sky-subtracted light from each significant peak. None if there is no such peak."""
    is_peak = (light == cv2.dilate(light, np.ones((3, 3)))) & (light > DETECTION_SIGMAS * noise)
    # A saturated core is one peak, however many pixels share its value.
    count, plateaus, _, middles = cv2.connectedComponentsWithStats(is_peak.astype(np.uint8))
    if count == 1:
        return None
    heights = np.full(count, np.inf)
    heights[plateaus[is_peak]] = light[is_peak]
    order = np.argsort(-heights, kind="stable")
    markers = np.argsort(order).astype(np.int32)[plateaus]
    labels = watershed(-light, markers, mask=light > OUTLINE_SIGMAS * noise)
    peaks = np.rint(np.nan_to_num(middles[order, ::-1])).astype(int)
    return Basins(labels, peaks, _saddles(labels, light))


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
    return rows[np.sort(highest)]
