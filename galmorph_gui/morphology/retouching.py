"""Apply a person's brush strokes and crop square to a source."""

from dataclasses import replace

import numpy as np

from galmorph_gui.images.sky_image import SkyImage, to_grey
from galmorph_gui.morphology.extent import measure_extent
from galmorph_gui.morphology.source import Source


def retouched(image: SkyImage, source: Source) -> Source | None:
    """None if nothing is left of it."""
    edit, grid = image.edit, source.grid
    if edit.dabs:
        cells = source.cells.copy()
        x, y = grid.to_image(np.indices(cells.shape)[::-1].transpose(1, 2, 0)).transpose(2, 0, 1)
        for dab_x, dab_y, radius, paints in edit.dabs:
            cells[(x - dab_x) ** 2 + (y - dab_y) ** 2 <= max(radius, 0.71 * grid.step) ** 2] = (
                paints
            )
        if not cells.any():
            return None
        light = to_grey(source.tone.apply(grid.sample(image.analysed_pixels))).clip(0.01, 1)
        neighbours = (source.neighbour_cells | source.cells) & ~cells  # what was erased is masked
        source = replace(
            source, cells=cells, neighbour_cells=neighbours, **measure_extent(cells, light, grid)
        )
    if edit.crop:
        crop_x, crop_y, half_size = edit.crop
        radius = source.radius * half_size / source.half_size
        source = replace(source, centre=(crop_x, crop_y), radius=radius, half_size=half_size)
    return source
