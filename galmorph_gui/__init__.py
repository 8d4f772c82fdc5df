"""GalMorph: see, classify and label galaxy images."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from galmorph_gui.classify.model import load_model
    from galmorph_gui.images.reader import read_image
    from galmorph_gui.morphology.segmentation import segment
    from galmorph_gui.morphology.zernike import zernike_moments, zernike_reconstruct

__all__ = ["load_model", "read_image", "segment", "zernike_moments", "zernike_reconstruct"]

_HOMES = {
    "load_model": "classify.model",
    "read_image": "images.reader",
    "segment": "morphology.segmentation",
    "zernike_moments": "morphology.zernike",
    "zernike_reconstruct": "morphology.zernike",
}


def __getattr__(name: str) -> Any:
    """Import each public name on first use, so that commands and the window start quickly."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
