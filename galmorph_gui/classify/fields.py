"""From a large image to the sections that each hold one of its sources."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.classify.positions import Positions
from galmorph_gui.errors import ImageError
from galmorph_gui.images.sections import Address, Box

if TYPE_CHECKING:
    from galmorph_gui.images.sky_image import SkyImage

REACH = 8  # half a section's side, in RMS lengths of its source: about what Galaxy Zoo 2 shows
_LEAST_REACH, _REACH_IF_UNDETECTED = 16, 48
_SAME_WITHIN = 3  # pixels


class FieldSource(NamedTuple):
    name: str
    path: str  # of its section
    x: float  # zero-based, in the field
    y: float
    ra: float | None = None
    dec: float | None = None


class Field(NamedTuple):
    sources: list[FieldSource]
    is_fits: bool
    height: int
    arcseconds: float | None  # per pixel

    @classmethod
    def of(
        cls, image: SkyImage, paths: Sequence[str], points: Array, names: Sequence[str]
    ) -> Field:
        from galmorph_gui.images.bearings import bearings_of

        rows = zip(paths, points.tolist(), image.sky_positions(points), names, strict=True)
        sources = [
            FieldSource(name, path, x, y, *place or ()) for path, (x, y), place, name in rows
        ]
        bearings = bearings_of(image)
        return cls(sources, image.is_fits, len(image.pixels), bearings and bearings.arcseconds)


def survey_field(path: str, positions: Positions | None = None) -> Field:
    """Every source that is detected, or else those at the given positions."""
    from scipy.spatial import KDTree

    from galmorph_gui.images.reader import read_image
    from galmorph_gui.morphology.detection import detect_sources

    address, image = Address.of(path), read_image(path)
    if address.box:
        raise ImageError("This is one source’s section already: use the whole image.")
    detected = detect_sources(image)
    points, reaches = detected[:, :2], np.maximum(REACH * detected[:, 2], _LEAST_REACH)
    names = [str(number) for number in range(1, len(points) + 1)]
    if positions:
        points, names = positions.inside(image)
        distances, nearest = KDTree(detected[:, :2]).query(points)
        reaches = np.pad(reaches, (0, 1))[nearest]
        reaches[distances > reaches / 4] = _REACH_IF_UNDETECTED
    boxes = map(Box.around, *points.T, reaches.clip(0, max(image.pixels.shape)), strict=True)
    return Field.of(image, [str(address._replace(box=box)) for box in boxes], points, names)


def reusing(
    centres: dict[str, tuple[float, float]], sources: list[FieldSource]
) -> list[FieldSource]:
    """A source at the centre of a section that is open already gets that section's path."""
    from scipy.spatial import KDTree

    if not (centres and sources):
        return sources
    paths, points = list(centres), [(source.x, source.y) for source in sources]
    distances, nearest = KDTree(list(centres.values())).query(points)
    return [
        source._replace(path=paths[at]) if distance <= _SAME_WITHIN else source
        for source, distance, at in zip(sources, distances, nearest, strict=True)
    ]
