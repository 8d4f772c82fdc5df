"""How the user describes the blur of an image: by its width, or by a picture of a star."""

import math
import re
from dataclasses import dataclass

import cv2
import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.errors import GalMorphError
from galmorph_gui.images.reader import read_image
from galmorph_gui.images.sky_image import to_grey

_FWHM_IN_SIGMAS = math.sqrt(8 * math.log(2))
_MAX_REACH = 64  # pixels from the centre of a kernel


@dataclass(frozen=True)
class Seeing:
    """A Gaussian's full width at half maximum."""

    width: float
    is_in_pixels: bool = False  # or else in arcseconds

    @classmethod
    def parse(cls, text: str) -> Seeing:
        pattern = r"(\d*[.,]?\d+)\s*(?:(px|pix|pixels?)|arcsec|[\"″])?"
        match = re.fullmatch(pattern, text.strip().lower())
        if not match or not 0 < (width := float(match[1].replace(",", "."))) < 1e4:
            raise GalMorphError(
                f"“{text}” is not a seeing width: write 1.3 for arcseconds, or 3px for pixels."
            )
        return cls(width, bool(match[2]))

    def __str__(self) -> str:
        return f"{self.width:g}{' px' if self.is_in_pixels else '″'}"

    def kernel(self, pixel_scale: float | None, step: int = 1) -> Array | None:
        """For pixels binned by `step`. None if the width is in arcseconds and there is no scale."""
        scale = 1.0 if self.is_in_pixels else pixel_scale
        if not scale:
            return None
        sigma = self.width / scale / step / _FWHM_IN_SIGMAS
        line = cv2.getGaussianKernel(2 * min(math.ceil(3.5 * sigma), _MAX_REACH) + 1, sigma)
        return np.outer(line, line)


@dataclass(frozen=True, eq=False)
class PsfImage:
    """A sky-subtracted point source, at the pixel scale of the images that it is used with."""

    pixels: Array  # centred on its peak, with odd sides

    @classmethod
    def read(cls, path: str) -> PsfImage:
        try:
            pixels = to_grey(read_image(path).plain_pixels).astype(np.float64)
        except GalMorphError as error:
            raise GalMorphError(f"The PSF {path} cannot be used. {error}") from error
        (height, width), (y, x) = pixels.shape, divmod(int(pixels.argmax()), pixels.shape[1])
        reach = min(x, y, width - 1 - x, height - 1 - y, _MAX_REACH)
        pixels = pixels[y - reach : y + reach + 1, x - reach : x + reach + 1]
        if reach < 1 or not pixels.sum() > 0 or np.median(pixels) > pixels.max() / 2:
            raise GalMorphError(f"{path} is not a PSF: it needs a peak amid a sky of zero.")
        return cls(pixels)

    def kernel(self, pixel_scale: float | None, step: int = 1) -> Array:
        side = math.ceil(len(self.pixels) / step) | 1
        spare = side * step - len(self.pixels)
        padded = np.pad(self.pixels, (spare // 2, spare - spare // 2))
        return np.asarray(padded.reshape(side, step, side, step).sum((1, 3)) / padded.sum())


Psf = Seeing | PsfImage


def half_width(kernel: Array) -> float:
    """At half maximum, in pixels."""
    return math.sqrt(np.count_nonzero(kernel >= kernel.max() / 2) / math.pi)
