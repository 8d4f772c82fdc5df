"""Recognise a file by its content and read it."""

import os
from collections.abc import Callable
from functools import lru_cache
from typing import IO

from galmorph_gui.errors import ImageError
from galmorph_gui.images import signatures
from galmorph_gui.images.edit import Edits
from galmorph_gui.images.files import file_state
from galmorph_gui.images.pictures import read_picture
from galmorph_gui.images.sections import Address, cut_out
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.unpacking import DAMAGED, first_bytes, unpacked


def read_image(path: str | os.PathLike[str], *, plane: int | None = None) -> SkyImage:
    """Read a FITS, JPEG, PNG or TIFF file, or raise ImageError with the cause.

    `file.fits[2]`, `file.fits[SCI]` and `file.fits[SCI,2]` choose an HDU.
    `file.fits[1:99,1:99]` is a section, and `file.fits[*,*,1]` a plane.
    `plane` also chooses one plane of a cube, counted from 0.
    """
    file, hdu, box, named_plane = address = Address.of(os.fspath(path))
    plane = named_plane if plane is None else plane
    if box:
        return cut_out(_read_field(address.field, plane, file_state(file)), box)
    if os.path.exists(file) and not os.path.isfile(file):
        raise ImageError("This is a folder or a device, not an image file.")
    return read_stream(lambda: open(file, "rb"), hdu, plane)


def read_edited(path: str, edits: Edits) -> SkyImage:
    image = read_image(path)
    return image.with_edit(edits.get(image.object_key)) if edits else image


@lru_cache(maxsize=1)  # a field's sections are read one after another
def _read_field(path: str, plane: int | None, state: str) -> SkyImage:
    return read_image(path, plane=plane)


def read_stream(
    opener: Callable[[], IO[bytes]], hdu: str | None = None, plane: int | None = None
) -> SkyImage:
    """As `read_image`, for a file that is not on disk by itself, such as one in a zip."""
    try:
        with opener() as stored:
            start = first_bytes(stored, 512)
            if start.startswith(signatures.FITS):
                from galmorph_gui.images.fits import read_fits  # astropy is slow to import

                return read_fits(stored, hdu, plane)
            if not start.startswith(signatures.PICTURES):
                raise ImageError(_why_not_an_image(start))
            if hdu is not None:
                raise ImageError(f"The file is not FITS, so it has no HDU [{hdu}].")
            return read_picture(unpacked(stored))
    except FileNotFoundError as error:
        raise ImageError("The file does not exist.") from error
    except DAMAGED as error:
        raise ImageError("The compressed file is truncated or damaged.") from error
    except OSError as error:
        raise ImageError(f"The file cannot be read: {error.strerror or error}.") from error
    except MemoryError as error:
        raise ImageError("There is not enough memory to read the image.") from error


def _why_not_an_image(start: bytes) -> str:
    if not start:
        return "The file is empty."
    if start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return "The file is a web page (HTML or XML), not an image: its download may have failed."
    return "The file is not a FITS, JPEG, PNG or TIFF image."
