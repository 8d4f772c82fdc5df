import torch

from galmorph_gui.training.default_model.network import Network
from galmorph_gui.training.default_model.pruning import prune


def test_pruning_keeps_the_answers_when_half_the_channels_are_copies():
    torch.manual_seed(0)
    network, views = Network("efficientnet_b0", pretrained=False), torch.rand(48, 3, 64, 64)
    with torch.no_grad():
        for block in (block for stage in network.encoder.blocks[1:] for block in stage):
            for layer in (block.conv_pw, block.conv_dw, block.se.conv_expand):
                half = len(layer.weight) // 2
                layer.weight[half:] = layer.weight[:half]
        for layer in network.modules():
            layer.momentum = 1
        network(views)  # sets the batch statistics
        before, size = network.eval()(views)["votes"], sum(map(torch.numel, network.parameters()))
        prune(network, [views], share=0.56, embedding_size=256)
        after = network(views)["votes"]
    assert sum(map(torch.numel, network.parameters())) < 0.6 * size
    assert network.embed(views).shape == (48, 256)
    assert (after - before).std() < 0.1 * before.std(0).mean()
