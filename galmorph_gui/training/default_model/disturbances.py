"""Random changes of framing, band, stretch, seeing and noise, made on the training device.

A `harshness` of 1 suits a long training; a short one learns more with less.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional as F

from galmorph_gui.morphology.fisheye import STAMP_BLACK, STAMP_WHITE, Fisheye

_GROUPS = 4  # a batch is resampled to this many different resolutions


def to_tone(stamps: Tensor) -> Tensor:
    """(n, side, side, 3) uint8 -> (n, 3, side, side) in tone units."""
    values = stamps.permute(0, 3, 1, 2).contiguous().float()
    return values * ((STAMP_WHITE - STAMP_BLACK) / 255) + STAMP_BLACK


def warp(stamps: Tensor, grid: Tensor) -> Tensor:
    views = F.grid_sample(stamps, grid.expand(len(stamps), -1, -1, -1), align_corners=False)
    return views.clamp(STAMP_BLACK, STAMP_WHITE).contiguous(memory_format=torch.channels_last)


def random_grids(grid: Tensor, like: Tensor, harshness: float) -> Tensor:
    """The fisheye's grid, turned, mirrored, zoomed and shifted anew for each image."""
    angle = _uniform(like, 0, 2 * math.pi)[:, 0]
    zoom = harshness * (_uniform(like, -0.2, 0.2) + _uniform(like, -0.2, 0.15))[:, 0]
    mirror = torch.where(_chance(like, 0.5)[:, 0], -1.0, 1.0)
    x, y = grid[..., 0] * mirror * zoom.exp(), grid[..., 1] * zoom.exp()
    turned = torch.stack([x * angle.cos() - y * angle.sin(), x * angle.sin() + y * angle.cos()], -1)
    return turned + 0.012 * torch.randn(len(like), 1, 1, 2, device=like.device)


def random_frames(stamps: Tensor, fisheye: Fisheye, keep_whole: Tensor, harshness: float) -> Tensor:
    """(n, 1, side, side) bool: the part of each stamp that a tighter picture would hold."""
    radii = _uniform(stamps, 0, math.log(fisheye.reach)).exp()
    is_trimmed = _chance(stamps, 0.35 * harshness) & ~keep_whole.view(-1, 1, 1, 1)
    half_side = torch.where(is_trimmed, radii / fisheye.reach, 9.0)
    across = torch.linspace(-1, 1, stamps.shape[-1], device=stamps.device)
    x, y = (across - half_side * _uniform(stamps, -0.15, 0.15) for _ in range(2))
    return (x.abs() < half_side) & (y.abs() < half_side).transpose(2, 3)


def as_another_survey(stamps: Tensor, harshness: float) -> Tensor:
    """Up to two thirds of the stamps as another telescope and pipeline might have shown them."""
    # Batches are shuffled, so the first will do.
    count = max(1, round(0.65 * harshness * len(stamps)))
    changed = _restretched(_recoloured(_with_sharper_nuclei(stamps[:count])))
    changed = torch.cat([_resampled(group) for group in changed.chunk(_GROUPS)])
    bands = torch.rand(count, 3, 1, 1, device=stamps.device) ** 2 + 0.01
    grey = (changed * bands).sum(1, keepdim=True) / bands.sum(1, keepdim=True)
    return torch.cat([torch.where(_chance(changed, 0.3), grey, changed), stamps[count:]])


def _with_sharper_nuclei(stamps: Tensor) -> Tensor:
    """Better resolution, or a weaker stretch, lifts a nucleus further above its disc."""
    across = torch.linspace(-1, 1, stamps.shape[-1], device=stamps.device)
    profile = (-((across / _uniform(stamps, 0.015, 0.06)) ** 2)).exp()
    rise = _uniform(stamps, 0, 0.8) * _chance(stamps, 0.35)
    return stamps * ((1 + rise * profile * profile.transpose(2, 3)) / (1 + rise))


def _recoloured(stamps: Tensor) -> Tensor:
    level = stamps.mean(1, keepdim=True)
    gains = (0.12 * torch.randn(len(stamps), 3, 1, 1, device=stamps.device)).exp()
    tint = torch.rand_like(gains) * 0.12 * _uniform(stamps, 0, 1) ** 2
    saturated = torch.lerp(level, stamps, _uniform(stamps, 0.4, 1.7))
    return saturated * (gains / gains.mean(1, True)) + tint - tint.amin(1, True)


def _restretched(stamps: Tensor) -> Tensor:
    level = stamps.mean(1, keepdim=True).clamp(min=0.04)
    gain = level ** (_uniform(stamps, -0.4, 0.5).exp() - 1) * _uniform(stamps, 0.85, 1.2)
    stamps = stamps * gain
    # A deep image has a clean sky, and a galaxy that fills the frame has its sky overestimated.
    black = _uniform(stamps, 0, 0.1) * _chance(stamps, 0.35)
    stamps = torch.where(black > 0, (stamps - black).clamp(min=0) / (1 - black), stamps)
    white = torch.where(_chance(stamps, 0.2), _uniform(stamps, 0.65, 1), 9.0)
    return torch.minimum(stamps, white) / white.clamp(max=1)


def _resampled(stamps: Tensor) -> Tensor:
    """Coarser pixels, better or worse seeing, and more noise."""
    side = stamps.shape[-1]
    coarse = 8 * round(side / 8 / 4 ** float(torch.rand(()) ** 1.5))
    small = F.interpolate(stamps, coarse, mode="bilinear", antialias=True)
    blurred = F.interpolate(F.avg_pool2d(small, 4), coarse, mode="bilinear")
    small = torch.lerp(small, blurred, _uniform(stamps, -1.2, 0.6))
    # Deeper imaging has less noise where the light is faint.
    faintness = (1 - blurred.mean(1, keepdim=True) / 0.25).clamp(0, 1)
    small = torch.lerp(small, blurred, faintness * _chance(stamps, 0.3))
    small = small + torch.randn_like(small) * 0.08 * _uniform(stamps, 0, 1) ** 3
    return F.interpolate(small, side, mode="bilinear")


def _uniform(like: Tensor, low: float, high: float) -> Tensor:
    """(n, 1, 1, 1): one draw per image."""
    return torch.empty(len(like), 1, 1, 1, device=like.device).uniform_(low, high)


def _chance(like: Tensor, probability: float) -> Tensor:
    return _uniform(like, 0, 1) < probability
