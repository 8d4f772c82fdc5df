"""Models II to V of Ghaderi et al., and their augmentation."""

import math
from itertools import pairwise

import timm
import torch
from huggingface_hub import try_to_load_from_cache
from torch import Tensor, nn
from torch.nn import functional as F

from galmorph_gui.errors import TrainingError

BACKBONES = {"resnet50": "resnet50.a1_in1k", "vgg16": "vgg16.tv_in1k"}
_FILTERS = (256, 128, 64)


class Normalise(nn.Module):
    """Bytes to the range that ImageNet weights expect."""

    def forward(self, pixels: Tensor) -> Tensor:
        mean = pixels.new_tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
        spread = pixels.new_tensor([0.229, 0.224, 0.225]).view(3, 1, 1)
        return (pixels / 255 - mean) / spread


class Centred(nn.Module):
    """Magnitudes less their mean over the training images, all on one common scale."""

    mean: Tensor
    spread: Tensor

    def __init__(self, training: Tensor) -> None:
        super().__init__()
        self.register_buffer("mean", training.mean(0))
        self.register_buffer("spread", training.var(0).mean().sqrt().clamp(min=1e-6))

    def forward(self, magnitudes: Tensor) -> Tensor:
        return ((magnitudes - self.mean) / self.spread)[:, None, None]


class Pretrained(nn.Module):
    """An ImageNet network's last feature map."""

    def __init__(self, method: str, *, with_weights: bool = True, pooled: bool = False) -> None:
        super().__init__()
        try:
            # Left to itself, timm would ask the hub for news even when it has the weights.
            saved = try_to_load_from_cache(f"timm/{BACKBONES[method]}", "model.safetensors")
            self.body = timm.create_model(
                BACKBONES[method],
                with_weights,
                pretrained_cfg_overlay={"file": saved} if isinstance(saved, str) else None,
                features_only=True,
                out_indices=[-1],
            )
        except Exception as error:  # the hub's client has many kinds
            raise TrainingError(
                f"The ImageNet weights of {method} could not be fetched from huggingface.co. "
                "They are needed once: connect to the internet and try again."
            ) from error
        self.normalise = Normalise()
        self.pool = nn.AvgPool2d(2, ceil_mode=True) if pooled else nn.Identity()

    def forward(self, pixels: Tensor) -> Tensor:
        pooled: Tensor = self.pool(self.body(self.normalise(pixels))[0])
        return pooled


def zernike_convolutions(training: Tensor) -> nn.Module:
    """1D convolutions, written as 2D ones of height 1, which CPUs run three times faster."""
    layers: list[nn.Module] = [Centred(training)]
    for before, after in pairwise((1, *_FILTERS)):
        # Padded, so that the few moments of a low order survive all three blocks.
        layers += [nn.Conv2d(before, after, (1, 3), (1, 2), (0, 1)), nn.ReLU(inplace=True)]
        layers += [nn.BatchNorm2d(after), nn.MaxPool2d((1, 2), padding=(0, 1)), nn.Dropout2d(0.1)]
    body = nn.Sequential(*layers)
    body.to(memory_format=torch.channels_last)
    return body


def jittered(magnitudes: Tensor) -> Tensor:
    """Each scaled at random by about a quarter; without this, Model II soon overfits."""
    return magnitudes * (0.25 * torch.randn_like(magnitudes)).exp()


def image_convolutions() -> nn.Module:
    layers: list[nn.Module] = [Normalise()]
    for before, after in pairwise((3, *_FILTERS)):
        layers += [nn.Conv2d(before, after, 3), nn.BatchNorm2d(after), nn.ReLU(), nn.MaxPool2d(2)]
    return nn.Sequential(*layers)


def with_dense_layers(body: nn.Module, example: Tensor, widths: list[int]) -> nn.Module:
    """Flatten the body's output and add layers; the last width is the number of classes."""
    with torch.no_grad():
        flat = body.eval()(example).numel()
    layers: list[nn.Module] = [body, nn.Flatten()]
    for before, after in pairwise((flat, *widths)):
        layers += [nn.Linear(before, after), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


def augmented(pixels: Tensor) -> Tensor:
    """Random rotation, flips, and a resized crop of 0.8 to 1 of the area."""
    draws = torch.rand(5, len(pixels), device=pixels.device)
    angle, side = 2 * math.pi * draws[0], (0.8 + 0.2 * draws[1]).sqrt()
    mirror = torch.where(draws[2] < 0.5, -1.0, 1.0)
    x, y = (2 * draws[3:] - 1) * (1 - side)
    cos, sin = side * angle.cos(), side * angle.sin()
    transform = torch.stack([cos * mirror, -sin, x, sin * mirror, cos, y], dim=1).view(-1, 2, 3)
    grid = F.affine_grid(transform, list(pixels.shape), align_corners=False)
    turned = F.grid_sample(pixels, grid, padding_mode="reflection", align_corners=False)
    return turned.contiguous(memory_format=torch.channels_last)
