"""The stamps that one labelled file gives: itself, and pictures made from it."""

import math
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator

from galmorph_gui.arrays import Array
from galmorph_gui.images.reader import read_image
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.fisheye import Fisheye
from galmorph_gui.morphology.segmentation import segment
from galmorph_gui.morphology.source import Source
from galmorph_gui.training.default_model.changes import Change, changed, grey, random_changes
from galmorph_gui.training.default_model.contaminants import contaminated, has_bright_neighbour
from galmorph_gui.training.default_model.simulated import simulated_example
from galmorph_gui.training.default_model.strangers import STRANGERS

SIMULATED = "simulated:"  # followed by a number, in place of a path
MOST_RENDITIONS = 4
_ROOMY_SIDE = 256  # a smaller picture has no room for a contaminant, and no empty corner

Kind = Literal["plain", "changed", "contaminated", "stranger"]


class Rendition(NamedTuple):
    kind: Kind
    stamp: Array
    contaminated: float  # 1, 0, or NaN if it is not known


def render(fisheye: Fisheye, path: str) -> list[Rendition]:
    """The plain one comes first. An image with no source gives none."""
    number = path.removeprefix(SIMULATED)
    image = read_image(path) if number == path else simulated_example(int(number))[0]
    if (source := segment(image)) is None:
        return []
    if number != path:
        return [Rendition("plain", fisheye.stamp(image, source), 0)]
    has_star = has_bright_neighbour(image.pixels, source)
    renditions = [Rendition("plain", fisheye.stamp(image, source), has_star)]
    for kind, made in _made_from(image, source, random_for(path)):
        if found := segment(made):
            known = {"contaminated": 1, "changed": 0 if has_star == 0 else math.nan, "stranger": 0}
            renditions.append(Rendition(kind, fisheye.stamp(made, found), known[kind]))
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
    if len(pixels) >= _ROOMY_SIDE and random.random() < 0.18:
        yield "contaminated", changed(pixels, radius, random, contaminated, *sometimes_grey())
    if len(pixels) >= _ROOMY_SIDE and random.random() < 0.33:
        stranger = STRANGERS[random.integers(len(STRANGERS))]
        yield "stranger", changed(pixels, radius, random, stranger, *sometimes_grey())
