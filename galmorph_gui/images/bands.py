"""Which plane of a three-band cube is red, which green and which blue."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

# Rough wavelengths in nanometres: only their order matters.
_FILTERS = {
    "fuv": 150, "nuv": 230, "u": 360, "b": 440, "blue": 450, "g": 480, "green": 530, "v": 550,
    "r": 630, "red": 650, "vis": 720, "i": 770, "z": 900, "y": 1020, "j": 1250, "h": 1650,
    "ks": 2150, "k": 2200, "w1": 3400, "w2": 4600, "w3": 12_000, "w4": 22_000,
}  # fmt: skip
_LIST_KEYS = ("BANDS", "FILTERS", "BAND", "FILTER", "CTYPE3", "COLORSPC")
_NUMBERED_KEYS = ("BAND", "FILTER", "FILT", "PLANE", "CHANNEL", "WAVE")


def planes_red_to_blue(header: Mapping[str, Any]) -> tuple[int, ...] | None:
    """The planes that give red, green and blue, or None if the header does not say."""
    for names in _band_names(header):
        wavelengths = [_wavelength(name, header) for name in names]
        if len(wavelengths) == len(set(wavelengths) - {0}) == 3:
            return tuple(sorted(range(3), key=wavelengths.__getitem__, reverse=True))
    axis = str(header.get("CTYPE3", "")).upper()[:4]
    if axis in ("WAVE", "AWAV", "FREQ"):
        step = header.get("CD3_3", header.get("CDELT3", 1))
        return (2, 1, 0) if (step > 0) != (axis == "FREQ") else (0, 1, 2)
    return None


def _band_names(header: Mapping[str, Any]) -> Iterator[list[str]]:
    for key in _NUMBERED_KEYS:
        for first in (0, 1):
            yield [str(header.get(f"{key}{first + plane}", "")) for plane in range(3)]
    for key in _LIST_KEYS:
        text = str(header.get(key, "")).strip()
        yield list(text) if len(text) == 3 else re.findall(r"[^\s,;/+|'\[\]]+", text)


def _wavelength(name: str, header: Mapping[str, Any]) -> float:
    """The wavelength that a name such as `r`, `SDSS-r` or `F814W` stands for, or 0."""
    name = name.strip().lower()
    if re.fullmatch(r"\d+(\.\d+)?", name):
        return float(name)
    if space_filter := re.search(r"f(\d{3,4})(w|m|n|lp)", name):
        number = int(space_filter[1])
        # Webb counts in tens of nanometres; Hubble does so only in the infrared.
        is_webb = str(header.get("TELESCOP", "")).upper() == "JWST"
        return number * 10 if is_webb or number <= 200 else number
    return next((_FILTERS[word] for word in re.findall(r"\w+", name.replace("_", " "))
                 if word in _FILTERS), 0)  # fmt: skip
