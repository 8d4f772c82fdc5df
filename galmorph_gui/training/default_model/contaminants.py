"""Bright stars and trails beside a galaxy: finding real ones, and painting more."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from galmorph_gui.arrays import Array
from galmorph_gui.images.sky_image import to_grey
from galmorph_gui.morphology.source import Source
from galmorph_gui.training.default_model.painting import as_bytes, middle, offsets

_BURNT_OUT = 190  # of 255
_HARMLESS, _BRIGHT = 0.13, 0.22  # the radius of a star's burnt-out core, in source radii


def has_bright_neighbour(pixels: Array, source: Source) -> float:
    """1 or 0 for a survey picture, or NaN if it is a near thing."""
    is_burnt = (to_grey(pixels) > _BURNT_OUT).astype(np.uint8)
    _, _, statistics, centres = cv2.connectedComponentsWithStats(is_burnt)
    distances = np.hypot(*(centres[1:] - source.centre).T) / source.radius
    areas = statistics[1:, cv2.CC_STAT_AREA][(distances > 0.5) & (distances < 4)]
    core = math.sqrt(areas.max(initial=0) / math.pi) / source.radius
    return 1.0 if core > _BRIGHT else 0.0 if core < _HARMLESS else math.nan


def contaminated(pixels: Array, radius: float, random: Generator) -> Array:
    """A change that adds a bright star or a trail."""
    paint, nearest, farthest = (_star, 1.1, 3.3) if random.random() < 0.5 else (_trail, 0, 2.5)
    distance = min(radius * random.uniform(nearest, farthest), 0.48 * min(pixels.shape[:2]))
    place = middle(pixels) + distance * np.exp(2j * np.pi * random.random())
    light = paint(offsets(pixels.shape, place, random.uniform(0, np.pi)) / radius, random)
    return as_bytes(pixels + light * (1 - pixels / np.float32(255)))


def _star(plane: Array, random: Generator) -> Array:
    core, distance = random.uniform(_BRIGHT, 0.6), np.abs(plane)
    halo = 2 * _BURNT_OUT / (1 + (distance / core) ** random.uniform(2.2, 4.5))
    off_axis = np.minimum(np.abs(plane.real), np.abs(plane.imag))
    spikes = np.exp(-((off_axis / random.uniform(0.02, 0.06)) ** 2) - distance / (2 * core))
    light = halo + spikes * max(0, random.uniform(-100, 250))
    return np.asarray(light[..., None] * random.uniform(0.75, 1.25, 3))


def _trail(plane: Array, random: Generator) -> Array:
    """A satellite shows in the one band that was being exposed; a spike shows in all."""
    colour = np.eye(3)[random.integers(3)] if random.random() < 0.6 else random.uniform(0.5, 1, 3)
    profile = np.exp(
        -(np.abs(plane.imag / 10 ** random.uniform(-1.5, -0.5)) ** random.uniform(2, 4))
    )
    return np.asarray(profile[..., None] * (colour + 0.08) * 10 ** random.uniform(1.6, 2.4))
