"""A part of an image as an image of its own: `file.fits[x0:x1,y0:y1]`, or `[*,*,plane]`.

As in CFITSIO, pixels and planes count from 1, and ranges include both ends.
"""

import re
import warnings
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from galmorph_gui.errors import ImageError
from galmorph_gui.images.files import split_hdu

if TYPE_CHECKING:
    from galmorph_gui.images.sky_image import SkyImage

_RANGE = r"(-?\d{1,6}):(-?\d{1,6})"
_SECTION = re.compile(rf"(?:{_RANGE},{_RANGE}|\*,\*)(?:,(\d{{1,6}})(?::\5)?)?")


class Box(NamedTuple):
    """Zero-based. It may overhang the image."""

    left: int
    top: int
    width: int
    height: int

    @classmethod
    def around(cls, x: float, y: float, reach: float) -> Box:
        half = round(reach)
        return cls(round(x) - half, round(y) - half, 2 * half + 1, 2 * half + 1)

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + (self.width - 1) / 2, self.top + (self.height - 1) / 2


class Address(NamedTuple):
    file: str
    hdu: str | None = None
    box: Box | None = None
    plane: int | None = None  # zero-based

    @classmethod
    def of(cls, path: str) -> Address:
        file, brackets = split_hdu(path)
        hdu, _, last = (brackets or "").rpartition("][")
        if not (section := _SECTION.fullmatch(last.replace(" ", ""))):
            return cls(file, brackets)
        box, plane = None, int(section[5]) - 1 if section[5] else None
        if section[1]:
            x0, x1, y0, y1 = map(int, section.groups()[:4])
            box = Box(x0 - 1, y0 - 1, x1 - x0 + 1, y1 - y0 + 1)
        return cls(file, hdu or None, box, plane)

    @property
    def field(self) -> str:
        """The path of the whole image."""
        return str(self._replace(box=None))

    def __str__(self) -> str:
        section, plane = "*,*", "" if self.plane is None else f",{self.plane + 1}"
        if box := self.box:
            section = f"{box.left + 1}:{box.left + box.width},{box.top + 1}:{box.top + box.height}"
        brackets = [self.hdu, section + plane if box or plane else None]
        return self.file + "".join(f"[{each}]" for each in brackets if each is not None)


def cut_out(image: SkyImage, box: Box) -> SkyImage:
    """Its source is the one at its middle. What lies past the image's edge is missing, or sky."""
    import numpy as np

    from galmorph_gui.images.edit import Edit
    from galmorph_gui.images.sky_image import check_size

    left, top = max(0, box.left), max(0, box.top)
    part = image.pixels[top : max(0, box.top + box.height), left : max(0, box.left + box.width)]
    if part.size == 0:
        raise ImageError("The section lies outside the image.")
    check_size(box.width, box.height)
    beyond = np.median(part, axis=(0, 1)) if part.dtype == np.uint8 else np.nan
    pixels = np.full((box.height, box.width, *part.shape[2:]), beyond, part.dtype)
    row, column = top - box.top, left - box.left
    pixels[held := np.s_[row : row + len(part), column : column + part.shape[1]]] = part
    with warnings.catch_warnings(action="ignore"):
        header = image.header.copy() if image.header is not None else None
    for key, shift in (("CRPIX1", box.left), ("CRPIX2", box.top)):
        if header is not None and isinstance(header.get(key, 0), int | float):
            header[key] = header.get(key, 0) - shift
    middle = (box.width - 1) / 2, (box.height - 1) / 2
    section = replace(image, pixels=pixels, header=header, digest=b"", edit=Edit(middle))
    return section if part.size == pixels.size else replace(section, held=held)
