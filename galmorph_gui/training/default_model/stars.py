"""Bright stars as other telescopes show them. The survey's are nearly all faint and plain."""

import cv2
import numpy as np
from numpy.random import Generator

from galmorph_gui.arrays import Array
from galmorph_gui.training.default_model.painting import (
    as_bytes,
    grain,
    middle,
    moffat,
    offsets,
    reddening,
)
from galmorph_gui.training.default_model.strangers import blank_sky

_SIDE = 256


def spiked_star(picture: Array, radius: float, random: Generator) -> Array:
    """A change that puts a burnt-out star, with four, six or eight spikes, on the picture's sky."""
    sky = cv2.resize(blank_sky(picture, radius, random), (_SIDE, _SIDE))
    core = random.uniform(4, 18)
    plane = offsets(sky.shape, middle(sky), random.uniform(0, np.pi)) / core
    distance = np.abs(plane)
    burn = random.uniform(1, 3) / (1 + distance ** random.uniform(2.5, 6))
    halo = random.uniform(0, 0.6) * np.exp(-distance / random.uniform(1, 3))
    tint = 1 + reddening(random)
    light = (burn[..., None] * tint.clip(0.1) ** 0.3 + halo[..., None] * tint).clip(0)
    light += _spikes(plane, random) * tint.clip(0.1)
    return as_bytes(sky + 255 * np.tanh(light) * random.uniform(0.8, 1.1))


def bleeding_star(picture: Array, radius: float, random: Generator) -> Array:
    """A change to linear data: a star whose full pixels have spilt along their rows."""
    side, width = 96, random.uniform(1.3, 5)
    plane = offsets((side, side), complex(*random.uniform(47, 49, 2)), 0) / width
    light = moffat(plane, random) * 10 ** random.uniform(0.1, 1.6)
    spilt = (light - 1).clip(0).sum(axis=1, keepdims=True) * random.uniform(0.5, 1.5, (side, 1))
    reach = np.minimum(spilt * random.uniform(0.4, 2), random.uniform(15, 45))
    is_full = np.abs(plane.real * width - reach * random.uniform(-0.3, 0.3)) < reach
    full = 1 + grain((side, side, 1), random, 0)[..., 0] * random.choice([0, 0.03, 0.2])
    noise = random.normal(0, 10 ** random.uniform(-3.7, -2.3), (side, side))
    return np.asarray(np.where(is_full | (light > 1), full, light) + noise, np.float32)


def _spikes(plane: Array, random: Generator) -> Array:
    """Lengths are in radii of the core. Diffraction bands a spike, at a pitch for each colour."""
    lines, width = random.choice([2, 2, 2, 3, 4]), random.uniform(0.07, 0.25)
    across = (plane[..., None] * np.exp(1j * np.pi * np.arange(lines) / lines)).imag
    profile = np.exp(-((across / width) ** 2)) @ random.uniform(0.6, 1, lines)
    distance = np.abs(plane)[..., None]
    pitch = random.uniform(0.2, 0.8) * np.array([1.2, 1, 0.8])
    bands = 1 + max(0, random.uniform(-0.4, 0.5)) * np.cos(distance / pitch)
    fading = 2 ** random.uniform(-2.3, 0.4) * np.exp(-distance / random.uniform(2, 6))
    return np.asarray(profile[..., None] * fading * bands)
