"""Images that are not of a galaxy or a star, from which the network learns `unfamiliar`.

Each is a change that puts something else in a survey picture's place.
"""

from pathlib import Path

import cv2
import numpy as np
import skimage.data
from numpy.random import Generator
from PIL import Image

from galmorph_gui.arrays import Array
from galmorph_gui.training.default_model.changes import Change
from galmorph_gui.training.default_model.nebulae import nebula, planetary_nebula
from galmorph_gui.training.default_model.painting import (
    as_bytes,
    clouds,
    grain,
    offsets,
)

_SIDE = 256
_SHAPE = _SIDE, _SIDE, 3
_PHOTOGRAPHS = (  # those that install with scikit-image
    "astronaut.png", "brick.png", "camera.png", "chelsea.png", "clock_motion.png", "coffee.png",
    "coins.png", "grass.png", "gravel.png", "ihc.png", "logo.png", "moon.png",
    "motorcycle_left.png", "page.png", "retina.jpg", "rocket.jpg", "text.png",
)  # fmt: skip


def photograph(picture: Array, radius: float, random: Generator) -> Array:
    with Image.open(Path(skimage.data.data_dir, random.choice(_PHOTOGRAPHS))) as file:
        whole = np.asarray(file.convert("RGB"))
    height, width = (int(side * random.uniform(0.25, 1)) for side in whole.shape[:2])
    top, left = random.integers(np.subtract(whole.shape[:2], (height, width)) + 1)
    part = whole[top : top + height, left : left + width, random.permutation(3)] / 255
    if random.random() < 0.3:  # a lit subject on a dark ground
        distance = np.abs(offsets(part.shape, complex(width, height) / 2, 0)) / min(width, height)
        part *= np.exp(-((distance / random.uniform(0.25, 0.5)) ** 8))[..., None]
    return as_bytes(255 * part ** (2 ** random.uniform(-0.5, 1.5)))


def shapes(picture: Array, radius: float, random: Generator) -> Array:
    """Overlapping, shaded polygons have the edges of a photograph, in endless variety."""
    canvas = np.full(_SHAPE, random.uniform(0, 255, 3) * random.random() ** 2)
    for _ in range(int(10 ** random.uniform(0.3, 2.3))):
        spread = random.normal(0, 10 ** random.uniform(0.7, 1.8), (random.integers(3, 30), 2))
        corners = cv2.convexHull((random.normal(_SIDE / 2, 60, 2) + spread).astype(np.int32))
        colour = random.uniform(0, 255) * random.uniform(0.3, 1.3, 3)
        cv2.fillPoly(canvas, [corners], colour.tolist())
    shaded = canvas * (1 + random.uniform(0, 0.3) * clouds(_SIDE, random))[..., None]
    return as_bytes(cv2.GaussianBlur(shaded, (0, 0), random.uniform(0.3, 2)))


def noise(picture: Array, radius: float, random: Generator) -> Array:
    speckle = grain(_SHAPE, random, max(0, random.uniform(-2, 6))) * 10 ** random.uniform(0.5, 1.9)
    return as_bytes(speckle + 128 * random.random() ** 2)


def blank_sky(picture: Array, radius: float, random: Generator) -> Array:
    """The emptiest corner of the picture."""
    side = int(len(picture) * random.uniform(0.2, 0.33))
    corners = [np.rot90(picture, turns)[:side, :side] for turns in range(4)]
    return np.ascontiguousarray(min(corners, key=np.max))


def spectrum(picture: Array, radius: float, random: Generator) -> Array:
    """As a plot, or as the spectrograph's detector sees it."""
    lines: Array = random.normal(0, 1, (2, _SIDE)) * (random.random((2, _SIDE)) < 0.05)
    lines = cv2.GaussianBlur(lines, (9, 1), random.uniform(0.5, 2))
    flux = np.maximum(1 + 0.3 * clouds(_SIDE, random)[0] + random.uniform(1, 5) * lines[0], 0)
    if random.random() < 0.4:
        return _plot(flux, random)
    across = (np.arange(_SIDE)[:, None] - random.normal(_SIDE / 2, 15)) / 10 ** random.uniform(
        0, 1.8
    )
    light = np.exp(-(across**2)) * flux + np.abs(lines[1]) * max(0, random.uniform(-1, 2))
    rainbow = np.exp(-(((np.linspace(0, 1, _SIDE)[:, None] - [0.85, 0.5, 0.15]) / 0.25) ** 2))
    light = light[..., None] * (rainbow if random.random() < 0.3 else 1) * random.uniform(60, 220)
    frame = as_bytes(light + 20 + grain(_SHAPE, random, 0) * random.uniform(0, 12))
    return np.ascontiguousarray(np.rot90(frame, int(random.integers(4))))


def negative(picture: Array, radius: float, random: Generator) -> Array:
    """In floating point, as a FITS file, since a picture would be turned back."""
    margin = int(len(picture) * random.uniform(0, 0.33))
    return np.float32(255) - picture[margin : len(picture) - margin, margin : len(picture) - margin]


STRANGERS: tuple[Change, ...] = (
    photograph, photograph, shapes, noise, blank_sky, spectrum, negative,
    nebula, nebula, nebula, planetary_nebula, planetary_nebula,
)  # fmt: skip


def _plot(values: Array, random: Generator) -> Array:
    paper = random.choice([0, 255, 255])
    canvas, ink = np.full(_SHAPE, paper, np.uint8), [255 - int(paper)] * 3
    points = np.column_stack([np.linspace(25, 240, len(values)), 225 - 190 * values / values.max()])
    colour = random.uniform(30, 225, 3).tolist()
    cv2.polylines(canvas, [points.astype(np.int32)], False, colour, 1, cv2.LINE_AA)
    cv2.rectangle(canvas, (25, 15), (240, 230), ink)
    cv2.putText(canvas, "4000   6000   8000", (40, 248), cv2.FONT_HERSHEY_SIMPLEX, 0.5, ink)
    return canvas
