"""What a set of Zernike moments says: term by term, order by order, and against another set."""

import math
from typing import NamedTuple

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.zernike import (
    DEFAULT_ORDER,
    unit_disc,
    zernike_indices,
    zernike_reconstruct,
)

P, Q = zernike_indices()
ORDERS = np.arange(DEFAULT_ORDER + 1)


def moment_index(p: int, q: int) -> int:
    return (p * (p + 2) + q) // 2


def polynomials(indices: Array, size: int) -> Array:
    """(index, size, size): R(r) cos qθ where q ≥ 0, and R(r) sin |q|θ where q < 0."""
    weights = np.zeros((len(indices), len(P)), np.complex64)
    weights[np.arange(len(indices)), indices] = np.where(Q[indices] < 0, 1j, 1)
    return zernike_reconstruct(weights, size)


def typical_reach(index: int) -> float:
    """A polynomial is ±1 on the rim, but inside it stays within about this."""
    return min(1.0, 1.6 / math.sqrt(P[index] + 1))


def with_twin(index: int) -> Array:
    """A mask of a moment and its conjugate at −q, which only together make a real image."""
    return np.asarray((P[index] == P) & (abs(Q[index]) == abs(Q)))


def power_share(moments: Array, chosen: Array) -> float:
    """The chosen moments' share of the rebuilt image's sum of squares."""
    power = np.abs(moments) ** 2 / (P + 1)
    return float(power[chosen].sum() / power.sum())


def rebuilding_error(grey: Array, rebuilt: Array) -> Array:
    """The residual's root mean square over the image's, inside the disc."""
    inside = grey * unit_disc(len(grey))
    return np.asarray(np.linalg.norm(inside - rebuilt, axis=(-2, -1)) / np.linalg.norm(inside))


def error_by_order(grey: Array, moments: Array) -> Array:
    return rebuilding_error(grey, zernike_reconstruct(moments * (ORDERS[:, None] >= P), len(grey)))


def order_strengths(magnitudes: Array) -> Array:
    """√(Σ_q |Z|) for each order: the statistic of Ghaderi et al.'s Figures 7 and 8."""
    return np.asarray(np.sqrt(np.add.reduceat(magnitudes, P.searchsorted(ORDERS), axis=-1)))


class Likeness(NamedTuple):
    correlation: float  # Pearson's, which the few largest moments dominate
    change: float  # the length of the difference over that of the first spectrum


def likeness(first: Array, second: Array) -> Likeness:
    """Of two sets of moments, by their magnitudes."""
    before, after = np.abs(first), np.abs(second)
    change = np.linalg.norm(after - before) / np.linalg.norm(before)
    return Likeness(float(np.corrcoef(before, after)[0, 1]), float(change))
