"""Zernike moments and reconstruction (Ghaderi et al. 2025, section 3.1).

The unit disc is inscribed in the square. x runs along the columns and y along the rows, pixel
centres lie at (2i + 1 − N)/N, and each pixel has area (2/N)².

The Zernike polynomials are never evaluated. Those of order p span the same space as

    K(p, k) = P_k(x / w) · w^k C_(p−k)^(k+1)(y),   w = √(1 − y²),   k = 0 … p,

where P is a Legendre and C a Gegenbauer polynomial, and both sets are orthogonal on the disc.
K separates into a sum along each row and a sum down the rows, which together cost a fifteenth of
the direct product. A small unitary matrix per order then gives the Zernike moments. On the rim
every Zernike polynomial is exp(iqθ), so that matrix is the Fourier series of K around the rim.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import eval_gegenbauer

from galmorph_gui.arrays import Array

DEFAULT_ORDER = 45
MAX_ORDER = 100
MAX_SIZE = 2048
_CHUNK = 64  # images per product, so that the intermediate sums stay in the cache


class _Basis(NamedTuple):
    along_rows: Array  # (row, column, k)
    down_rows: Array  # (k, row, p)
    to_zernike: Array  # (p, k, slot), complex; slot = (q + p) / 2
    slots: Array  # where each moment lies in a flattened (p, slot) square


def moment_count(order: int) -> int:
    return (order + 1) * (order + 2) // 2


def zernike_indices(order: int = DEFAULT_ORDER) -> tuple[Array, Array]:
    """p and q of each moment: p ascending, then q = −p, −p + 2, …, p."""
    p, slot = np.tril_indices(order + 1)
    return p, 2 * slot - p


def zernike_moments(images: ArrayLike, order: int = DEFAULT_ORDER) -> Array:
    """(..., N, N) real -> (..., moments) complex, in single precision only for float32 input."""
    pixels = np.asarray(images)
    if pixels.ndim < 2 or pixels.shape[-1] != pixels.shape[-2] or np.iscomplexobj(pixels):
        raise ValueError(f"images must be real and square, (..., N, N), not {pixels.shape}")
    size = pixels.shape[-1]
    real = "float32" if pixels.dtype == np.float32 else "float64"
    basis = _basis(size, order, real)
    stack = pixels.reshape(-1, size, size)
    moments = np.empty((len(stack), moment_count(order)), basis.to_zernike.dtype)
    with np.errstate(invalid="ignore", over="ignore"):
        for start in range(0, len(stack), _CHUNK):
            chunk = np.ascontiguousarray(stack[start : start + _CHUNK], real)
            by_row = chunk.transpose(1, 0, 2) @ basis.along_rows  # (row, image, k)
            by_k = np.ascontiguousarray(by_row.transpose(2, 1, 0)) @ basis.down_rows
            by_p = np.ascontiguousarray(by_k.transpose(2, 1, 0)) @ basis.to_zernike.view(real)
            square = by_p.view(moments.dtype).transpose(1, 0, 2).reshape(len(chunk), -1)
            moments[start : start + _CHUNK] = square[:, basis.slots]
    if not np.isfinite(moments[:, 0]).all():
        raise ValueError("images must be finite: replace NaN and infinite pixels first")
    moments *= ((basis.slots // (order + 1) + 1) * 4 / (np.pi * size**2)).astype(real)
    return moments.reshape(*pixels.shape[:-2], moments.shape[1])


def zernike_reconstruct(moments: ArrayLike, size: int = 200, *, order: int | None = None) -> Array:
    """(..., moments) complex -> (..., size, size) real, from the moments up to `order`."""
    values = np.atleast_1d(moments)
    full_order = (math.isqrt(8 * values.shape[-1] + 1) - 3) // 2
    if full_order < 0 or moment_count(full_order) != values.shape[-1]:
        raise ValueError(f"{values.shape[-1]} moments are not a whole number of orders")
    if order is not None and not 0 <= order <= full_order:
        raise ValueError(f"order must lie between 0 and {full_order}, not {order}")
    basis = _basis(size, full_order, "float32" if values.dtype == np.complex64 else "float64")
    kept = moment_count(full_order if order is None else order)
    stack = values.reshape(-1, values.shape[-1])
    square = np.zeros((len(stack), full_order + 1, full_order + 1), basis.to_zernike.dtype)
    square.reshape(len(stack), (full_order + 1) ** 2)[:, basis.slots[:kept]] = stack[:, :kept]
    by_p = (basis.to_zernike.conj() @ square.transpose(1, 2, 0)).real  # (p, k, image)
    by_k = basis.down_rows @ np.ascontiguousarray(by_p.transpose(1, 0, 2))  # (k, row, image)
    by_row = basis.along_rows @ np.ascontiguousarray(by_k.transpose(1, 0, 2))
    images: Array = by_row.transpose(2, 0, 1).reshape(*values.shape[:-1], size, size)
    return images


def unit_disc(size: int) -> Array:
    """(size, size) bool: the pixels that the moments describe."""
    centres = _pixel_centres(size)
    inside: Array = np.hypot(centres, centres[:, None]) <= 1
    return inside


def _pixel_centres(size: int) -> Array:
    return (2 * np.arange(size) + 1 - size) / size


@lru_cache(maxsize=4)
def _basis(size: int, order: int, real: str) -> _Basis:
    if not 0 <= order <= MAX_ORDER:
        raise ValueError(f"order must lie between 0 and {MAX_ORDER}, not {order}")
    if not 1 <= size <= MAX_SIZE:
        raise ValueError(f"images must be 1 to {MAX_SIZE} pixels wide, not {size}")
    centres = _pixel_centres(size)
    half_chord = np.sqrt(1 - centres**2)
    along_rows = np.zeros((size, size, order + 1), real)
    for row, inside in enumerate(unit_disc(size)):
        across = centres[inside] / half_chord[row]
        along_rows[row, inside] = np.polynomial.legendre.legvander(across, order)

    angles = np.linspace(0, 2 * np.pi, 2 * order + 2, endpoint=False)
    rim = np.fft.fft(_vertical_factor(order, np.sin(angles), np.cos(angles)), norm="forward")
    norm = np.linalg.norm(rim, axis=-1, keepdims=True)
    norm[norm == 0] = 1  # where k > p
    down_rows = _vertical_factor(order, centres, half_chord) / norm
    p, slot = np.tril_indices(order + 1)
    to_zernike = np.zeros((order + 1,) * 3, np.result_type(real, np.complex64))
    to_zernike[p, :, slot] = (rim / norm)[p, :, 2 * slot - p]
    # Subnormal numbers would slow the products down and add nothing.
    down_rows[np.abs(down_rows) < 1e-20] = 0
    down_rows = np.ascontiguousarray(down_rows.transpose(1, 2, 0), real)
    return _Basis(along_rows, down_rows, to_zernike, p * (order + 1) + slot)


def _vertical_factor(order: int, y: Array, w: Array) -> Array:
    """(p, k, point): w^k C_(p−k)^(k+1)(y), and zero where k > p."""
    p, k = (index[:, None] for index in np.tril_indices(order + 1))
    factor = np.zeros((order + 1, order + 1, len(y)))
    factor[p[:, 0], k[:, 0]] = w**k * eval_gegenbauer(p - k, k + 1.0, y)
    return factor
