"""A least-squares fit of one elliptical Sérsic profile, blurred by the PSF."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import gammaincinv

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.shapes.apertures import Ellipse
from galmorph_gui.morphology.shapes.stamp import Stamp, Window

INDEX_RANGE = (0.2, 10.0)
_REACH = 2.0  # of the fitted region, in Petrosian radii
_CORE_REACH, _OVERSAMPLING = 2, 9  # pixels this near the cusp are split this many times each way
_SOFTENING = 0.3 / _OVERSAMPLING  # pixels; so that no sample sits on the cusp itself
_MAX_STEPS = 60
_TOLERANCE = 1e-4  # of χ², relative


@dataclass(frozen=True)
class SersicFit:
    index: float
    radius: float  # the semi-major axis that holds half of the model's light
    ellipse: Ellipse
    chi_squared: float  # for each degree of freedom; NaN if the noise is not known
    is_sound: bool


class _Model:
    """The profile on a window's pixels, with its derivative by each parameter.

    These are the logs of the intensity, the index and the scales of u and v, then a shear, x and y.
    The half-light ellipse is u² + v² = 1, which unlike an angle stays defined for a round source.
    """

    def __init__(self, window: Window, centre: Ellipse, psf: Array | None) -> None:
        y, x = np.mgrid[window].astype(np.float32)
        self._shape = x.shape
        near = np.maximum(abs(x - round(centre.x)), abs(y - round(centre.y))) <= _CORE_REACH
        self._core = np.flatnonzero(near)
        within = (np.mgrid[:_OVERSAMPLING, :_OVERSAMPLING] + 0.5) / _OVERSAMPLING - 0.5
        self._y, self._x = (
            np.concatenate([whole, whole[near][:, None] + part.ravel()], None, dtype=np.float32)
            for whole, part in zip((y, x), within, strict=True)
        )
        self._kernel = None if psf is None else psf[::-1, ::-1].astype(np.float32)

    def __call__(self, parameters: Array) -> Array:
        """(7, pixels). The first row is the model too, since it is linear in its intensity."""
        intensity, index, u_scale, v_scale = np.exp(parameters[:4]).tolist()
        shear, x, y = parameters[4:].tolist()
        b = float(gammaincinv(2 * index, 0.5))
        dy = self._y - y
        u, v = u_scale * (self._x - x + shear * dy), v_scale * dy
        squared = u * u + v * v + _SOFTENING**2 * u_scale * v_scale
        log_power = np.minimum(np.log(squared) / (2 * index), 30)
        power = np.exp(log_power)
        # The floor keeps clear of subnormal numbers, which are very slow.
        light = intensity * np.exp(np.maximum(b - b * power, -25))
        slope = light * power * (-b / index) / squared
        by_u, by_v = slope * u, slope * v
        by_index = light * (b * power * log_power - 2 * index * (power - 1))  # db/dn is about 2
        by_x = -u_scale * by_u
        return self._observed(
            [light, by_index, by_u * u, by_v * v, -by_x * dy, by_x, shear * by_x - v_scale * by_v]
        )

    def _observed(self, rows: list[Array]) -> Array:
        count = math.prod(self._shape)
        samples = np.array(rows)
        pixels = samples[:, :count]
        pixels[:, self._core] = samples[:, count:].reshape(len(rows), -1, _OVERSAMPLING**2).mean(2)
        if self._kernel is not None:
            for row in pixels:
                row[:] = cv2.filter2D(row.reshape(self._shape), -1, self._kernel).ravel()
        return pixels


def fit_sersic(
    stamp: Stamp, start: Ellipse, half_light: float, petrosian: float, psf: Array | None
) -> SersicFit | None:
    """None if there are too few pixels. `psf` has odd sides and sums to 1."""
    window = start.window(stamp.light.shape, _REACH * petrosian, margin=3)
    usable = stamp.usable[window].ravel()
    weights = usable.astype(np.float32)
    noise = stamp.noise
    if stamp.sigma is not None and usable.any():
        sigma = stamp.sigma[window].ravel()[usable]
        noise = float(np.median(sigma))
        weights[usable] = noise / np.maximum(sigma, 1e-3 * noise)
    model, data = _Model(window, start, psf), stamp.light[window].ravel() * weights
    parameters = _first_guess(start, half_light)
    freedom = int(usable.sum()) - len(parameters)
    profile = model(parameters)[0] * weights
    if freedom < len(parameters) or not profile @ data > 0:
        return None
    parameters[0] = math.log(profile @ data / (profile @ profile))

    parameters, misfit, has_settled = _descend(model, parameters, data, weights)
    _, index, u_scale, v_scale = np.exp(parameters[:4]).tolist()
    shear, x, y = parameters[4:].tolist()
    axes = np.linalg.inv([[u_scale, u_scale * shear], [0, v_scale]])
    radius, ellipse = float(np.linalg.norm(axes, 2)), Ellipse.of_covariance(x, y, axes @ axes.T)
    is_plausible = (
        1.01 * INDEX_RANGE[0] < index < INDEX_RANGE[1] / 1.01
        and 0.5 < radius < _REACH * petrosian
        and ellipse.distance_to(start) < max(2, half_light)
    )
    chi_squared = misfit / freedom / noise**2 if noise else math.nan
    return SersicFit(index, radius, ellipse, chi_squared, has_settled and is_plausible)


def _first_guess(ellipse: Ellipse, radius: float) -> Array:
    cos, sin, ratio = math.cos(ellipse.angle), math.sin(ellipse.angle), ellipse.axis_ratio
    to_circle = np.array([[cos, sin], [-sin / ratio, cos / ratio]]) / radius
    (u_scale, _), (sheared, v_scale) = np.linalg.cholesky(to_circle.T @ to_circle)
    return np.array([*np.log([1, 1.5, u_scale, v_scale]), sheared / u_scale, ellipse.x, ellipse.y])


def _descend(
    model: _Model, parameters: Array, data: Array, weights: Array
) -> tuple[Array, float, bool]:
    """Levenberg–Marquardt: the best parameters, their misfit, and whether it converged.

    It solves the normal equations; SciPy's solvers factor the whole Jacobian at every step.
    """
    low = np.array([-25, math.log(INDEX_RANGE[0]), -9, -9, -100, -np.inf, -np.inf])
    high = np.array([10, math.log(INDEX_RANGE[1]), 2, 2, 100, np.inf, np.inf])
    trial, misfit, damping = parameters.clip(low, high), math.inf, 1e-2
    for _ in range(_MAX_STEPS):
        rows = model(trial) * weights
        residual = data - rows[0]
        if (trial_misfit := float(residual @ residual)) < misfit:
            parameters, misfit, damping = trial, trial_misfit, damping / 10
            pull = (rows @ residual).astype(np.float64)
            is_free = ~((trial <= low) & (pull < 0) | (trial >= high) & (pull > 0))
            pull *= is_free
            curvature = (rows @ rows.T) * np.outer(is_free, is_free).astype(np.float64)
        else:
            damping = max(10 * damping, 1e-2)
        if misfit == math.inf:
            break
        step = np.linalg.solve(curvature + np.diag(damping * curvature.diagonal() + 1e-30), pull)
        if step @ pull <= _TOLERANCE * misfit and abs(step[:4]).max() < 5e-3:
            return parameters, misfit, True
        trial = (parameters + step / max(1, abs(step[:4]).max())).clip(low, high)
    return parameters, misfit, False
