"""The stamps that one labelled file gives: itself, and pictures made from it."""

import math
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from galmorph_gui.arrays import Array
from galmorph_gui.images.reader import read_image
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.fisheye import Fisheye
from galmorph_gui.morphology.segmentation import segment
from galmorph_gui.morphology.source import Source
from galmorph_gui.training.default_model.changes import (
    Change,
    changed,
    few_photons,
    grey,
    in_a_deep_field,
    outshone,
    random_changes,
    rotated,
    trimmed,
)
from galmorph_gui.training.default_model.companions import merging
from galmorph_gui.training.default_model.contaminants import contaminated, has_bright_neighbour
from galmorph_gui.training.default_model.painting import scaled
from galmorph_gui.training.default_model.simulated import simulated_example
from galmorph_gui.training.default_model.stars import bleeding_star, spiked_star
from galmorph_gui.training.default_model.strangers import STRANGERS
from galmorph_gui.training.default_model.surveys import infrared, redshifted

SIMULATED = "simulated:"  # followed by a number, in place of a path
PHOTOGRAPHED = "photographed:"  # followed by a path, "#" and the number of a draw
MOST_RENDITIONS = 6
_ROOMY_SIDE = 256  # a smaller picture has no room for a contaminant, and no empty corner
_LEAST_RADIUS, _MOST_RADIUS = 14, 90  # pixels; a smaller cluster would be a galaxy's double
_OTHER_SURVEYS = (*[in_a_deep_field, infrared, redshifted] * 2, few_photons)

Kind = Literal[
    "plain", "changed", "outshone", "contaminated", "stranger", "star", "photographed", "merged"
]


class Rendition(NamedTuple):
    kind: Kind
    stamp: Array
    contaminated: float  # 1, 0, or NaN if it is not known


def render(fisheye: Fisheye, path: str) -> list[Rendition]:
    """The plain one comes first, except of a photograph. An image with no source gives none."""
    if path.startswith(PHOTOGRAPHED):
        return list(_from_photograph(fisheye, path.removeprefix(PHOTOGRAPHED)))
    number = path.removeprefix(SIMULATED)
    image = read_image(path) if number == path else simulated_example(int(number))[0]
    if (source := segment(image)) is None:
        return []
    if number != path:
        return [Rendition("plain", fisheye.stamp(image, source), 0)]
    has_star = has_bright_neighbour(image.pixels, source)
    renditions = [Rendition("plain", fisheye.stamp(image, source), has_star)]
    for kind, made in _made_from(image, source, random_for(path)):
        found = segment(made)
        if found and not (kind == "outshone" and found.radius < source.radius / 2):
            known = {
                "contaminated": 1,
                "outshone": math.nan,
                "changed": 0 if has_star == 0 else math.nan,
            }
            renditions.append(Rendition(kind, fisheye.stamp(made, found), known.get(kind, 0)))
    return renditions


def random_for(path: str) -> Generator:
    """The same draws for a file in every run."""
    return np.random.default_rng(zlib.crc32(Path(path).name.encode()))


def _made_from(
    image: SkyImage, source: Source, random: Generator
) -> Iterator[tuple[Kind, SkyImage]]:
    def sometimes_grey() -> list[Change]:
        return [grey] if random.random() < 0.2 else []

    pixels, radius = image.pixels, source.radius
    yield "changed", changed(pixels, radius, random, *random_changes(random))
    if len(pixels) < _ROOMY_SIDE:
        return
    if random.random() < 0.8:
        survey = _OTHER_SURVEYS[random.integers(len(_OTHER_SURVEYS))]
        framing = [trimmed] if survey in (infrared, redshifted) and random.random() < 0.3 else []
        colours = [] if survey is few_photons else sometimes_grey()
        yield "changed", changed(pixels, radius, random, survey, *framing, *colours)
    else:
        yield "outshone", changed(pixels, radius, random, outshone)
    if random.random() < 0.18:
        yield "contaminated", changed(pixels, radius, random, contaminated, *sometimes_grey())
    if random.random() < 0.33:
        stranger = STRANGERS[random.integers(len(STRANGERS))]
        yield "stranger", changed(pixels, radius, random, stranger, *sometimes_grey())
    if (draw := random.random()) < 0.07:
        yield "star", changed(pixels, radius, random, spiked_star, *random_changes(random))
    elif draw < 0.11:
        yield "star", changed(pixels, radius, random, bleeding_star)


def _from_photograph(fisheye: Fisheye, path_and_draw: str) -> Iterator[Rendition]:
    """Photographs are few, so each is drawn often. Sharp mergers would else pass for nebulae."""
    image, random = read_image(path_and_draw.rpartition("#")[0]), random_for(path_and_draw)
    if (source := segment(image)) is None:
        return
    pixels, radius = _centred(image.pixels, source)
    draws: list[tuple[Kind, list[Change]]] = [
        ("photographed", [trimmed if random.random() < 0.5 else rotated]),
        *(("photographed", random_changes(random)) for _ in range(MOST_RENDITIONS - 2)),
        ("merged", [merging, *(random_changes(random) if random.random() < 0.5 else [])]),
    ]
    for kind, changes in draws:
        made = changed(pixels, radius, random, *changes)
        if (found := segment(made)) and found.radius >= _LEAST_RADIUS:
            yield Rendition(kind, fisheye.stamp(made, found), math.nan)


def _centred(pixels: Array, source: Source) -> tuple[Array, float]:
    """The picture as the changes expect it, and its source's radius there."""
    shift = np.array(pixels.shape[1::-1]) / 2 - source.centre
    pixels = cv2.warpAffine(np.asarray(pixels), np.c_[np.eye(2), shift], pixels.shape[1::-1])
    scale = min(1, _MOST_RADIUS / source.radius)
    pixels = scaled(pixels, scale)
    return pixels if pixels.ndim == 3 else cv2.merge([pixels] * 3), source.radius * scale
