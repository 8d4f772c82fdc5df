"""A survey picture as someone else might bring it.

Unlike the disturbances, these come before segmentation, so they pass through all of inference.
Each takes (H, W, 3) uint8 pixels with a source of some radius in their middle.
"""

from collections.abc import Callable

import cv2
import numpy as np
from astropy.io.fits import Header
from numpy.random import Generator

from galmorph_gui.arrays import Array
from galmorph_gui.images.sky_image import SkyImage, to_grey
from galmorph_gui.training.default_model.companions import among_galaxies
from galmorph_gui.training.default_model.painting import (
    around_middle,
    as_bytes,
    grain,
    middle,
    moffat,
    offsets,
    reddening,
    scaled,
    star_field,
)
from galmorph_gui.training.default_model.surveys import annotated, infrared, redshifted

Change = Callable[[Array, float, Generator], Array]


def rotated(pixels: Array, radius: float, random: Generator) -> Array:
    height, width = pixels.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), random.uniform(0, 360), 1)
    return cv2.warpAffine(pixels, turn, (width, height))


def flipped(pixels: Array, radius: float, random: Generator) -> Array:
    return cv2.flip(pixels, int(random.integers(2)))


def grey(pixels: Array, radius: float, random: Generator) -> Array:
    return cv2.merge([to_grey(pixels).round().astype(pixels.dtype)] * 3)


def trimmed(pixels: Array, radius: float, random: Generator) -> Array:
    return around_middle(pixels, np.full(4, radius * random.uniform(1.6, 3)))


def resized(pixels: Array, radius: float, random: Generator) -> Array:
    return scaled(pixels, 2 ** random.uniform(-1.7, 0.7))


def filling_the_frame(pixels: Array, radius: float, random: Generator) -> Array:
    tight = around_middle(pixels, np.full(4, radius * random.uniform(0.9, 1.5)))
    return scaled(tight, 2 ** random.uniform(-0.8, 1))


def off_centre(pixels: Array, radius: float, random: Generator) -> Array:
    return around_middle(pixels, radius * random.uniform(1.1, 3.6, 4))


def cut_by_the_edge(pixels: Array, radius: float, random: Generator) -> Array:
    """On one side or two, as at the corner of a chip."""
    margins = random.uniform(1, 3, 4)
    margins[random.integers(4, size=2)] = random.uniform(0.35, 0.9, 2)
    return around_middle(pixels, radius * margins)


def distant(pixels: Array, radius: float, random: Generator) -> Array:
    """The source spans 24 to 50 pixels, which a survey may then enlarge."""
    small = scaled(pixels, min(1, random.uniform(12, 25) / radius))
    noisy = as_bytes(small + grain(small.shape, random, 0) * random.uniform(0, 6))
    return scaled(noisy, int(random.choice([1, 3])))


def shallow(pixels: Array, radius: float, random: Generator) -> Array:
    """Worse seeing, and a sky that is noisy and not black."""
    blurred = cv2.GaussianBlur(pixels, (0, 0), radius * random.uniform(0.003, 0.035))
    sky = random.uniform(0, 35) * random.uniform(0.75, 1.25, 3)
    noise = grain(pixels.shape, random, radius * random.uniform(0, 0.03)) * random.uniform(3, 14)
    return as_bytes(blurred * random.uniform(0.65, 1) + sky + noise)


def recoloured(pixels: Array, radius: float, random: Generator) -> Array:
    """Other bands, and another stretch."""
    mix = np.eye(3) * (saturation := random.uniform(0.2, 1.8)) + (1 - saturation) / 3
    mix = (mix + random.normal(0, 0.1, (3, 3))) * random.uniform(0.9, 1.25)
    curve = as_bytes(255 * np.linspace(0, 1, 256) ** (2 ** random.uniform(-0.7, 0.5)))
    return cv2.LUT(cv2.transform(pixels, mix), curve)


def among_stars(pixels: Array, radius: float, random: Generator) -> Array:
    """A large galaxy, or one near the Milky Way, lies behind many small stars."""
    width = max(0.6, radius * random.uniform(0.008, 0.025))
    return as_bytes(pixels + star_field(pixels.shape, random, width))


