"""Which of a frame's objects is the source, and which of its peaks is the nucleus."""

import cv2
import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.basins import Basins

_AIM = 3  # how many cells a chosen point may miss its source by
_TAMED_ABOVE = 20  # σ
_OUTSHINING = 1.5  # a peak this many times higher than another may be a star
_MOST_FARTHER = 2  # a peak this many times farther from the aim is a companion's
_RIVALS, _CLEARLY_LESS = 4, 0.8


def choose(
    basins: Basins, light: Array, noise: float, aim: Array, *, is_aimed: bool, is_deep: bool
) -> tuple[int, Array]:
    """The basin of the source's nucleus, or 0, and the cells of its object.

    Eight bits burn a star out. In deep data it may outshine a galaxy a thousandfold.
    """
    knee = _TAMED_ABOVE * noise
    tamed = knee * np.arcsinh(light / knee) if is_deep else light
    # What is off the middle may be an arm, which only tamed light joins to its galaxy.
    for levels in (light, tamed):
        owners = basins.joined(levels, noise)
        objects = owners.take(basins.labels)
        chosen = (
            _object_at(objects, aim) if is_aimed else _central(basins, owners, objects, tamed, aim)
        )
        is_hit = np.hypot(*(basins.peaks[chosen, ::-1] - aim)) <= _AIM
        if is_aimed or is_hit or not is_deep:
            break
    own = objects == chosen
    if is_deep and chosen and not is_hit:
        members = np.flatnonzero(owners[: basins.first_faint] == chosen)
        misses = np.hypot(*(basins.peaks[members, ::-1] - aim).T)
        chosen = _nucleus(basins, members[misses <= _MOST_FARTHER * misses[0]], light, tamed * own)
    return chosen, own


def _central(basins: Basins, owners: Array, objects: Array, light: Array, target: Array) -> int:
    """The object with the best mix of brightness and nearness to the target."""
    peaks, owners = basins.peaks[: basins.first_faint], owners[: basins.first_faint]
    flux = np.bincount(objects.ravel(), light.ravel(), len(owners))
    to_peak = np.hypot(*(peaks[:, ::-1] - target).T)
    to_nearest_knot = to_peak.copy()
    np.minimum.at(to_nearest_knot, owners, to_peak)
    distance = (to_peak + to_nearest_knot) / 2 + 0.02 * max(light.shape)
    score = flux * light[peaks[:, 0], peaks[:, 1]] / distance**2.5
    return int(np.argmax(score[1:])) + 1


def _object_at(objects: Array, point: Array) -> int:
    """The nearest within reach, or 0."""
    places = np.argwhere(objects)
    distances = np.hypot(*(places[:, ::-1] - point).T)
    return int(objects[*places[distances.argmin()]]) if distances.min() <= _AIM else 0


def _nucleus(basins: Basins, members: Array, light: Array, tamed: Array) -> int:
    """An object's brightest basin, unless its light is clearly more even about a fainter one."""
    heights, brightest = light[*basins.peaks[members].T], int(members[0])
    rivals = [brightest, *members[heights < heights[0] / _OUTSHINING][:_RIVALS]]
    if len(rivals) == 1:
        return brightest
    tamed = np.minimum(tamed, tamed[*basins.peaks[rivals[1]]])
    matched, unevenness = zip(*(_symmetry(tamed, basins.peaks[n]) for n in rivals), strict=True)
    best = np.argmax(matched)  # which alone would favour the middle of a frame that cuts a galaxy
    return int(rivals[best]) if unevenness[best] < _CLEARLY_LESS * unevenness[0] else brightest


def _symmetry(light: Array, pivot: Array) -> tuple[float, float]:
    """The light with a match opposite, and the share without of what the frame shows both ways."""
    matched = float(np.minimum(light, half_turn(light, pivot)).sum())
    return matched, 1 - matched / float((light * half_turn(np.ones_like(light), pivot)).sum())


def half_turn(light: Array, pivot: Array) -> Array:
    """The light on the opposite side of a row and column."""
    turn = np.array([[-1.0, 0, 2 * pivot[1]], [0, -1, 2 * pivot[0]]])
    return cv2.warpAffine(light, turn, light.shape[::-1], flags=cv2.INTER_NEAREST)
