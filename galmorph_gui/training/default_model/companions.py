"""Changes that give a galaxy company: tilted, tinted copies of itself."""

import cv2
import numpy as np
from numpy.random import Generator

from galmorph_gui.arrays import Array
from galmorph_gui.training.default_model.painting import (
    as_bytes,
    clouds,
    middle,
    offsets,
    reddening,
)


def among_galaxies(pixels: Array, radius: float, random: Generator) -> Array:
    """Most of the neighbours are small, and none touches it."""
    source, crowd = _alone(pixels, radius), pixels.astype(np.float32)
    for _ in range(random.integers(4, 40)):
        size = 0.08 + 1.2 * random.random() ** 4
        crowd += _copy(source, size, radius * random.uniform(1.4 + 1.3 * size, 5), random)
    return as_bytes(crowd)


def merging(pixels: Array, radius: float, random: Generator) -> Array:
    """It overlaps its copy, and tides bend them both."""
    partner = _copy(
        _alone(pixels, radius), random.uniform(0.6, 1.1), radius * random.uniform(0.3, 1), random
    )
    pair = pixels + partner * (1 - pixels / np.float32(255))
    tides = np.dstack([cv2.GaussianBlur(clouds(32, random), (0, 0), 2) for _ in range(2)])
    tides = cv2.resize(tides, pixels.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    places = np.indices(pixels.shape[:2])[::-1].transpose(1, 2, 0)
    places = places + tides * radius * random.uniform(0.03, 0.18)
    x, y = cv2.split(places.astype(np.float32))
    return as_bytes(cv2.remap(pair, x, y, cv2.INTER_LINEAR))


def _alone(pixels: Array, radius: float) -> Array:
    """The source without its sky and surroundings."""
    window = np.exp(-((np.abs(offsets(pixels.shape, middle(pixels), 0)) / (1.2 * radius)) ** 4))
    light = (pixels - np.median(pixels[::8, ::8], axis=(0, 1))).clip(0)
    return np.asarray(light * window[..., None], np.float32)


def _copy(source: Array, size: float, distance: float, random: Generator) -> Array:
    turn = cv2.getRotationMatrix2D((0, 0), random.uniform(0, 360), size)[:, :2]
    turn = turn * np.array([1, random.uniform(0.35, 1)])
    centre, away = middle(source), distance * np.exp(2j * np.pi * random.random())
    place, origin = (np.array([each.real, each.imag]) for each in (centre + away, centre))
    copy = cv2.warpAffine(source, np.c_[turn, place - turn @ origin], source.shape[1::-1])
    tint = random.uniform(0.4, 1.3) * (1 + reddening(random))
    return cv2.transform(copy, np.diag(tint.clip(0)))