def in_a_deep_field(pixels: Array, radius: float, random: Generator) -> Array:
    """As a space telescope's pictures show it: crowded, vivid, flat-topped and often small."""
    crowded = among_galaxies(pixels, radius, random)
    small = scaled(crowded, min(1, 2 ** random.uniform(3, 5.3) / radius)).astype(np.float32)
    tint = np.exp(reddening(random) + random.normal(0, 0.08, 3))
    light = (small - np.median(small, axis=(0, 1)) - random.uniform(0, 10)).clip(0) * tint
    shown = random.uniform(170, 255) * np.tanh(light / 2 ** random.uniform(6, 8))
    sky = random.uniform(0, 25) + grain(small.shape, random, 0) * random.uniform(0, 5)
    return as_bytes(shown + sky)


def compressed(pixels: Array, radius: float, random: Generator) -> Array:
    quality = int(random.integers(25, 75))
    _, encoded = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))


def linear(pixels: Array, radius: float, random: Generator) -> Array:
    """The stretch undone, in one band or three: floating point, as in a FITS file."""
    level = np.maximum(to_grey(pixels), 1)[..., None] / 255
    strength = random.uniform(2, 5)
    flux = pixels / level * np.sinh(level * strength) / strength
    flux += grain(flux.shape, random, 0) * random.uniform(1, 12)
    return np.asarray(flux if random.random() < 0.3 else flux[..., random.integers(3)], np.float32)


def few_photons(pixels: Array, radius: float, random: Generator) -> Array:
    """Linear counts from a short exposure, or from an ultraviolet telescope under a black sky."""
    scale = min(1, 2 ** random.uniform(4, 5.5) / radius)
    flux = scaled(to_grey(linear(pixels, radius, random)), scale).clip(0)
    peak = around_middle(flux, np.zeros(4)).max() + 1
    counts = flux / peak * 10 ** random.uniform(1.2, 2.2) + 10 ** random.uniform(-1, 1.3)
    return np.asarray(random.poisson(counts), np.float32)


def outshone(pixels: Array, radius: float, random: Generator) -> Array:
    """Linear, with a star on or near the disc that no picture could hold, or an active nucleus."""
    flux, is_nucleus = linear(pixels, radius, random), random.random() < 0.25
    distance = 0 if is_nucleus else radius * random.uniform(0.3, 1.5)
    place = middle(pixels) + distance * np.exp(2j * np.pi * random.random())
    star = moffat(offsets(pixels.shape, place, 0) / (radius * random.uniform(0.03, 0.1)), random)
    peak = around_middle(flux, np.zeros(4)).max()
    peak *= 10 ** random.uniform(0, 0.8 if is_nucleus else 2)
    return np.asarray(flux + peak * (star if flux.ndim == 2 else star[..., None]), np.float32)


MILD: tuple[Change, ...] = rotated, flipped, grey, trimmed, resized
HARSH: tuple[Change, ...] = (
    filling_the_frame, off_centre, cut_by_the_edge, distant, shallow, recoloured, among_stars,
    in_a_deep_field, compressed, linear, few_photons, outshone, infrared, redshifted, annotated,
)  # fmt: skip


def changed(pixels: Array, radius: float, random: Generator, *changes: Change) -> SkyImage:
    for change in changes:
        pixels = change(pixels, radius, random)
    return SkyImage(pixels, None if pixels.dtype == np.uint8 else Header())


def random_changes(random: Generator) -> list[Change]:
    """Some changes of light, one of framing, and perhaps one of format."""
    chances = {
        among_stars: 0.12,
        among_galaxies: 0.08,
        recoloured: 0.4,
        shallow: 0.3,
        grey: 0.2,
        annotated: 0.05,
    }
    framings = (
        rotated,
        trimmed,
        trimmed,
        resized,
        filling_the_frame,
        off_centre,
        cut_by_the_edge,
        distant,
    )
    formats = [[compressed], [linear], [], []]
    return [
        *(change for change, chance in chances.items() if random.random() < chance),
        framings[random.integers(len(framings))],
        *formats[random.integers(len(formats))],
    ]
