"""Tell an image's format from its first bytes."""

from galmorph_gui.unpacking import DAMAGED, first_bytes

FITS = (b"SIMPLE ",)
TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
PICTURES = (b"\xff\xd8\xff", b"\x89PNG", *TIFF)


def starts_like_an_image(path: str) -> bool:
    try:
        with open(path, "rb") as stored:
            return first_bytes(stored, 9).startswith(FITS + PICTURES)
    except (OSError, *DAMAGED):
        return False
