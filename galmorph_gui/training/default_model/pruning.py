"""Make an EfficientNet faster by dropping the channels that its other channels can stand in for."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from galmorph_gui.training.default_model.network import Network

_BLOCK = 16  # onnxruntime's fast convolutions take channels in blocks of up to this many


class _Inputs:
    """The mean and covariance of the channels that a layer is given."""

    def __init__(self, layer: nn.Module) -> None:
        self.count = 0
        self.total = self.products = torch.zeros((), dtype=torch.float64)
        self.hook = layer.register_forward_pre_hook(self._add)

    def _add(self, layer: nn.Module, inputs: tuple[Tensor]) -> None:
        rows = inputs[0].movedim(1, -1).flatten(end_dim=-2)
        self.count += len(rows)
        self.total = self.total + rows.sum(0).cpu().double()
        self.products = self.products + (rows.T @ rows).cpu().double()

    @property
    def mean(self) -> Tensor:
        return self.total / self.count

    @property
    def covariance(self) -> Tensor:
        covariance = self.products / self.count - self.mean.outer(self.mean)
        return covariance + 1e-4 * covariance.diag().mean() * torch.eye(len(covariance))


@torch.no_grad()
def prune(network: Network, views: Iterable[Tensor], share: float, embedding_size: int) -> None:
    """Keep `share` of each block's inner channels, as judged on these batches of views."""
    encoder: Any = network.eval().encoder
    blocks = [
        block
        for block in encoder.modules()
        if hasattr(block, "conv_dw") and hasattr(block, "conv_pwl")
    ]
    readers = [layer for block in blocks for layer in (block.conv_pwl, block.se.conv_reduce)]
    seen = {layer: _Inputs(layer) for layer in (*readers, network.heads)}
    for batch in views:
        network(batch)
    for inputs in seen.values():
        inputs.hook.remove()

    device = network.heads.weight.device
    network.cpu()
    for block in blocks:
        gains = block.bn3.weight / block.bn3.running_var.sqrt()
        count = _BLOCK * round(share * block.conv_pwl.in_channels / _BLOCK)
        weights = gains[:, None] * block.conv_pwl.weight.flatten(1)
        kept = _most_telling(seen[block.conv_pwl].covariance, weights, count)
        _keep_outputs(
            kept, block.conv_pw, block.bn1, block.conv_dw, block.bn2, block.se.conv_expand
        )
        block.conv_dw.groups = count
        block.bn3.running_mean -= _keep_inputs(kept, block.conv_pwl, seen[block.conv_pwl])
        gate = block.se.conv_reduce
        gate.bias += _keep_inputs(kept, gate, seen[gate])
    embedding = seen[network.heads]
    kept = _most_telling(embedding.covariance, torch.eye(len(embedding.mean)), embedding_size)
    _keep_outputs(kept, encoder.conv_head, encoder.bn2)
    network.heads.bias.add_(_keep_inputs(kept, network.heads, embedding))
    network.to(device)


def _most_telling(covariance: Tensor, weights: Tensor, count: int) -> Tensor:
    """Channels, each the one that best explains what those before it left of a layer's output."""
    effects = weights.double() @ covariance
    kept: list[int] = []
    floor = 1e-9 * covariance.diag().mean()
    for _ in range(count):
        gains = (effects**2).sum(0) / covariance.diag().clamp(min=floor)
        gains[kept] = -1
        kept.append(best := int(gains.argmax()))
        explained = covariance[best] / covariance[best, best]
        effects = effects.addr(effects[:, best], explained, alpha=-1)
        covariance = covariance.addr(covariance[best], explained, alpha=-1)
    return torch.tensor(sorted(kept))


def _keep_outputs(kept: Tensor, *layers: nn.Module) -> None:
    for layer in layers:
        for values in (*layer.parameters(), *layer.buffers()):
            if values.ndim:
                values.data = values[kept]


def _keep_inputs(kept: Tensor, layer: Any, inputs: _Inputs) -> Tensor:
    """Refit a linear layer to fewer inputs by least squares. Gives the offset that it now lacks."""
    weights, covariance = layer.weight.flatten(1).double(), inputs.covariance
    fitted = torch.linalg.solve(covariance[kept][:, kept], covariance[kept] @ weights.T).T
    layer.weight.data = (
        fitted.float().reshape(len(fitted), -1, *layer.weight.shape[2:]).contiguous()
    )
    offset: Tensor = weights @ inputs.mean - fitted @ inputs.mean[kept]
    return offset.float()
