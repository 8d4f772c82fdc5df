"""One colour for each class, in the window and in reports."""

import zlib

# After Okabe and Ito's colours, which colour-blind people can tell apart.
_KNOWN = {
    "spiral": "#56b4e9",
    "elliptical": "#e69f00",
    "edge-on": "#1fbf92",
    "odd": "#dd8ab8",
    "non-galaxy": "#a9afbc",
    "unsure": "#d8cf8f",
    "galaxy": "#56b4e9",
    "early": "#e69f00",
    "late": "#56b4e9",
    "late-spiral": "#8f9cff",
}
_SPARE = ("#e3d632", "#f07f3c", "#8f9cff", "#44d5d0", "#b5d65a", "#ff8f8f", "#c79bf2")


def class_colour_code(name: str) -> str:
    return _KNOWN.get(name, _SPARE[zlib.crc32(ascii(name).encode()) % len(_SPARE)])
