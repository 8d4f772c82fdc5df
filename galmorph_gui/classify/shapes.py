"""The shape statistics of one source, in its image's own units and the sky's."""

import math

import numpy as np

from galmorph_gui.classify.measurement import OUTLINE, RADII, RATIOS, Measurement
from galmorph_gui.images.bearings import bearings_of
from galmorph_gui.images.quality import read_quality
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.segmentation import image_flags
from galmorph_gui.morphology.shapes.apertures import Ellipse
from galmorph_gui.morphology.shapes.flags import SHAPE_FLAGS, raised
from galmorph_gui.morphology.shapes.framing import cut_stamp, frame
from galmorph_gui.morphology.shapes.psf import Psf
from galmorph_gui.morphology.shapes.statistics import Shape, measure_stamp
from galmorph_gui.morphology.source import Grid, Source


def measure_source(
    path: str, image: SkyImage, source: Source | None, psf: Psf | None = None
) -> Measurement:
    """`path` is the image's file, which may hold its error and quality planes."""
    if source is None:
        return Measurement(flags=image_flags(image, None))
    place = frame(source)
    quality = read_quality(path, image, place.window)
    stamp, is_believed = cut_stamp(image, source, place, quality)
    scale = bearings.arcseconds if (bearings := bearings_of(image)) else None
    kernel = psf.kernel(scale, place.step) if psf else None
    shape = measure_stamp(stamp, kernel)
    conditions = {
        "binned": place.step > 1,
        "planes-ignored": quality.is_damaged or not is_believed,
        "no-scale": psf is not None and kernel is None,
        "stretched": image.header is None or image.header.get("BITPIX") == 8,
    }
    flags = shape.flags | raised(conditions)
    values = _values(shape, image, place, scale)
    return Measurement(
        {name: value for name, value in values.items() if math.isfinite(value)},
        (*image_flags(image, source), *(flag for flag in SHAPE_FLAGS if flag in flags)),
        quality.names if is_believed else (),
    )


def _values(shape: Shape, image: SkyImage, place: Grid, scale: float | None) -> dict[str, float]:
    if shape.ellipse is None:
        return {}
    x, y = place.to_image(np.array([shape.ellipse.x, shape.ellipse.y])).tolist()
    ra, dec = image.sky_position(x, y) or (math.nan, math.nan)
    first = int(image.is_fits)  # FITS counts pixels from 1
    values = {"x": x + first, "y": y + first, "ra": ra, "dec": dec} | _outline(
        shape.ellipse, image, x, y
    )
    values |= {name: getattr(shape, name) for name in RATIOS}
    radii = {name: getattr(shape, name) for name in RADII}
    if fit := shape.sersic:
        radii["sersic_radius"] = fit.radius
        fitted = {"index": fit.index, "chi2": fit.chi_squared} | _outline(fit.ellipse, image, x, y)
        values |= {f"sersic_{name}": value for name, value in fitted.items()}
    for name, radius in radii.items():
        values[f"{name}_px"] = radius * place.step
        values[f"{name}_arcsec"] = radius * place.step * (scale or math.nan)
    return values


def _outline(ellipse: Ellipse, image: SkyImage, x: float, y: float) -> dict[str, float]:
    """Angles run anticlockwise from the top of the screen, and from north through east."""
    from_right = math.degrees(ellipse.angle) * (1 if image.is_fits else -1)
    here = image.sky_position(x, y)
    along = image.sky_position(x + math.cos(ellipse.angle), y + math.sin(ellipse.angle))
    on_sky = math.nan
    if here and along:
        from astropy.coordinates import position_angle

        on_sky = float(position_angle(*np.radians([*here, *along])).deg)
    angles = (from_right - 90) % 180, on_sky % 180
    return dict(zip(OUTLINE, (1 - ellipse.axis_ratio, *angles), strict=True))
