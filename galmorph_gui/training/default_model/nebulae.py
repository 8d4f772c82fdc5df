"""Simulated pictures of nebulae: the strangers that most resemble galaxies."""

import numpy as np
from numpy.random import Generator

from galmorph_gui.arrays import Array
from galmorph_gui.training.default_model.painting import (
    as_bytes,
    clouds,
    grain,
    offsets,
    star_field,
)

_SIDE = 256
_SHAPE = _SIDE, _SIDE, 3
_MIDDLE = complex(_SIDE, _SIDE) / 2


def nebula(picture: Array, radius: float, random: Generator) -> Array:
    """Glowing gas, as a cloud or a shell, crossed by dust and lit by a few stars."""
    plane = offsets(_SHAPE, _MIDDLE + complex(*random.normal(0, 12, 2)), random.uniform(0, np.pi))
    size = random.uniform(30, 140)
    distance = np.hypot(plane.real, plane.imag / random.uniform(0.55, 1)) / size
    distance *= np.exp(random.uniform(0.03, 0.3) * clouds(_SIDE, random))
    is_shell, light = random.random() < 0.25, np.zeros(_SHAPE)
    for _ in range(2):  # two kinds of gas
        rim = random.uniform(0.3, 1) * is_shell
        glow = np.exp(-(((distance - rim) / random.uniform(0.15, 0.4 if is_shell else 1.2)) ** 2))
        glow *= np.exp(random.uniform(0.2, 0.7) * clouds(_SIDE, random)) * _filaments(random)
        light += glow[..., None] * _colour(random) * random.uniform(0.15, 1.1)
    haze = _colour(random)
    for _ in range(random.choice([0, 0, 1, 2, 5])):
        away = np.abs(plane - complex(*random.normal(0, 0.3 * size, 2)))
        light += _star(away, random) + np.exp(-away / random.uniform(5, 25))[..., None] * haze
    dust = np.exp(-np.maximum(clouds(_SIDE, random) - 0.4, 0) * random.uniform(0, 2.5))
    return _among_stars(light * dust[..., None], random)


def planetary_nebula(picture: Array, radius: float, random: Generator) -> Array:
    """Nested shells with sharp rims, perhaps pinched into two lobes, around their star."""
    plane = offsets(_SHAPE, _MIDDLE, random.uniform(0, np.pi))
    size, light, colour = random.uniform(25, 115), np.zeros(_SHAPE), _colour(random)
    for _ in range(random.integers(1, 4)):
        lobes = np.cos(2 * np.angle(plane) + random.normal(0, 0.6))
        distance = np.abs(plane) / size / (1 + random.uniform(0, 0.75) ** 2 * lobes)
        distance *= np.exp(random.uniform(0.01, 0.09) * clouds(_SIDE, random))
        rim = np.exp(-(((distance - 1) / random.uniform(0.04, 0.3)) ** 2))
        rim *= random.uniform(0, 1.2) * (1 - random.uniform(-0.3, 0.8) * lobes)
        inside = random.uniform(0.1, 0.8) / (1 + distance.clip(max=9) ** random.uniform(8, 30))
        glow = inside[..., None] * colour
        colour = colour if random.random() < 0.5 else _colour(random)
        glow += rim[..., None] * colour
        texture = np.exp(random.uniform(0.05, 0.4) * clouds(_SIDE, random)) * _filaments(random)
        light += glow * texture[..., None] * random.uniform(0.3, 1)
        size *= random.uniform(0.3, 0.75)
    return _among_stars(light + _star(np.abs(plane), random) * (random.random() < 0.7), random)


def _colour(random: Generator) -> Array:
    colour = random.uniform(0.1, 1, 3) ** 1.5
    return np.asarray(colour / colour.max())


def _filaments(random: Generator) -> Array:
    """A gain that is raised along thin, winding lines."""
    return np.asarray(1 + max(0, random.uniform(-1, 1.2)) / (1 + (7 * clouds(_SIDE, random)) ** 2))


def _star(distance: Array, random: Generator) -> Array:
    return np.asarray(3 / (1 + (distance[..., None] / random.uniform(0.8, 4)) ** 2) ** 2)


def _among_stars(light: Array, random: Generator) -> Array:
    stars = star_field(_SHAPE, random, random.uniform(0.5, 1.3)) * (random.random() < 0.8)
    sky = random.uniform(0, 25) + grain(_SHAPE, random, 0) * random.uniform(0, 5)
    return as_bytes(255 * np.tanh(light) + stars + sky)
