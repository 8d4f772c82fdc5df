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
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from galmorph_gui.arrays import Array
from galmorph_gui.cores import available_cores

DEFAULT_ORDER = 45
MAX_ORDER = 100
MAX_SIZE = 2048
_CHUNK = 16  # images per product, so that the intermediate sums stay in the cache


class _Basis(NamedTuple):
    along_rows: Array  # (row, column, k)
    down_rows: Array  # (k, row, p)
    along_folded_rows: Array  # the same two, for the output of `_fold`
    down_folded_rows: Array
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
    if np.ma.is_masked(images):
        raise ValueError("images must have no masked pixels: fill them first")
    pixels = np.asarray(images)
    if pixels.ndim < 2 or pixels.shape[-1] != pixels.shape[-2] or np.iscomplexobj(pixels):
        raise ValueError(f"images must be real and square, (..., N, N), not {pixels.shape}")
    size = pixels.shape[-1]
    real = "float32" if pixels.dtype == np.float32 else "float64"
    basis = _basis(size, order, real)
    stack = pixels.reshape(-1, size, size)
    if len(stack) <= _CHUNK:
        moments = _project(stack, basis)
    else:
        with ThreadPoolExecutor(available_cores()) as threads:
            chunks = np.array_split(stack, math.ceil(len(stack) / _CHUNK))
            moments = np.concatenate(list(threads.map(partial(_project, basis=basis), chunks)))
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


@lru_cache(maxsize=4)
def unit_disc(size: int) -> Array:
    """(size, size) bool: the pixels that the moments describe."""
    centres = _pixel_centres(size)
    inside: Array = np.hypot(centres, centres[:, None]) <= 1
    inside.flags.writeable = False
    return inside


@np.errstate(invalid="ignore", over="ignore")
def _project(images: Array, basis: _Basis) -> Array:
    """(image, moment): the sum of the pixels times each conjugate polynomial."""
    real, count = basis.along_rows.dtype, len(images)
    orders, rows, _ = basis.down_folded_rows.shape
    folded, along = _fold(np.asarray(images, real)), basis.along_folded_rows
    # For one image, BLAS would take longer to pack such thin matrices than to use them.
    by_row = folded[:, :, :, None] @ along[:, :, None] if count == 1 else folded @ along
    by_row = by_row.reshape(2, rows // 2, 2, count, along.shape[-1]).transpose(4, 0, 3, 2, 1)
    by_k = by_row.reshape(2 * len(by_row), count, rows)[:orders] @ basis.down_folded_rows
    by_p = np.ascontiguousarray(by_k.transpose(2, 1, 0)) @ basis.to_zernike.view(real)
    square = by_p.view(basis.to_zernike.dtype).transpose(1, 0, 2).reshape(count, orders**2)
    return np.asarray(square.take(basis.slots, axis=1))


def _fold(images: Array) -> Array:
    """(parity, row, side · image, column) over one quadrant.

    P_k is even or odd with k, and mirrored rows share it, so a quarter of the basis will do.
    """
    half = (images.shape[-1] + 1) // 2
    folded = np.empty((2, half, 2, len(images), half), images.dtype)
    for side, rows in enumerate((images[:, :half], images[:, ::-1][:, :half])):
        left, right = rows[..., :half], np.ascontiguousarray(rows[..., ::-1][..., :half])
        np.add(left, right, out=folded[0, :, side].swapaxes(0, 1))
        np.subtract(left, right, out=folded[1, :, side].swapaxes(0, 1))
    return folded.reshape(2, half, 2 * len(images), half)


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

    half = (size + 1) // 2
    # Padded with zeros to a width that suits the processor's vectors.
    quadrant = np.pad(along_rows[:half, :half], [(0, 0), (0, 0), (0, -(order + 1) % 16)])
    if size % 2:  # the middle row and column are folded onto themselves
        quadrant[-1] /= 2
        quadrant[:, -1] /= 2
    along_folded = np.stack([quadrant[..., 0::2], quadrant[..., 1::2]])
    down_folded = np.concatenate([down_rows[:, :half], down_rows[:, ::-1][:, :half]], axis=1)
    return _Basis(
        along_rows, down_rows, along_folded, down_folded, to_zernike, p * (order + 1) + slot
    )


def _vertical_factor(order: int, y: Array, w: Array) -> Array:
    """(p, k, point): w^k C_(p−k)^(k+1)(y), and zero where k > p."""
    factor = np.zeros((order + 1, order + 1, len(y)))
    factor[0, 0] = 1
    for p in range(1, order + 1):  # Gegenbauer's recurrence
        k = np.arange(p)[:, None]
        factor[p, :p] = (2 * p * y * factor[p - 1, :p] - (p + k) * factor[p - 2, :p]) / (p - k)
        factor[p, p] = w**p
    return factor
