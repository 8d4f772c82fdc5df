"""A FITS image's error, weight and data-quality planes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.images.sections import Address
from galmorph_gui.images.sky_image import SkyImage

# The power of each kind of plane that is the variance, the most direct kind first.
_POWERS = {
    **dict.fromkeys(("ERR", "ERROR", "SIGMA", "RMS", "NOISE", "UNCERT"), 2),
    **dict.fromkeys(("VAR", "VARIANCE"), 1),
    **dict.fromkeys(("IVAR", "INVVAR", "WHT", "WEIGHT"), -1),
}
_CCDDATA_POWERS = {"VarianceUncertainty": 1, "InverseVariance": -1}  # astropy's UTYPE card
_RELATIVE = ("WHT", "WEIGHT")  # often exposure times
_FLAG_PLANES = ("DQ", "QUALITY", "MASK", "BPM")
QUALITY_PLANES = (*_POWERS, *_FLAG_PLANES)
_RUBIN_FAULTS = ("MP_BAD", "MP_SAT", "MP_NO_DATA")  # its other bits mark detections and the like


@dataclass(frozen=True, eq=False)
class Quality:
    variance: Array | None = None
    is_relative: bool = False  # the variance is known only up to a factor
    bad: Array | None = None  # bool; includes the pixels with no valid variance
    names: tuple[str, ...] = ()  # of the HDUs used
    is_damaged: bool = False


def read_quality(path: str, image: SkyImage, window: tuple[slice, slice]) -> Quality:
    """That part of the planes that share the image's shape and version. Colour cubes get none."""
    if not image.is_fits or image.planes > 1:
        return Quality()
    from galmorph_gui.images.fits import open_hdus  # astropy is slow to import

    file, _, box, _ = Address.of(path)
    if box:
        shifts = zip(window, (box.top, box.left), strict=True)
        rows, columns = (slice(part.start + by, part.stop + by) for part, by in shifts)
        window = rows, columns

    try:
        with open_hdus(file) as hdus:
            return _read_planes(hdus, hdus[image.hdu], window)
    except Exception:  # of many kinds, and no reason to lose the image
        return Quality(is_damaged=True)


def _read_planes(hdus: Any, science: Any, window: tuple[slice, slice]) -> Quality:
    if science.name.upper() in QUALITY_PLANES:
        return Quality()
    planes = {
        hdu.name.upper(): hdu
        for hdu in hdus
        if hdu.is_image and hdu.shape == science.shape and hdu.ver == science.ver
    }
    errors, flags = (next((n for n in ns if n in planes), "") for ns in (_POWERS, _FLAG_PLANES))

    def read(name: str) -> Array:
        """Zero past the image's edge, which a section may overhang."""
        sides = list(zip(window, science.shape[-2:], strict=True))
        inside = [slice(max(0, part.start), min(part.stop, side)) for part, side in sides]
        # Whole rows, since a compressed stream is slow to seek in.
        rows = planes[name].section[(0,) * (len(science.shape) - 2) + (inside[0],)]
        beyond = [(max(0, -part.start), max(0, part.stop - side)) for part, side in sides]
        return np.pad(rows[:, inside[1]], beyond)

    variance = bad = None
    if errors:
        values = read(errors).astype(np.float64)
        power = _CCDDATA_POWERS.get(planes[errors].header.get("UTYPE"), _POWERS[errors])
        with np.errstate(all="ignore"):
            variance = values**power
        bad = ~((values > 0) & (variance > 0) & np.isfinite(variance))
    if flags:
        faulty = read(flags).astype(np.int64) & _fault_bits(hdus[0], planes[flags]) != 0
        bad = faulty if bad is None else bad | faulty
    return Quality(variance, errors in _RELATIVE, bad, tuple(filter(None, (errors, flags))))


def _fault_bits(primary: Any, plane: Any) -> int:
    if primary.header.get("TELESCOP") == "JWST":
        return 1  # DO_NOT_USE; the other bits are only notes
    return sum(1 << plane.header[card] for card in _RUBIN_FAULTS if card in plane.header) or -1
