"""Recognise that a picture was made with a colour map, and get its levels back."""

from functools import cache

import cv2
import numpy as np

from galmorph_gui.arrays import Array

_COLOUR_MAPS = (
    cv2.COLORMAP_VIRIDIS, cv2.COLORMAP_PLASMA, cv2.COLORMAP_CIVIDIS, cv2.COLORMAP_MAGMA,
    cv2.COLORMAP_INFERNO, cv2.COLORMAP_HOT, cv2.COLORMAP_JET, cv2.COLORMAP_TURBO,
)  # fmt: skip
_LEAST_CHROMA = 16  # of 255; a sky in true colours is greyer
_MOST_STRAY = 24  # how far JPEG moves a colour from its map
_STRONG_CHROMA, _TIGHTNESS = 80, 15  # of a typical tone; and that over its scatter
GLANCE_SIDE, _TONES_SIDE, _SAMPLE_SIDE = 12, 64, 128


def levels_behind(picture: Array) -> Array | None:
    """None in true colours. A map that is not known is taken to run evenly from dark to light."""
    if picture.ndim == 2 or picture.dtype != np.uint8:
        return None
    ramp = _ramp(picture)
    is_vivid = np.ptp(sample_of(picture, GLANCE_SIDE), axis=1).mean() > _LEAST_CHROMA
    if (ramp is not None or is_vivid) and (colours := _colour_map(picture)) is not None:
        return _places_along(colours, picture)
    if ramp is None:
        return None
    tones: Array = cv2.cvtColor(ramp[None].astype(np.float32), cv2.COLOR_RGB2GRAY).ravel()
    lengths = np.linalg.norm(np.diff(ramp, axis=0, prepend=ramp[:1]), axis=1).cumsum()
    levels = tones[0] + np.ptp(tones) * lengths / max(lengths[-1], 1)
    table = np.interp(range(256), [-1, *tones, 256], [-1, *levels, 256]).round().astype(np.uint8)
    return cv2.LUT(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), table)


def _ramp(picture: Array) -> Array | None:
    """Its colours from dark to light, if each brightness has just one, and a strong one."""
    small = cv2.resize(picture, (_TONES_SIDE, _TONES_SIDE), interpolation=cv2.INTER_NEAREST)
    red, green, blue = cv2.split(small)
    lightest = cv2.max(cv2.max(red, green), blue)
    chroma = lightest - cv2.min(cv2.min(red, green), blue)
    if cv2.mean(chroma, (lightest > _STRONG_CHROMA).view(np.uint8))[0] < 0.9 * _STRONG_CHROMA:
        return None  # most pictures, and quickly
    tones: Array = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY).ravel()
    tints = small.reshape(-1, 3) - tones[:, None].astype(np.float32)
    counts = np.bincount(bins := tones // 8)

    def means(values: Array) -> Array:
        return np.asarray(np.bincount(bins, values) / counts.clip(1))

    usual, is_used = np.array([*map(means, tints.T)]).T, counts > 1
    scatter = means(np.linalg.norm(tints - usual[bins], axis=1))[is_used]
    # A map that dims again, as a diverging one does, has two colours at some brightnesses.
    least = max(_STRONG_CHROMA, _TIGHTNESS * (np.median(scatter) + 0.5), 4 * scatter.max())
    if np.median(np.ptp(usual[is_used], axis=1)) < least:
        return None
    return np.asarray((usual + means(tones)[:, None])[is_used])


def _colour_map(picture: Array) -> Array | None:
    """The one on which the picture's tones lie, from the darkest to the brightest."""
    sample = sample_of(picture, _SAMPLE_SIDE)
    tones = sample[np.unique(sample.sum(axis=1) // 8, return_index=True)[1]]
    strays = [np.quantile(_nearest(_colours(each), tones)[0], 0.75) for each in _COLOUR_MAPS]
    return _colours(_COLOUR_MAPS[np.argmin(strays)]) if min(strays) < _MOST_STRAY else None


def _places_along(colours: Array, picture: Array) -> Array:
    codes = cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA).view(np.uint32)[..., 0]
    used = np.unique(codes)
    places = _nearest(colours, used.view(np.uint8).reshape(-1, 4)[:, :3])[1]
    return np.asarray(places.astype(np.uint8)[np.searchsorted(used, codes)])


def _nearest(colours: Array, pixels: Array) -> tuple[Array, Array]:
    """For each pixel, the distance to the nearest of the colours, and its place among them."""
    distances, places = cv2.batchDistance(pixels.astype(np.float32), colours, cv2.CV_32F, K=1)
    return distances[:, 0], places[:, 0]


@cache
def _colours(colour_map: int) -> Array:
    """(256, 3) RGB."""
    ramp = np.arange(256, dtype=np.uint8)[None]
    return cv2.applyColorMap(ramp, colour_map)[0, :, ::-1].astype(np.float32)


def sample_of(picture: Array, side: int) -> Array:
    """About side² pixels, in a row."""
    rows, columns = (1 + length // side for length in picture.shape[:2])
    return picture[rows // 2 :: rows, columns // 2 :: columns].reshape(-1, *picture.shape[2:])
