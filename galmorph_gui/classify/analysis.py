"""The steps from an image to its cutout, moments and result."""

from dataclasses import dataclass

from galmorph_gui.arrays import Array
from galmorph_gui.classify.model import Model
from galmorph_gui.classify.result import Result
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.morphology.cutout import Cutout, crop_square
from galmorph_gui.morphology.segmentation import segment
from galmorph_gui.morphology.source import Source
from galmorph_gui.morphology.zernike import DEFAULT_ORDER, zernike_moments


@dataclass(frozen=True, eq=False)
class Analysis:
    source: Source
    cutout: Cutout
    moments: Array


def analyse(image: SkyImage, *, order: int = DEFAULT_ORDER) -> Analysis | None:
    source = segment(image)
    if source is None:
        return None
    cutout = crop_square(image, source)
    return Analysis(source, cutout, zernike_moments(cutout.grey, order=order))


def classify_source(
    model: Model,
    image: SkyImage,
    source: Source | None,
    state: str,
    features: list[Array] | None = None,
) -> Result:
    height, width = image.pixels.shape[:2]
    x, y = source.centre if source else ((width - 1) / 2, (height - 1) / 2)
    ra, dec = image.sky_position(x, y) or (None, None)
    prediction = model.predict(image, source, features)
    return Result(prediction, image.object_key, ra, dec, file_state=state)
