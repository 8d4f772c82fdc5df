"""A simulated galaxy as an observer describes it, and the galaxies of Ghaderi et al.'s figures."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.cutout import CUTOUT_SIZE
from galmorph_gui.morphology.simulator import Sersic, observe
from galmorph_gui.morphology.spectra import P, Q
from galmorph_gui.morphology.zernike import zernike_moments

_THICKNESS = 0.1  # the axis ratio of a disc seen edge-on
_BULGE_INDEX, _BULGE_SIZE = 1.5, 0.2  # the size is a share of the disc's
_ZERO_POINT = 25


@dataclass(frozen=True)
class Scene:
    """In pixels and degrees. The unit of light is the face-on intensity at `radius`."""

    index: float = 1.0
    radius: float = 25.0
    ellipticity: float = 0.0  # face-on
    bulge: float = 0.0  # its flux over that of the rest
    arms: int = 2
    arm_amplitude: float = 0.0
    pitch: float = 20.0
    inclination: float = 0.0  # about the major axis
    rotation: float = 0.0
    seeing: float = 0.0
    noise: float = 0.0

    def parts(self) -> tuple[Sersic, ...]:
        """The disc is transparent, so tilting it puts the same light on less sky."""
        tilt = math.radians(self.inclination)
        squash = math.hypot(math.cos(tilt), _THICKNESS * math.sin(tilt))
        disc = Sersic(
            self.index,
            self.radius,
            1 / squash,
            1 - squash * (1 - self.ellipticity),
            self.rotation,
            self.arms,
            self.arm_amplitude,
            self.pitch,
        )
        if not self.bulge:
            return (disc,)
        bulge = Sersic(_BULGE_INDEX, _BULGE_SIZE * self.radius)
        # Rounded, so that a turn or a tilt finds the same bulge already drawn.
        return disc, replace(bulge, intensity=round(self.bulge * disc.flux() / bulge.flux(), 9))

    def draw(self) -> Array:
        light = np.sum([_drawn(part) for part in self.parts()], axis=0)
        return observe(light, self.seeing, self.noise).astype(np.float32)

    def flux(self, within: float = math.inf) -> float:
        return sum(part.flux(within) for part in self.parts())


@lru_cache(maxsize=4)
def _drawn(part: Sersic) -> Array:
    return part.draw(CUTOUT_SIZE, np.float32)


def flux_of(moments: Array, size: int = CUTOUT_SIZE) -> float:
    """πZ₀⁰, as a sum of pixels."""
    return float(np.pi * moments[0].real * (size / 2) ** 2)


def magnitude(flux: float) -> float:
    return _ZERO_POINT - 2.5 * math.log10(flux) if flux > 0 else math.nan


def round_terms(scene: Scene, ellipticities: Array, order: int) -> Array:
    """(ellipticity, p / 2): the magnitudes of the q = 0 moments as a galaxy flattens."""
    images = [replace(scene, ellipticity=float(each)).draw() for each in ellipticities]
    return np.asarray(np.abs(zernike_moments(images))[:, (Q == 0) & (order >= P)])


# The paper gives neither its frame nor its formula for arms, so radius and pitch are ours.
FIGURE_4 = {f"n = {index}": Scene(index, radius=20) for index in (2, 4)}
FIGURE_6 = {f"arms {each}": Scene(radius=40, arm_amplitude=each) for each in (0.0, 0.2, 0.8)}
_FACE_ON = Scene(radius=30, arm_amplitude=0.8)
FIGURE_9 = {
    "face-on": _FACE_ON,
    "turned 40°": replace(_FACE_ON, rotation=40),
    "inclined 60°": replace(_FACE_ON, inclination=60),
}

_SPIRAL = Scene(radius=32, bulge=0.08, arm_amplitude=0.7, inclination=30, seeing=3, noise=0.03)
PRESETS = {
    "Spiral": _SPIRAL,
    "Elliptical": Scene(4, 22, ellipticity=0.25, rotation=110, seeing=3, noise=0.03),
    "Edge-on disc": replace(_SPIRAL, arm_amplitude=0, inclination=86, rotation=155),
} | {
    f"Figure {number}: {name}": scene
    for number, figure in ((4, FIGURE_4), (6, FIGURE_6), (9, FIGURE_9))
    for name, scene in figure.items()
}
