"""A table of places to classify, on the sky or in an image's pixels."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.errors import ImageError, TableError

if TYPE_CHECKING:
    from galmorph_gui.images.sky_image import SkyImage


@dataclass(frozen=True, eq=False)
class Positions:
    points: Array  # (n, 2): RA and Dec in degrees, or x and y as the status bar gives them
    are_on_sky: bool
    names: list[str]

    @classmethod
    def read(cls, path: Path) -> Positions:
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

    def inside(self, image: SkyImage) -> tuple[Array, list[str]]:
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
