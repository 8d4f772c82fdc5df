"""What segmentation finds: the central source, its neighbours, and their place in the image."""

from dataclasses import dataclass

import cv2
import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.tone import Tone


@dataclass(frozen=True)
class Grid:
    """A coarse grid over part of an image. Each cell is `step` pixels square."""

    left: int
    top: int
    columns: int
    rows: int
    step: int

    @classmethod
    def around(
        cls,
        shape: tuple[int, ...],
        centre: tuple[float, float],
        reach: float,
        step: int,
        start: tuple[int, int] = (0, 0),
    ) -> Grid:
        """The cells inside an image, from `start` on, and within `reach` of `centre` in x and y."""
        left, top = max(start[0], int(centre[0] - reach)), max(start[1], int(centre[1] - reach))
        width = min(shape[1], int(centre[0] + reach) + 2) - left
        height = min(shape[0], int(centre[1] + reach) + 2) - top
        step = max(1, min(step, width, height))
        left, top = left + width % step // 2, top + height % step // 2
        return cls(left, top, width // step, height // step, step)

    @property
    def window(self) -> tuple[slice, slice]:
        return (
            slice(self.top, self.top + self.rows * self.step),
            slice(self.left, self.left + self.columns * self.step),
        )

    def sample(self, pixels: Array) -> Array:
        """The mean of the pixels in each cell."""
        part = pixels[self.window]
        if self.step == 1:
            return part
        return cv2.resize(part, (self.columns, self.rows), interpolation=cv2.INTER_AREA)

    def to_image(self, points: Array) -> Array:
        """(..., 2) x and y, from cells to image pixels."""
        corner = np.array([self.left, self.top])
        return np.asarray((points + 0.5) * self.step - 0.5 + corner)

    def to_cells(self, points: Array) -> Array:
        corner = np.array([self.left, self.top])
        return np.asarray((points + 0.5 - corner) / self.step - 0.5)


@dataclass(frozen=True, eq=False)
class Source:
    """Lengths and positions are in the image's pixels."""

    centre: tuple[float, float]  # x and y of the centre of light
    radius: float  # holds 90% of the stretched light
    half_size: float  # of the crop square
    tone: Tone
    flags: tuple[str, ...]
    image_shape: tuple[int, ...]
    grid: Grid
    cells: Array  # bool, on the grid: the source
    neighbour_cells: Array  # and everything else that was detected

    @property
    def mask(self) -> Array:
        """(H, W) bool: the source's pixels."""
        mask = np.zeros(self.image_shape, bool)
        window = mask[self.grid.window]
        window[:] = cv2.resize(self.cells.astype(np.uint8) * 255, window.shape[::-1]) > 127
        return mask

    def outlines(self, *, neighbours: bool = False) -> list[Array]:
        """Closed (n, 2) paths of x and y around the source, or around its neighbours."""
        zoom = 4
        cells = (self.neighbour_cells if neighbours else self.cells).astype(np.uint8) * 255
        fine = cv2.GaussianBlur(cv2.resize(cells, None, fx=zoom, fy=zoom), (0, 0), zoom / 2)
        contours, _ = cv2.findContours(
            (fine > 110).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
        )
        paths = []
        for contour in contours:
            steps = contour[:, 0]
            smooth = sum(np.roll(steps, shift, axis=0) for shift in range(-3, 4)) / 7
            closed = np.vstack([smooth, np.asarray(smooth)[:1]])
            paths.append(self.grid.to_image((closed + 0.5) / zoom - 0.5))
        return paths
