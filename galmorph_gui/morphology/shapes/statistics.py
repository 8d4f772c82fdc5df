"""Every shape statistic of one stamp, and the flags that go with them."""

import math
from dataclasses import dataclass
from math import nan

import cv2
import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.shapes import cas
from galmorph_gui.morphology.shapes.apertures import Ellipse, Growth
from galmorph_gui.morphology.shapes.flags import raised
from galmorph_gui.morphology.shapes.gini_m20 import detected_region, gini, m20, petrosian_region
from galmorph_gui.morphology.shapes.psf import half_width
from galmorph_gui.morphology.shapes.sersic import SersicFit, fit_sersic
from galmorph_gui.morphology.shapes.stamp import Stamp, stamp_window

_MIN_SIGNAL_TO_NOISE = 2.5
_MIN_SKY_PIXELS = 64
_MAX_LOST_SHARE = 0.1  # of the Petrosian aperture


@dataclass(frozen=True)
class Shape:
    """Positions and lengths are in the stamp's pixels. What cannot be measured is NaN or None."""

    flags: set[str]
    ellipse: Ellipse | None = None  # from second moments, about the centre of least asymmetry
    petrosian_radius: float = nan
    petrosian_semimajor: float = nan
    half_light_radius: float = nan
    half_light_semimajor: float = nan
    r20: float = nan
    r80: float = nan
    asymmetry: float = nan
    smoothness: float = nan
    gini: float = nan
    m20: float = nan
    signal_to_noise: float = nan  # the mean over the pixels that Gini and M20 use
    sersic: SersicFit | None = None

    @property
    def concentration(self) -> float:
        return 5 * math.log10(self.r80 / self.r20)


def measure_arrays(
    light: Array,
    segment: Array,
    *,
    masked: Array | None = None,
    sigma: Array | None = None,
    psf: Array | None = None,
) -> Shape:
    """For sky-subtracted pixels and masks of one's own, in which any number but 0 is true."""
    segment = np.ma.filled(segment > 0, False)
    window = stamp_window(cv2.boundingRect(segment.astype(np.uint8)), light.shape)
    light = np.ma.filled(light[window].astype(np.float64), np.nan)
    masked = None if masked is None else np.ma.filled(masked[window] != 0, True)
    sigma = None if sigma is None else np.asarray(sigma[window])
    return measure_stamp(Stamp.of(light, segment[window], masked, sigma), psf)


def measure_stamp(stamp: Stamp, psf: Array | None = None) -> Shape:
    own = stamp.light * stamp.segment
    if not own.sum() > 1e-6:
        return Shape({"no-light"})
    centroid = Ellipse.of_light(own)
    if not _is_inside(stamp, centroid, 0):  # as when negative pixels all but cancel the rest
        return Shape({"no-light"})
    first_radius = Growth(stamp, centroid.circle).petrosian_radius()
    if math.isnan(first_radius):
        return Shape({"no-petrosian"}, centroid)
    centre, asymmetry, is_centred = _centre(stamp, centroid.circle, first_radius)
    ellipse = Ellipse.of_light(own, centre)
    circles, ellipses = Growth(stamp, centre), Growth(stamp, ellipse)
    radius, semimajor = circles.petrosian_radius(), ellipses.petrosian_radius()
    if math.isnan(radius + semimajor):
        return Shape({"no-petrosian"}, ellipse)

    r20, r80 = (circles.radius_holding(share, cas.APERTURE * radius) for share in (0.2, 0.8))
    detected = detected_region(stamp)
    half_radius, half_semimajor = (
        growth.radius_holding(0.5, growth.radii[detected].max()) for growth in (circles, ellipses)
    )
    rim = Ellipse(centroid.x, centroid.y, ellipse.axis_ratio, ellipse.angle)
    region, is_disjoint = petrosian_region(stamp, rim, semimajor)
    signal_to_noise = _signal_to_noise(stamp, region)
    fit = fit_sersic(stamp, ellipse, half_semimajor, semimajor, psf) if half_semimajor > 0 else None
    values = {
        "half_light_radius": half_radius,
        "half_light_semimajor": half_semimajor,
        "r20": r20,
        "r80": r80,
        "asymmetry": asymmetry,
        "smoothness": cas.smoothness(stamp, centre, radius),
        "gini": gini(stamp.light[region]),
        "m20": m20(stamp.light, region),
    }
    lost = ~stamp.usable[ellipses.radii <= max(semimajor, 2)]
    is_centre_lost = not stamp.usable[round(centre.y), round(centre.x)]
    sharpest = 1 if psf is None else max(1, half_width(psf))
    conditions = {
        "no-light": math.isnan(sum(values.values())),
        "faint": signal_to_noise < _MIN_SIGNAL_TO_NOISE,
        "unresolved": r20 < sharpest or half_semimajor * ellipse.axis_ratio < 1,
        "truncated": not _is_inside(stamp, centre, cas.APERTURE * radius),
        "masked": is_centre_lost or lost.sum() > _MAX_LOST_SHARE * lost.size,
        "no-sky": stamp.sky.size < _MIN_SKY_PIXELS,
        "off-centre": not is_centred,
        "disjoint": is_disjoint,
        "poor-fit": not (fit and fit.is_sound),
        "no-psf": psf is None,
    }
    flags = raised(conditions)
    return Shape(
        flags, ellipse, radius, semimajor, **values, signal_to_noise=signal_to_noise, sersic=fit
    )


def _centre(stamp: Stamp, centroid: Ellipse, petrosian: float) -> tuple[Ellipse, float, bool]:
    """Search from the centroid, or failing that the brightest pixel, without straying far."""
    brightest = Ellipse(*cv2.minMaxLoc(stamp.light, stamp.segment.view(np.uint8))[3])
    for start in (centroid, brightest):
        centre, asymmetry = cas.least_asymmetry(stamp, start, petrosian)
        if centre.distance_to(start) <= cas.CORE * petrosian and _is_inside(stamp, centre, 0):
            return centre, asymmetry, start is centroid
    return centroid, cas.asymmetry_about(stamp, centroid, petrosian)(centroid), False


def _is_inside(stamp: Stamp, centre: Ellipse, radius: float) -> bool:
    height, width = stamp.light.shape
    return min(centre.x, centre.y, width - 1 - centre.x, height - 1 - centre.y) > radius - 0.5


def _signal_to_noise(stamp: Stamp, region: Array) -> float:
    counted = region & stamp.usable & (stamp.light >= 0)
    sigma = stamp.noise if stamp.sigma is None else stamp.sigma[counted]
    return float(np.mean(stamp.light[counted] / sigma)) if counted.any() and np.all(sigma) else nan
