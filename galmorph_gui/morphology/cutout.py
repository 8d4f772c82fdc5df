"""Square cutouts of a source, upright and in the common tone."""

from dataclasses import dataclass

import cv2
import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.images.sky_image import SkyImage, to_grey
from galmorph_gui.morphology.source import Grid, Source

CUTOUT_SIZE = 200
_BURNT_OUT = 2  # as in a picture, so that a star in linear data does not swamp the moments


@dataclass(frozen=True, eq=False)
class Cutout:
    """Row 0 is the top. The sky is 0 and the source's peak is 1."""

    pixels: Array  # float32, (N, N) or (N, N, 3)

    @property
    def grey(self) -> Array:
        return to_grey(self.pixels)


def crop_square(
    image: SkyImage, source: Source, *, half_size: float | None = None, size: int = CUTOUT_SIZE
) -> Cutout:
    """A square centred on the source's light; by default a little larger than its outline."""
    square = _resample(image, source.centre, half_size or source.half_size, size, source.tone.sky)
    tones = source.tone.apply(square)
    return Cutout(tones if square.dtype == np.uint8 else np.minimum(tones, _BURNT_OUT))


def whole_frame(image: SkyImage, *, size: int = CUTOUT_SIZE, plain: bool = False) -> Array:
    """The upright image as a square, in the file's own units. An oblong is padded with sky."""
    pixels = image.plain_pixels if plain else image.analysed_pixels
    height, width = pixels.shape[:2]
    scale = size / max(height, width)
    fitted = max(1, round(width * scale)), max(1, round(height * scale))
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    if scale < 0.5:  # OpenCV bins by a whole number several times faster than by a fraction
        step = int(1 / scale)
        pixels = Grid.around(pixels.shape, (0, 0), max(height, width), step).sample(pixels)
        method = cv2.INTER_LINEAR
    square = cv2.resize(pixels, fitted, interpolation=method)
    if height != width:
        padding = [((size - side) // 2, (size - side + 1) // 2) for side in square.shape[:2]]
        sky = np.atleast_1d(np.median(square, axis=(0, 1))).tolist()
        square = cv2.copyMakeBorder(
            square, *padding[0], *padding[1], cv2.BORDER_CONSTANT, value=sky
        )
    return square[::-1] if image.is_fits else square


def _resample(
    image: SkyImage, centre: tuple[float, float], half_size: float, size: int, sky: Array
) -> Array:
    scale = 2 * half_size / size
    # Bin first where interpolation alone would skip pixels.
    grid = Grid.around(image.pixels.shape, centre, half_size + 2 * scale + 2, int(scale + 0.25))
    x, y = grid.to_cells(np.array(centre))
    step_x = scale / grid.step
    step_y = -step_x if image.is_fits else step_x
    middle = (size - 1) / 2
    transform = np.array([[step_x, 0, x - middle * step_x], [0, step_y, y - middle * step_y]])
    method = cv2.INTER_CUBIC if step_x < 0.7 else cv2.INTER_LINEAR
    return cv2.warpAffine(
        grid.sample(image.analysed_pixels),
        transform,
        (size, size),
        flags=method | cv2.WARP_INVERSE_MAP,
        borderValue=sky.tolist(),
    )
