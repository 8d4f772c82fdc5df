"""Which planes of a cube are red, green and blue."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from galmorph_gui.arrays import Array

MAX_BANDS = 6  # a cube with more planes is not taken for a colour image

# Rough wavelengths in nanometres: only their order matters.
_FILTERS = {
    "fuv": 150, "nuv": 230, "u": 360, "b": 440, "blue": 450, "g": 480, "green": 530, "v": 550,
    "r": 630, "red": 650, "vis": 720, "i": 770, "z": 900, "y": 1020, "j": 1250, "h": 1650,
    "ks": 2150, "k": 2200, "w1": 3400, "w2": 4600, "w3": 12_000, "w4": 22_000,
}  # fmt: skip
_LIST_KEYS = ("BANDS", "FILTERS", "BAND", "FILTER", "CTYPE3", "COLORSPC")
_NUMBERED_KEYS = ("BAND", "FILTER", "FILT", "PLANE", "CHANNEL", "WAVE")


def combine_bands(planes: list[Array], header: Mapping[str, Any]) -> tuple[Array, tuple[str, ...]]:
    """A cube's planes as one colour or grey image, and the flags that go with it."""
    wavelengths = _wavelengths(header, len(planes))
    if wavelengths is None and len(planes) != 3:  # they need not be bands at all
        return planes[0], ("first-plane",)
    # At a survey's edge, a band may be all zeros or NaN.
    filled = [n for n, p in enumerate(planes) if np.fmax.reduce(p, None) > np.fmin.reduce(p, None)]
    if len(filled) < 3:
        is_short = 0 < len(filled) < len(planes)
        grey = np.mean([planes[number] for number in filled or [0]], axis=0)
        return grey, ("missing-band",) if is_short else ()
    if wavelengths is None:
        return np.dstack(planes[::-1]), ("unknown-bands",)
    nearest = sorted(filled, key=lambda number: abs(math.log(wavelengths[number] / _FILTERS["r"])))
    red_to_blue = sorted(nearest[:3], key=wavelengths.__getitem__, reverse=True)
    return np.dstack([planes[number] for number in red_to_blue]), ()


def _wavelengths(header: Mapping[str, Any], count: int) -> list[float] | None:
    for names in _band_names(header, count):
        wavelengths = [_wavelength(name, header) for name in names]
        if len(wavelengths) == len(set(wavelengths) - {0}) == count:
            return wavelengths
    axis = str(header.get("CTYPE3", "")).upper()[:4]
    if axis in ("WAVE", "AWAV", "FREQ") and count == 3:
        is_rising = (header.get("CD3_3", header.get("CDELT3", 1)) > 0) != (axis == "FREQ")
        return [1, 2, 3] if is_rising else [3, 2, 1]
    return None


def _band_names(header: Mapping[str, Any], count: int) -> Iterator[list[str]]:
    for key in _NUMBERED_KEYS:
        for first in (0, 1):
            yield [str(header.get(f"{key}{first + plane}", "")) for plane in range(count)]
    for key in _LIST_KEYS:
        text = str(header.get(key, "")).strip()
        is_letters = len(text) == count and text.isalpha()
        yield list(text) if is_letters else re.findall(r"[^\s,;/+|'\[\]]+", text)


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
