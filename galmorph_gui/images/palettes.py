"""Undo the way that a picture was shown: as a negative, or through a colour map."""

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
_GLANCE_SIDE, _SAMPLE_SIDE = 12, 128


def as_light(picture: Array) -> tuple[Array, tuple[str, ...]]:
    """Pixels that rise with the light, and a flag if the picture's did not."""
    glance = _sample(picture, _GLANCE_SIDE)
    is_vivid = glance.ndim == 2 and np.ptp(glance, axis=1).mean() > _LEAST_CHROMA
    flags: tuple[str, ...] = ()
    if is_vivid and picture.dtype == np.uint8 and (colours := _colour_map(picture)) is not None:
        picture, flags = _places_along(colours, picture), ("false-colour",)
        glance = _sample(picture, _GLANCE_SIDE)
    white = 255 if picture.dtype == np.uint8 else 65535
    if glance.mean(dtype=float) > white / 2 and _is_negative(picture, white):
        return white - picture, (*flags, "negative")
    return picture, flags


def _sample(picture: Array, side: int) -> Array:
    """About side² pixels, in a row."""
    rows, columns = (1 + length // side for length in picture.shape[:2])
    return picture[rows // 2 :: rows, columns // 2 :: columns].reshape(-1, *picture.shape[2:])


def _is_negative(picture: Array, white: int) -> bool:
    """Whether what stands out from the ground is dark. Binning hides dead pixels and columns."""
    binned = cv2.resize(picture, (48, 48), interpolation=cv2.INTER_AREA)
    darkest, ground, lightest = np.quantile(binned.reshape(48, 48, -1).mean(axis=2), [0, 0.5, 1])
    return bool(lightest <= white and ground - darkest > max(2 * (lightest - ground), 0.1 * white))


def _colour_map(picture: Array) -> Array | None:
    """The one on which the picture's tones lie, from the darkest to the brightest."""
    sample = _sample(picture, _SAMPLE_SIDE)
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
