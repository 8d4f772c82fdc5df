"""From a large image to the sections that each hold one of its sources."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.errors import ImageError, TableError
from galmorph_gui.images.sections import Address, Box

if TYPE_CHECKING:
    from galmorph_gui.images.sky_image import SkyImage

REACH = 8  # half a section's side, in RMS lengths of its source: about what Galaxy Zoo 2 shows
_LEAST_REACH, _REACH_IF_UNDETECTED = 16, 48


class FieldSource(NamedTuple):
    path: str  # of its section
    x: float  # zero-based, in the field
    y: float
    ra: float | None
    dec: float | None
    name: str = ""


class Field(NamedTuple):
    sources: list[FieldSource]
    is_fits: bool
    height: int
    arcseconds: float | None  # per pixel

    @classmethod
    def of(
        cls, image: "SkyImage", paths: Sequence[str], points: Array, names: Sequence[str]
    ) -> "Field":
        from galmorph_gui.images.bearings import bearings_of

        bearings, places = bearings_of(image), [[None, None]] * len(paths)
        if bearings and image.wcs and len(paths):
            sky = image.wcs.pixel_to_world(*points.T).icrs
            places = np.c_[sky.ra.deg, sky.dec.deg].tolist()
        rows = zip(paths, points.tolist(), places, names, strict=True)
        sources = [FieldSource(path, *point, *place, name) for path, point, place, name in rows]  # type: ignore[call-arg]
        return cls(sources, image.is_fits, len(image.pixels), bearings and bearings.arcseconds)


@dataclass(frozen=True, eq=False)
class Positions:
    points: Array  # (n, 2): RA and Dec in degrees, or x and y as the status bar gives them
    are_on_sky: bool
    names: list[str]

    @classmethod
    def read(cls, path: Path) -> "Positions":
        from galmorph_gui.photometry.columns import ROLES
        from galmorph_gui.tables.cells import has_unclear_commas, to_numbers
        from galmorph_gui.tables.reader import read_table
        from galmorph_gui.tables.sky_columns import to_degrees

        sky = {name: ROLES[name] for name in ("ra", "dec")}
        pixels = {name: [name, f"{name}_image", f"{name}centroid"] for name in "xy"}
        name = {"name": ("name", "id", "objid", "number")}
        try:
            table, wanted = read_table(path, sky, name), sky
        except TableError as no_sky:
            try:
                table, wanted = read_table(path, pixels, name), pixels
            except TableError:
                raise no_sky from None
        columns = [table[column] for column in wanted]
        if wanted is pixels and has_unclear_commas(table[["x", "y"]].stack()):
            raise TableError(f"{path} has positions such as “1,234”: write 1234 or 1.234.")
        points = (
            to_degrees(*columns) if wanted is sky else np.column_stack([*map(to_numbers, columns)])
        )
        for row, axis in np.argwhere(~np.isfinite(points)):
            text = columns[axis].iloc[row]
            raise TableError(f"{path} has “{text}” for a position in row {table.index[row]}.")
        if wanted is sky and (np.abs(points) > [360, 90]).any():
            raise TableError(f"{path} has an ra beyond 360° or a dec beyond 90°: are they swapped?")
        names = table["name"] if "name" in table else map(str, range(1, len(table) + 1))
        return cls(points, wanted is sky, list(names))

    def inside(self, image: "SkyImage") -> tuple[Array, list[str]]:
        """The zero-based x and y, and the names, of those that the image holds."""
        from astropy.coordinates import SkyCoord

        points = self.points - image.is_fits
        if self.are_on_sky and len(points):
            if image.wcs is None or image.sky_position(0, 0) is None:
                raise ImageError("The image has no sky coordinates: give positions as x and y.")
            with np.errstate(all="ignore"):
                points = np.column_stack(
                    image.wcs.world_to_pixel(SkyCoord(self.points, unit="deg"))
                )
        is_inside = ((points > -0.5) & (points < np.array(image.pixels.shape[1::-1]) - 0.5)).all(
            axis=1
        )
        return points[is_inside], [self.names[row] for row in np.flatnonzero(is_inside)]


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
        reaches = np.append(reaches, 0)[nearest]
        reaches[distances > reaches / 4] = _REACH_IF_UNDETECTED
    boxes = map(Box.around, *points.T, reaches.clip(0, max(image.pixels.shape)))
    return Field.of(image, [str(address._replace(box=box)) for box in boxes], points, names)
