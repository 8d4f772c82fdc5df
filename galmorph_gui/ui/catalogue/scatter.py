"""Points as a picture, which stays quick to pan however many there are."""

from typing import NamedTuple

import cv2
import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.class_colours import class_colour_code
from galmorph_gui.photometry.types import EARLY, LATE
from galmorph_gui.review.catalogue_rows import Review

# From p_early = 0 to 1.
COLOURS = (class_colour_code(LATE), "#c9569b", class_colour_code(EARLY))
_STOPS = np.array([list(bytes.fromhex(code[1:])) for code in COLOURS])
_TABLE = np.column_stack(
    [*(np.interp(np.linspace(0, 2, 256), range(3), part) for part in _STOPS.T), np.zeros(256)]
).astype(np.uint8)


class Plotted(NamedTuple):
    passing: Array  # the rows that the cuts and the filter leave
    rows: Array  # those of them that have both values
    points: Array
    limits: Array


def place_rows(review: Review, axes: list[str], rows: Array | str) -> Plotted:
    """`rows` may be the name of a filter."""
    passing = review.passing(rows) if isinstance(rows, str) else rows
    points = np.column_stack([review.answers.catalogue.values(name) for name in axes])
    is_placed = np.isfinite(points).all(axis=1) & np.isfinite(review.earliness)
    limits = (
        np.quantile(points[is_placed], [0.002, 0.998], axis=0)
        if is_placed.any()
        else np.zeros((2, 2))
    )
    limits += np.outer([-0.1, 0.1], limits[0] == limits[1])
    shown = passing[is_placed[passing]]
    return Plotted(passing, shown, points[shown], limits)


def draw_points(places: Array, earliness: Array, size: tuple[int, int], zoom: float) -> Array:
    """(height, width, 4) bytes. `places` run from 0 to 1 across the picture; `zoom` is its
    pixels per point of the screen. Where points overlap, their mean probability shows.
    """
    width, height = size
    is_seen = ((places >= 0) & (places < 1)).all(axis=1) & np.isfinite(earliness)
    x, y = (places[is_seen] * size).astype(np.int32).T
    radius = zoom * float(np.clip(60 / max(1, len(x)) ** 0.42, 0.7, 4))
    across = np.arange(-int(radius + 0.5), int(radius + 0.5) + 1)
    disc = np.clip(radius + 0.5 - np.hypot(across, across[:, None]), 0, 1).astype(np.float32)
    counts, sums = (
        cv2.filter2D(
            np.bincount(y * width + x, weights, width * height)
            .astype(np.float32)
            .reshape(height, width),
            -1,
            disc,
        )
        for weights in (None, earliness[is_seen])
    )
    shades: Array = cv2.convertScaleAbs(sums / np.maximum(counts, 1e-3), alpha=255)
    picture: Array = np.take(_TABLE, shades, axis=0)
    opacity = float(np.clip(40_000 / max(1, len(x)), 0.45, 1.6))
    picture[..., 3] = cv2.convertScaleAbs(1 - np.exp(-opacity * counts), alpha=255)
    return picture
