"""Mend what a detector or a pipeline leaves in linear data: fillers, hot pixels and cosmic rays."""

import cv2
import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.images.holes import filled

_SAMPLE_SIDE, _LEAST_NOISY = 200, 100
_LEAST_CHEQUERED = 100  # pixels a side
_STRIP = 256  # rows at a time, to spare memory
_FILLER_SIGMAS = 5  # how far below all other pixels a value must lie to mean "no data"
_SHARPNESS = 10  # a star reaches this only if it is under about a pixel wide
_BOX = np.indices((5, 5)).reshape(2, -1, 1)


def is_filler(plane: Array) -> Array:
    """Where a value that lies far below all the rest means no data: −9999, or 0 under a sky."""
    sample = _sample(plane)[0]
    least = np.fmin.reduce(sample, axis=None, initial=np.inf)
    if np.count_nonzero(sample == least) > 1 and (noise := _noise(plane)):
        rim = np.concatenate([sample[0], sample[-1], sample[:, 0], sample[:, -1]])
        is_ground = least == 0 and np.mean(rim == 0) > 0.75  # around a source that was cut out
        if not is_ground and sample[sample > least].min() > least + _FILLER_SIGMAS * noise:
            return np.asarray(plane == least)
    return np.zeros(plane.shape, bool)


def mended(pixels: Array) -> Array:
    """Of finite pixels."""
    if pixels.ndim == 3:
        return np.dstack([mended(np.ascontiguousarray(pixels[..., band])) for band in range(3)])
    if not (noise := _noise(pixels)):
        return pixels
    result = pixels = filled(pixels, is_filler(pixels))
    sky = float(np.median(_sample(pixels)[0]))
    for top in range(0, len(pixels), _STRIP):
        start = max(0, top - 2)
        with np.errstate(over="ignore"):
            strip = np.asarray((pixels[start : top + _STRIP + 2] - sky) / noise, np.float32)
        y, x, level = _spikes(strip, slice(top - start, top - start + _STRIP))
        if y.size:
            result = pixels.copy() if result is pixels else result
            result[top + y, x] = sky + noise * level.astype(float)
    return result


def unchequered(pixels: Array) -> Array:
    """Without the pattern of a colour camera's filters, which weights of 1, 2, 1 cancel exactly."""
    if pixels.ndim == 3 or min(pixels.shape) < _LEAST_CHEQUERED or not (noise := _noise(pixels)):
        return pixels
    quarters = (pixels[row::2, column::2] for row in (0, 1) for column in (0, 1))
    levels = [np.median(_sample(quarter)[0]) for quarter in quarters]
    return cv2.GaussianBlur(pixels, (3, 3), 0) if np.ptp(levels) > noise else pixels


def _sample(plane: Array) -> tuple[Array, Array]:
    """Some pixels, and those two columns on."""
    rows, columns = (1 + side // _SAMPLE_SIDE for side in plane.shape)
    return plane[::rows, :-2:columns], plane[::rows, 2::columns]


def _noise(plane: Array) -> float:
    """About σ, where the pixels vary; or 0."""
    here, beside = _sample(plane)
    with np.errstate(all="ignore"):
        steps = np.abs(here - beside)
    steps = steps[steps > 0]
    return float(np.median(steps)) if steps.size >= _LEAST_NOISY else 0.0


def _spikes(sigmas: Array, rows: slice) -> tuple[Array, Array, Array]:
    """In those rows: the place and rightful level of points and lines too sharp to be in focus."""
    level = cv2.medianBlur(sigmas, 3)[rows]
    excess = cv2.absdiff(sigmas[rows], level)
    y, x = np.divmod(np.flatnonzero(excess > _SHARPNESS), sigmas.shape[1])
    around = np.pad(sigmas, 2, "reflect")[rows.start + y + _BOX[0], x + _BOX[1]]
    lower, middle, upper = np.sort(around, axis=0)[[6, 12, 18]]
    # A star lights a pixel beside it both ways, and a track only one way.
    shoulder = np.minimum(around[[7, 17]].max(axis=0), around[[11, 13]].max(axis=0))
    is_spike = excess[y, x] / _SHARPNESS > np.maximum(upper, shoulder) - lower
    is_spike &= around[[7, 11, 13, 17]].min(axis=0) < middle + 2  # or it is a sharp nucleus
    return y[is_spike], x[is_spike], level[y, x][is_spike]
