"""The methods on offer, and the choices that make up a training run."""

from dataclasses import dataclass
from typing import NamedTuple

from galmorph_gui.errors import TrainingError


class Method(NamedTuple):
    paper_name: str
    description: str
    repeats: int  # by default

    @property
    def title(self) -> str:
        if self.paper_name:
            return f"Ghaderi et al.’s {self.paper_name}: {self.description}"
        return self.description.capitalize()


METHODS = {
    "zernike-svm": Method("Model I", "a support vector machine on Zernike moments", 10),
    "zernike-cnn": Method("Model II", "a 1D convolutional network on Zernike moments", 10),
    "cnn": Method("Model III", "a 2D convolutional network, trained from scratch", 1),
    "resnet50": Method("Model IV", "ResNet50, pretrained on ImageNet", 3),
    "vgg16": Method("Model V", "VGG16, pretrained on ImageNet", 3),
    "galmorph": Method("", "the default network, tuned as a whole", 1),
    "quick": Method("", "a new head on the default model’s embedding", 1),
}
PHOTOMETRIC_METHODS = {
    "best": "three small networks on rest-frame colours, luminosity and structure",
    "naive-bayes": "Gaussian naive Bayes",
    "knn": "the 15 nearest neighbours",
    "logistic": "logistic regression",
    "random-forest": "a random forest of 100 trees",
    "svm": "a support vector machine",
    "mlp": "a multilayer perceptron",
}
PAPER_CUTS = {"spiral": 0.95, "elliptical": 0.9, "odd": 0.9}
PAPER_COUNTS = {"spiral": 6139, "elliptical": 4077, "odd": 1519, "non-galaxy": 545}
GATE_GALAXIES_PER_TYPE = 260
DEVICES = ("auto", "cpu", "cuda", "mps")
SWEPT_ORDERS = range(5, 47)


@dataclass(frozen=True)
class Settings:
    method: str = "zernike-svm"
    repeats: int | None = None  # None: the method's default
    seed: int = 0
    order: int = 45
    oversample: bool = False
    sweep: bool = False
    epochs: int = 30
    image_size: int = 200
    device: str = "auto"

    def __post_init__(self) -> None:
        if (self.oversample or self.sweep) and not self.uses_moments:
            raise TrainingError("Oversampling and the order sweep need zernike-svm or zernike-cnn.")

    @property
    def uses_moments(self) -> bool:
        return self.method.startswith("zernike")

    @property
    def is_network(self) -> bool:
        return self.method not in ("zernike-svm", "quick")

    @property
    def splits(self) -> int:
        return self.repeats or METHODS[self.method].repeats
