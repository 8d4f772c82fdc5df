"""An EfficientNet-B0 without the parts that cost a CPU most and tell it least about galaxies."""

from typing import Any

from torch import nn

_FIRST_STAGES = 3
_SPARE_BLOCKS = ((3, 2), (4, 1), (5, 2), (5, 3))  # stage and place; answers barely depend on them


def first_stages(encoder: Any) -> nn.Sequential:
    """The layers that work on large maps. They are shared with the encoder, not copied."""
    return nn.Sequential(encoder.conv_stem, encoder.bn1, *encoder.blocks[:_FIRST_STAGES])


def streamline(encoder: Any) -> None:
    """On large maps, SiLU and the squeeze-and-excite gates take as long as the convolutions."""
    for module in list(first_stages(encoder).modules()):
        if hasattr(module, "se"):
            module.se = module.drop_path = nn.Identity()
        if isinstance(getattr(module, "act", None), nn.SiLU):
            module.act = nn.ReLU(inplace=True)
    for stage, place in _SPARE_BLOCKS:
        encoder.blocks[stage][place] = nn.Identity()
