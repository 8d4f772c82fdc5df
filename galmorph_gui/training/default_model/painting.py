"""Noise, clouds and stars, for simulated pictures whose values run from 0 to 255."""

import cv2
import numpy as np
from numpy.random import Generator

from galmorph_gui.arrays import Array


def as_bytes(values: Array) -> Array:
    return np.asarray(np.clip(values + 0.5, 0, 255), np.uint8)


def scaled(pixels: Array, scale: float) -> Array:
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=method)


def grain(shape: tuple[int, ...], random: Generator, width: float) -> Array:
    """Noise of unit deviation, smoothed over `width` pixels and partly shared by the colours."""
    noise: Array = random.standard_normal(shape, np.float32)
    noise += noise[..., :1] * random.choice([0.0, 0.0, 1.5])
    if width > 0.3:
        noise = cv2.GaussianBlur(noise, (0, 0), width)
    return np.asarray(noise / noise.std())


def clouds(side: int, random: Generator) -> Array:
    """(side, side) of zero mean and unit deviation, with structure on every scale."""
    frequency = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side)) + 1 / side
    spectrum = np.fft.rfft2(random.normal(size=(side, side))) / frequency ** random.uniform(
        1.3, 2.1
    )
    field = np.fft.irfft2(spectrum, (side, side))
    return np.asarray((field - field.mean()) / field.std())


def star_field(shape: tuple[int, ...], random: Generator, width: float) -> Array:
    """Tens to a thousand stars, most of them faint, each a Gaussian of this width."""
    count = int(10 ** random.uniform(1.3, 3))
    peaks = np.minimum(12 * (1 + random.pareto(1.1, (count, 1))), 900)
    colours = 1 + random.normal(0, 0.15, (count, 1)) * [1, 0, -1]
    points = np.zeros(shape, np.float32)
    points[random.integers(shape[0], size=count), random.integers(shape[1], size=count)] = (
        peaks * colours * 2 * np.pi * width**2
    )
    return cv2.GaussianBlur(points, (0, 0), width)


def moffat(plane: Array, random: Generator) -> Array:
    """A star with a peak of 1, where lengths are in the widths of its core."""
    return np.asarray((1 + np.abs(plane) ** 2) ** -random.uniform(2.2, 4.5), np.float32)


def reddening(random: Generator) -> Array:
    """What red, green and blue gain as a source is made redder or bluer."""
    return np.asarray(random.normal(0, 0.25) * np.array([1, 0, -1]))


def middle(pixels: Array) -> complex:
    return complex(*pixels.shape[1::-1]) / 2


def around_middle(pixels: Array, margins: Array) -> Array:
    """What lies within these distances above, below, left and right of the middle."""
    up, down, left, right = np.maximum(margins, 16).astype(int)
    y, x = pixels.shape[0] // 2, pixels.shape[1] // 2
    return pixels[max(0, y - up) : y + down, max(0, x - left) : x + right]


def offsets(shape: tuple[int, ...], centre: complex, angle: float) -> Array:
    """Each pixel's place as a complex number, in axes turned by `angle` about `centre`."""
    places = np.arange(shape[1]) + 1j * np.arange(shape[0])[:, None]
    return np.asarray((places - centre) * np.exp(-1j * angle), np.complex64)
