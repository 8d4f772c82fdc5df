"""Changes that show a galaxy as a survey in other bands would, or as a printed figure does."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from galmorph_gui.arrays import Array
from galmorph_gui.images.sky_image import to_grey
from galmorph_gui.training.default_model.painting import (
    around_middle,
    as_bytes,
    grain,
    reddening,
    scaled,
)

_INKS = ((255, 255, 255), (255, 255, 255), (0, 255, 0), (255, 0, 0), (255, 255, 0), (0, 255, 255))


def infrared(pixels: Array, radius: float, random: Generator) -> Array:
    """Old stars outshine the arms, colours hardly vary, and the sky is speckled."""
    light = _in_band(pixels, radius, random.uniform(0.5, 1.5))
    light = 255 * (light / 255) ** random.uniform(0.9, 1.35)
    tint = np.exp(random.normal([0.08, 0, -0.08], 0.08) + reddening(random) / 2)
    noise = grain(pixels.shape, random, radius * random.uniform(0.005, 0.025))
    return as_bytes(
        light[..., None] * tint + (noise + random.uniform(0, 2)) * random.uniform(4, 18)
    )


def redshifted(pixels: Array, radius: float, random: Generator) -> Array:
    """Bluer light, few pixels and any colour, from two or three bands; then enlarged."""
    bluest, scale = random.uniform(-1.5, 0), min(1, 2 ** random.uniform(3.3, 5) / radius)
    bands = [_in_band(pixels, radius, bluest + step) for step in (1.2, 0.6, 0)]
    small = scaled(cv2.merge(bands), scale) * np.exp(1.6 * reddening(random))
    small = small + grain(small.shape, random, random.uniform(0, 0.9)) * random.uniform(2, 12)
    if random.random() < 0.5:
        small[..., 1] = small[..., ::2].mean(axis=2)
    peak = around_middle(small, np.full(4, radius * scale)).max()
    shown = small * random.uniform(110, 300) / peak + random.uniform(0, 20)
    method = cv2.INTER_NEAREST if random.random() < 0.3 else cv2.INTER_CUBIC
    return cv2.resize(as_bytes(shown), pixels.shape[1::-1], interpolation=method)


def annotated(pixels: Array, radius: float, random: Generator) -> Array:
    """With captions and a scale bar, and perhaps a mark on the source."""
    page, side = pixels.copy(), min(pixels.shape[:2])
    ink, pen = _INKS[random.integers(len(_INKS))], int(random.integers(1, 3))
    for row in random.choice([0.08, 0.15, 0.95], random.integers(1, 4), replace=False):
        words = "".join(random.choice([*string.ascii_letters, *string.digits * 4], 16))
        place = int(side * random.uniform(0.02, 0.4)), int(side * row)
        size = side * random.uniform(0.001, 0.0022)
        cv2.putText(page, words[: random.integers(3, 17)], place, 0, size, ink, pen, cv2.LINE_AA)
    centre = np.array(page.shape[1::-1]) / 2
    strokes = [side * np.array([[0.08, 0.85], [random.uniform(0.15, 0.35), 0.85]])]
    if (mark := random.random()) < 0.3:
        ends = radius * np.array([[random.uniform(0.6, 1.5)], [random.uniform(1.8, 4)]])
        strokes += [centre + ends * way for way in (*np.eye(2), *-np.eye(2))]
    elif mark < 0.45:
        around = int(radius * random.uniform(1.3, 2.5))
        cv2.circle(page, centre.astype(int).tolist(), around, ink, pen, cv2.LINE_AA)
    return cv2.polylines(page, [each.astype(np.int32) for each in strokes], False, ink, pen)


def _in_band(pixels: Array, radius: float, redness: float) -> Array:
    """(H, W): the light as its colour extends to a band, where red is 0.5 and blue −0.5."""
    red, _, blue = cv2.split(cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), radius / 40) + 15)
    grey = to_grey(pixels).astype(np.float32)
    colour = np.clip(red / blue, 0.6, 2)
    typical = np.average(colour, weights=grey**2 + 1e-6)
    return np.asarray(grey * (colour / typical) ** redness, np.float32)
