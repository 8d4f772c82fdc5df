"""Simulated galaxies: a Sérsic profile with logarithmic arms, seeing and noise."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import DTypeLike
from scipy.special import gamma, gammainc, gammaincinv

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

    @property
    def steepness(self) -> float:
        """The constant b of the profile, close to 2n − 1/3."""
        return float(gammaincinv(2 * self.index, 0.5))

    def flux(self, within: float = np.inf) -> float:
        """The light inside a circle, by Sérsic's formula. Arms only move light around."""
        n, b, axis_ratio = self.index, self.steepness, 1 - self.ellipticity
        total = 2 * np.pi * self.radius**2 * n * np.exp(b) * gamma(2 * n) / b ** (2 * n)
        angles = (np.arange(90) + 0.5) * np.pi / 180
        reach = within / self.radius / np.hypot(np.cos(angles), axis_ratio * np.sin(angles))
        share = gammainc(2 * n, b * reach ** (1 / n)).mean()
        return float(self.intensity * axis_ratio * total * share)

    def draw(self, size: int, precision: DTypeLike = np.float64) -> Array:
        oversampling = 3  # a steep profile changes a great deal within its central pixels
        offsets = (np.arange(size * oversampling) + 0.5) / oversampling - size / 2
        offsets = offsets.astype(precision)
        turn = complex(np.exp(-1j * np.radians(self.rotation)))
        plane = (offsets + 1j * offsets[:, None]) * turn
        disc = (plane.real + 1j * plane.imag / (1 - self.ellipticity)) / self.radius
        r = np.maximum(np.abs(disc), 1e-4)
        light = np.exp(-self.steepness * (r ** (1 / self.index) - 1))
        light *= self.intensity * (1 + self._arms(disc, r) if self.arm_amplitude else 1)
        return np.asarray(cv2.resize(light, (size, size), interpolation=cv2.INTER_AREA))

    def _arms(self, disc: Array, r: Array) -> Array:
        phase = self.arms * (np.angle(disc) - np.log(r) / float(np.tan(np.radians(self.pitch))))
        return np.asarray(self.arm_amplitude * np.tanh(6 * r**2) * np.cos(phase))


def simulate(
    *parts: Sersic, size: int = 200, seeing: float = 3.0, noise: float = 0.03, seed: int = 0
) -> Array:
    """The parts added up, blurred to a full width at half maximum of `seeing`, plus noise."""
    return observe(np.sum([part.draw(size) for part in parts], axis=0), seeing, noise, seed)


def observe(light: Array, seeing: float, noise: float, seed: int = 0) -> Array:
    if seeing > 0:
        light = cv2.GaussianBlur(light, (0, 0), seeing / 2.355)
    return np.asarray(light + np.random.default_rng(seed).normal(0, noise, light.shape))
