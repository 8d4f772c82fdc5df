"""Simulated galaxies: a Sérsic profile with logarithmic arms, seeing and noise."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import gammaincinv

from galmorph_gui.arrays import Array


@dataclass(frozen=True)
class Sersic:
    """Lengths are in pixels and angles in degrees."""

    index: float = 1.0
    radius: float = 25.0  # holds half of the light
    intensity: float = 1.0  # at that radius
    ellipticity: float = 0.0
    rotation: float = 0.0
    arms: int = 2
    arm_amplitude: float = 0.0
    pitch: float = 20.0  # between an arm and a circle

    def draw(self, size: int) -> Array:
        oversampling = 3  # a steep profile changes a great deal within its central pixels
        offsets = (np.arange(size * oversampling) + 0.5) / oversampling - size / 2
        plane = (offsets + 1j * offsets[:, None]) * np.exp(-1j * np.radians(self.rotation))
        disc = (plane.real + 1j * plane.imag / (1 - self.ellipticity)) / self.radius
        r = np.maximum(np.abs(disc), 1e-4)
        light = np.exp(-gammaincinv(2 * self.index, 0.5) * (r ** (1 / self.index) - 1))
        phase = self.arms * (np.angle(disc) - np.log(r) / np.tan(np.radians(self.pitch)))
        light *= self.intensity * (1 + self.arm_amplitude * np.tanh(6 * r**2) * np.cos(phase))
        return np.asarray(cv2.resize(light, (size, size), interpolation=cv2.INTER_AREA))


def simulate(
    *parts: Sersic, size: int = 200, seeing: float = 3.0, noise: float = 0.03, seed: int = 0
) -> Array:
    """The parts added up, blurred to a full width at half maximum of `seeing`, plus noise."""
    light = np.sum([part.draw(size) for part in parts], axis=0)
    if seeing > 0:
        light = cv2.GaussianBlur(light, (0, 0), seeing / 2.355)
    return np.asarray(light + np.random.default_rng(seed).normal(0, noise, light.shape))
