"""The default model's encoder, read back into torch from its ONNX file."""

from pathlib import Path

import onnx
import timm
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from galmorph_gui.training.default_model.streamlining import streamline


class _FoldedNorm(nn.Module):
    """The export folded each batch norm into its convolution, and left only the activation."""

    def __init__(self, norm: nn.Module) -> None:
        super().__init__()
        self.act = norm.get_submodule("act")

    def forward(self, maps: Tensor) -> Tensor:
        activated: Tensor = self.act(maps)
        return activated


def restore_encoder(file: Path) -> nn.Module:
    graph = onnx.load(file).graph
    stored = {each.name.removesuffix(".half"): each for each in graph.initializer}
    encoder: nn.Module = timm.create_model("efficientnet_b0", num_classes=0)
    streamline(encoder)
    for module in list(encoder.modules()):
        for name, child in module.named_children():
            if isinstance(child, nn.BatchNorm2d):
                setattr(module, name, _FoldedNorm(child))
    # Both list their convolutions in the order in which they run.
    layers = [layer for layer in encoder.modules() if isinstance(layer, nn.Conv2d)]
    nodes = [node for node in graph.node if node.op_type == "Conv"]
    for layer, node in zip(layers, nodes, strict=True):
        layer.weight, layer.bias = (
            nn.Parameter(torch.tensor(numpy_helper.to_array(stored[name])).float())
            for name in node.input[1:]
        )
        layer.groups = min(layer.groups, len(layer.weight))  # pruning left fewer channels
    return encoder
