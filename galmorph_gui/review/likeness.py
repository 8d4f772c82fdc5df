"""Order images by how like one of them they are, or by how unlike all the rest."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.review.item import Item

_WIDTH = 128  # a random projection to this many numbers keeps the order of near neighbours
_LANDMARKS, _NEIGHBOUR = 1500, 3


class Likeness:
    """Building it takes seconds for 100,000 images; its answers then come at once."""

    def __init__(
        self, items: Sequence[Item], embeddings: Iterable[tuple[list[str], Array]]
    ) -> None:
        keys, parts = [], [np.empty((0, _WIDTH), np.float32)]
        for some_keys, rows in embeddings:
            keys += some_keys
            points = rows.astype(np.float32) @ _projection(rows.shape[1])
            parts.append(points / np.linalg.norm(points, axis=1, keepdims=True))
        self._points = np.concatenate(parts)  # one for each object, however many copies it has
        self._row_of = {key: row for row, key in enumerate(keys)}
        self._items = np.array(items, object)
        self._rows = np.array([self._row_of.get(item.object_key or "", -1) for item in items], int)
        landmarks = self._points[np.random.default_rng(0).permutation(len(keys))[:_LANDMARKS]]
        rank = max(0, len(landmarks) - 1 - _NEIGHBOUR)
        usualness = [np.partition(part @ landmarks.T, rank)[:, rank].copy() for part in parts[1:]]
        self.most_unusual_first = self._ordered(np.concatenate([np.empty(0), *usualness]))

    def most_like(self, item: Item) -> list[Item] | None:
        """None if the model has no embedding of it."""
        if (row := self._row_of.get(item.object_key or "")) is None:
            return None
        return self._ordered(-(self._points @ self._points[row]))

    def _ordered(self, values: Array) -> list[Item]:
        """By each object's value. Items without one go last."""
        values = np.pad(values, (0, 1), constant_values=np.inf)
        ordered: list[Item] = self._items[values[self._rows].argsort()].tolist()
        return ordered


@cache
def _projection(features: int) -> Array:
    return np.random.default_rng(0).standard_normal((features, _WIDTH), np.float32)
