"""Order images by how like one of them they are, or by how unlike all the rest."""

from collections.abc import Sequence

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.review.item import Item

_WIDTH = 128  # a random projection to this many numbers keeps the order of near neighbours
_LANDMARKS, _NEIGHBOUR = 1500, 3
_ROWS_AT_ONCE = 2000


class Likeness:
    """Building it takes seconds for 100,000 images; its answers then come at once."""

    def __init__(self, items: Sequence[Item], keys: list[str], embeddings: Array) -> None:
        row_of = {key: row for row, key in enumerate(keys)}
        known = [item for item in items if item.object_key in row_of]
        self._items = np.array(known, object)
        self._others = [item for item in items if item.object_key not in row_of]
        self._place = {item: at for at, item in enumerate(known)}
        rows = np.array([row_of[str(item.object_key)] for item in known], int)
        self._points = np.empty((len(known), _WIDTH), np.float32)
        random = np.random.default_rng(0)
        projection = random.standard_normal((embeddings.shape[1], _WIDTH), np.float32)
        for start in range(0, len(known), _ROWS_AT_ONCE):
            part = embeddings[rows[start : start + _ROWS_AT_ONCE]].astype(np.float32) @ projection
            self._points[start : start + len(part)] = part / np.linalg.norm(
                part, axis=1, keepdims=True
            )
        # Copies of an image would make it look common, so each object counts once.
        landmarks = self._points[
            random.permutation(np.unique(rows, return_index=True)[1])[:_LANDMARKS]
        ]
        rank = max(0, len(landmarks) - 1 - _NEIGHBOUR)
        usualness = [
            np.partition(self._points[start : start + _ROWS_AT_ONCE] @ landmarks.T, rank)[
                :, rank
            ].copy()
            for start in range(0, len(known), _ROWS_AT_ONCE)
        ]
        self.most_unusual_first = self._ordered(np.concatenate([np.empty(0), *usualness]))

    def most_like(self, item: Item) -> list[Item] | None:
        """None if the model has no embedding of it."""
        if (at := self._place.get(item)) is None:
            return None
        unlikeness = -(self._points @ self._points[at])
        unlikeness[at] = -np.inf
        return self._ordered(unlikeness)

    def _ordered(self, values: Array) -> list[Item]:
        return [*self._items[values.argsort()].tolist(), *self._others]
