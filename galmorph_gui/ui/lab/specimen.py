"""The galaxy on the bench, simulated or real."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.classify.analysis import Analysis, analyse
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.scene import Scene, flux_of
from galmorph_gui.morphology.source import Source
from galmorph_gui.morphology.spectra import error_by_order
from galmorph_gui.morphology.tone import stretch
from galmorph_gui.morphology.zernike import zernike_moments

_KNEE = 0.5  # linear light brighter than this is compressed for the screen


@dataclass(frozen=True, eq=False)
class Specimen:
    name: str
    image: SkyImage
    grey: Array  # what the moments describe: a source's cutout, or else the whole linear frame
    moments: Array
    source: Source | None = None
    scene: Scene | None = None
    flux: float = 0  # πZ₀⁰ of a scene's linear frame

    @classmethod
    def real(cls, name: str, image: SkyImage, analysis: Analysis) -> Specimen:
        return cls(name, image, analysis.cutout.grey, analysis.moments, analysis.source)

    @classmethod
    def simulated(cls, name: str, scene: Scene, *, as_cutout: bool = False) -> Specimen:
        image = SkyImage(grey := scene.draw())
        moments, source = zernike_moments(grey), None
        flux = flux_of(moments)
        if as_cutout and (analysis := analyse(image)):
            grey, moments, source = analysis.cutout.grey, analysis.moments, analysis.source
        return cls(name, image, grey, moments, source, scene, flux)

    def tone(self, values: Array) -> Array:
        """Values in the units of `grey`, as the screen shows them."""
        peak = float(np.max(self.grey))
        return values if self.source else stretch(values / peak, peak / _KNEE)

    @cached_property
    def errors(self) -> Array:
        return error_by_order(self.grey, self.moments)
