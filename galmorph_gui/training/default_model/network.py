"""The default network: an ImageNet encoder with one linear head for each question."""

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from galmorph_gui.training.default_model.examples import CLASSES, FLAGS, SHAPES, VOTES

_HEADS = {
    "label": len(CLASSES),
    "shape": len(SHAPES),
    "odd": 2,
    "votes": len(VOTES),
    "flags": len(FLAGS),
}
_LOSS_WEIGHTS = {"label": 1.0, "shape": 0.5, "odd": 0.3, "votes": 4.0, "flags": 1.5}

Logits = dict[str, Tensor]


def standardised(views: Tensor) -> Tensor:
    return (views - 0.25) / 0.3


class Network(nn.Module):
    def __init__(self, encoder: str, *, pretrained: bool = True) -> None:
        super().__init__()
        self.encoder = timm.create_model(encoder, pretrained, num_classes=0, drop_path_rate=0.1)
        width = getattr(self.encoder, "head_hidden_size")  # noqa: B009
        self.dropout = nn.Dropout(0.2)
        self.heads = nn.Linear(width, sum(_HEADS.values()))

    def freeze_earliest_layers(self) -> None:
        """Those of an EfficientNet. They settle early, and take 40% of a CPU's time."""
        if isinstance(self.encoder, timm.models.EfficientNet):
            for name in ("conv_stem", "bn1", "blocks.0", "blocks.1"):
                self.encoder.get_submodule(name).requires_grad_(False).eval()

    @torch.no_grad()
    def rescale_label(self, scale: Tensor, shift: Tensor) -> None:
        label = slice(len(CLASSES))
        self.heads.weight[label] *= scale
        self.heads.bias[label] = self.heads.bias[label] * scale + shift

    def embed(self, views: Tensor) -> Tensor:
        embedding: Tensor = self.encoder(standardised(views))
        return embedding

    def answer(self, embedding: Tensor) -> Logits:
        logits = self.heads(self.dropout(embedding)).float()
        return dict(zip(_HEADS, logits.split(list(_HEADS.values()), dim=1), strict=True))

    def forward(self, views: Tensor) -> Logits:
        return self.answer(self.embed(views))


class Deployed(nn.Module):
    """The network as it is exported: probabilities, and the embedding."""

    outputs = ("label", "shape", "votes", "embedding", *FLAGS)

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, views: Tensor) -> tuple[Tensor, ...]:
        embedding = self.network.embed(views)
        logits = self.network.answer(embedding)
        label, shape = logits["label"].softmax(1), logits["shape"].softmax(1)
        flags = logits["flags"].sigmoid().split(1, dim=1)
        return label, shape, logits["votes"].sigmoid(), embedding, *flags


def supervised_loss(logits: Logits, known: dict[str, Tensor]) -> Tensor:
    """Each head's loss on what is known about a batch; `known` has the fields of Examples."""
    log_p = logits["label"].log_softmax(1)
    label = -log_p.masked_fill(~known["possible"], -1e4).logsumexp(1)
    label = label - (known["voted_label"].nan_to_num() * log_p).sum(1)
    losses = {"label": label, "votes": _where_known(logits["votes"], known["votes"])}
    for head in ("shape", "odd"):
        losses[head] = F.cross_entropy(logits[head], known[head], ignore_index=-1, reduction="none")
    return _total(losses)


def detail_loss(logits: Logits, known: dict[str, Tensor]) -> Tensor:
    """The flags, and more weight for the votes than they get while the label is being learnt."""
    losses = {head: _where_known(logits[head], known[head]) for head in ("flags", "votes")}
    return _total(losses | {"votes": 3 * losses["votes"]})


def imitation_loss(logits: Logits, teacher: Logits, temperature: float = 2.0) -> Tensor:
    """How far a student's answers are from its teacher's."""
    losses = {
        "votes": F.binary_cross_entropy_with_logits(logits["votes"], teacher["votes"].sigmoid())
    }
    for head in ("label", "shape", "odd"):
        softened = (teacher[head] / temperature).softmax(1)
        losses[head] = temperature**2 * F.cross_entropy(logits[head] / temperature, softened)
    return _total(losses)


def _where_known(logits: Tensor, shares: Tensor) -> Tensor:
    losses = F.binary_cross_entropy_with_logits(logits, shares.nan_to_num(), reduction="none")
    return losses * shares.isfinite()


def _total(losses: dict[str, Tensor]) -> Tensor:
    return torch.stack([_LOSS_WEIGHTS[head] * loss.mean() for head, loss in losses.items()]).sum()
