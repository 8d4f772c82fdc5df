"""An image in memory, whatever file it came from."""

import hashlib
import math
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.errors import ImageError
from galmorph_gui.images.banding import unbanded
from galmorph_gui.images.defects import mended, unchequered
from galmorph_gui.images.edit import NO_EDIT, Edit
from galmorph_gui.images.holes import filled
from galmorph_gui.images.margins import Margin, find_margin, margin_around
from galmorph_gui.images.palettes import as_light
from galmorph_gui.images.vignetting import levelled

if TYPE_CHECKING:
    from astropy.io.fits import Header
    from astropy.wcs import WCS

# astropy parses every card that it is given several times, and archives write hundreds.
# Lookup-table distortions are left out: they live in other HDUs, and move a position under a pixel.
_WCS_KEYWORDS = (
    r"NAXIS|WCS|C(TYPE|RVAL|RPIX|DELT|UNIT|ROTA)|(CD|PC|PV|PS)\d|PROJP|(LONG?|LAT)POLE"
    r"|RADE|EQUINOX|EPOCH|MJD|DATE|TIMESYS|OBSGEO"
    r"|[AB]P?_|CQDIS|DQ\d|WAT\d|PLT|PLATEID|AMD|PPO|CNPIX|[XY]PIXELSZ"  # polynomial distortions
)
MAX_SIDE = 16_384
_MOST_MAGNITUDES = 30  # larger values are counts, whatever the header says
LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def to_grey(pixels: Array) -> Array:
    """(H, W, 3) RGB or (H, W) grey -> (H, W) floating-point grey."""
    values = pixels.astype(np.result_type(pixels, np.float32), copy=False)
    return values @ LUMA if pixels.ndim == 3 else values


def digest_of(*arrays: Array) -> bytes:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.digest()


def check_size(width: int, height: int) -> None:
    if width * height > MAX_SIDE**2:
        raise ImageError(
            f"The image is too large: {width:,} × {height:,} pixels, "
            f"and the limit is {MAX_SIDE:,} × {MAX_SIDE:,}."
        )


@dataclass(frozen=True, eq=False)
class SkyImage:
    """Pixels in the file's own row order and units. Positions are zero-based (x, y)."""

    pixels: Array  # (H, W) grey or (H, W, 3) RGB; uint8 or floating point
    header: Header | None = None  # FITS only, like the next three
    hdu: int | None = None
    planes: int = 1
    plane: int = 0
    flags: tuple[str, ...] = ()
    digest: bytes = b""  # of all a cube's planes, since its header decides which are in `pixels`
    edit: Edit = NO_EDIT  # which segmentation obeys
    held: tuple[slice, slice] | None = None  # the part inside the field, if a section overhangs it

    @property
    def is_fits(self) -> bool:
        """FITS has row 0 at the bottom, and bands whose units need not balance."""
        return self.header is not None

    @cached_property
    def object_key(self) -> str:
        """Names these pixels, whatever their file is called and whatever its header says.

        Projects store this key, so the way it is computed must never change.
        """
        place = f"{self.pixels.shape[:2]}/{self.hdu or 0}/{self.plane}"
        digest = self.digest or digest_of(self.pixels)
        return hashlib.sha256(digest + place.encode()).hexdigest()[:32]

    def with_edit(self, edit: Edit | None) -> SkyImage:
        """A section keeps its own target unless the edit has another."""
        if edit is None or edit == NO_EDIT:
            return self
        edited = replace(self, edit=replace(edit, target=edit.target or self.edit.target))
        vars(edited).update({"_analysed": self._analysed} | vars(self) | vars(edited))
        return edited

    @cached_property
    def linear_pixels(self) -> Array:
        """Without the asinh in which Pan-STARRS stores its stacks."""
        softening, offset = ((self.header or {}).get(key) for key in ("BSOFTEN", "BOFFSET"))
        if not (isinstance(softening, int | float) and isinstance(offset, int | float)):
            return self.pixels
        if softening <= 0 or (np.abs(self.pixels) > _MOST_MAGNITUDES).any():  # undone already
            return self.pixels
        return np.asarray(offset + 2 * softening * np.sinh(0.4 * math.log(10) * self.pixels))

    @cached_property
    def plain_pixels(self) -> Array:
        """The finite pixels; as their plain mean where it is not known which band is which."""
        pixels = self.linear_pixels
        if pixels.dtype != np.uint8:
            pixels = filled(pixels, ~np.isfinite(pixels))
        return np.asarray(pixels.mean(axis=2)) if "unknown-bands" in self.flags else pixels

    @cached_property
    def margin(self) -> Margin | None:
        pixels = self.plain_pixels
        return margin_around(pixels, self.held) if self.held else find_margin(pixels)

    @cached_property
    def _analysed(self) -> tuple[Array, tuple[str, ...]]:
        pixels = self.plain_pixels
        if self.margin:
            pixels = pixels.copy()
            pixels[self.margin.mask] = self.margin.sky
        is_deep = pixels.dtype != np.uint8
        if is_deep:
            pixels = mended(pixels)
        pixels, flags = (pixels, ()) if self.is_fits else as_light(pixels)
        if is_deep and (smooth := unchequered(pixels)) is not pixels:
            pixels, flags = smooth, (*flags, "bayer")
        if (level := levelled(pixels)) is not pixels:
            pixels, flags = level, (*flags, "vignetted")
        if is_deep and (level := unbanded(pixels)) is not pixels:
            pixels, flags = level, (*flags, "banded")
        return pixels, flags

    @property
    def analysed_pixels(self) -> Array:
        """The plain pixels, mended, with sky for any margin, and bright where there is light."""
        return self._analysed[0]

    @property
    def all_flags(self) -> tuple[str, ...]:
        """The file's, and what had to be undone to analyse it."""
        return self.flags + self._analysed[1]

    def valid_header(self, keywords: str = "") -> Header:
        """The cards that match a pattern, less those that astropy cannot format, as with a tab."""
        from astropy.io import fits

        cards = []
        with warnings.catch_warnings(action="ignore"):
            for card in self.header.cards if self.header else ():
                with suppress(ValueError, fits.VerifyError):
                    if re.match(keywords, card.keyword):
                        cards.append(fits.Card.fromstring(card.image))
            return fits.Header(cards)

    @cached_property
    def wcs(self) -> WCS | None:
        """The celestial coordinate system, if the header has one that astropy can use."""
        if self.header is None or "CTYPE1" not in self.header:
            return None
        from astropy.wcs import WCS

        header = self.valid_header(_WCS_KEYWORDS)
        with warnings.catch_warnings(action="ignore"):
            try:
                wcs = WCS(header, naxis=2)
            except Exception:  # of many kinds, and no reason to lose the image
                return None
        return wcs if wcs.has_celestial else None

    def sky_positions(self, points: Array) -> list[tuple[float, float] | None]:
        """ICRS right ascension and declination in degrees of each x and y, where known."""
        if self.wcs is not None and len(points):
            with suppress(ValueError, AttributeError):  # a frame that is not on the sky, as solar
                sky = self.wcs.pixel_to_world(*points.T).icrs
                pairs = zip(sky.ra.deg.tolist(), sky.dec.deg.tolist(), strict=True)
                return [pair if math.isfinite(sum(pair)) else None for pair in pairs]
        return [None] * len(points)

    def sky_position(self, x: float, y: float) -> tuple[float, float] | None:
        return self.sky_positions(np.array([[x, y]]))[0]
