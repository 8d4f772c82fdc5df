"""What a model is shown of an image. Training and inference both call `extract`."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Literal

import cv2
import numpy as np

from galmorph_gui.arrays import Array
from galmorph_gui.images.sky_image import SkyImage, to_grey
from galmorph_gui.morphology.cutout import CUTOUT_SIZE, crop_square, whole_frame
from galmorph_gui.morphology.fisheye import Fisheye
from galmorph_gui.morphology.source import Source
from galmorph_gui.morphology.zernike import DEFAULT_ORDER, MAX_ORDER, zernike_moments

Frame = Literal["source", "whole"]
# Where the sky and a galaxy's peak typically lie in a Galaxy Zoo 2 picture, from 0 to 1.
_PICTURE_SKY, _PICTURE_CONTRAST = 0.03, 0.7


@dataclass(frozen=True)
class FisheyeFeatures(Fisheye):
    kind: ClassVar[str] = "fisheye"

    def extract(self, image: SkyImage, source: Source) -> Array:
        return self.view(self.stamp(image, source))


@dataclass(frozen=True)
class ZernikeFeatures:
    """The magnitudes of the moments."""

    kind: ClassVar[str] = "zernike"
    frame: Frame = "source"
    order: int = DEFAULT_ORDER
    normalised: bool = False  # divided by Z₀⁰

    def extract(self, image: SkyImage, source: Source) -> Array:
        return self.of_planes(to_grey(picture(image, source, self.frame)))

    def of_planes(self, planes: Array) -> Array:
        magnitudes = np.abs(zernike_moments(planes, self.order))
        return magnitudes / np.maximum(magnitudes[..., :1], 1e-6) if self.normalised else magnitudes


@dataclass(frozen=True)
class PixelFeatures:
    """(3, size, size) uint8."""

    kind: ClassVar[str] = "pixels"
    frame: Frame = "source"
    size: int = CUTOUT_SIZE

    def extract(self, image: SkyImage, source: Source) -> Array:
        pixels = picture(image, source, self.frame, self.size)
        return np.asarray(np.clip(pixels, 0, 1) * 255 + 0.5, np.uint8).transpose(2, 0, 1)


Features = FisheyeFeatures | ZernikeFeatures | PixelFeatures
_KINDS = {each.kind: each for each in (FisheyeFeatures, ZernikeFeatures, PixelFeatures)}
_LIMITS = {"order": MAX_ORDER, "reach": 100, "centre_scale": 1}


def features_from(preprocessing: dict[str, Any]) -> Features:
    settings = dict(preprocessing)
    kind = _KINDS[settings.pop("kind")]
    for name, value in settings.items():
        usual = getattr(kind, name)
        is_number = type(usual) in (int, float)
        if type(value) is not type(usual) or (
            is_number and not 0 < value <= _LIMITS.get(name, 1024)
        ):
            raise ValueError(f"its {name} cannot be {value}")
    return kind(**settings)


def preprocessing_of(features: Features) -> dict[str, Any]:
    return {"kind": features.kind, **asdict(features)}


def picture(image: SkyImage, source: Source, frame: Frame, size: int = CUTOUT_SIZE) -> Array:
    """(size, size, 3) float32 from about 0 to 1, as a Galaxy Zoo 2 picture would show it."""
    if frame == "source":
        pixels = crop_square(image, source, size=size).pixels * _PICTURE_CONTRAST + _PICTURE_SKY
    elif image.pixels.dtype == np.uint8:
        pixels = whole_frame(image, size=size) * np.float32(1 / 255)
    else:
        pixels = source.tone.apply(whole_frame(image, size=size)) * _PICTURE_CONTRAST + _PICTURE_SKY
        pixels = np.clip(pixels, 0, 1)
    return np.asarray(pixels if pixels.ndim == 3 else cv2.merge([pixels] * 3))
