"""The method `galmorph`: tune the whole default network to a user's images and classes."""

import time
from dataclasses import dataclass

import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn
from torch.nn import functional as F

from galmorph_gui.arrays import Array
from galmorph_gui.classify.features import FisheyeFeatures, features_from
from galmorph_gui.classify.library import find_model
from galmorph_gui.progress import Monitor
from galmorph_gui.training.default_model import disturbances
from galmorph_gui.training.default_model.network import standardised
from galmorph_gui.training.default_model.restoring import restore_encoder
from galmorph_gui.training.devices import available_devices
from galmorph_gui.training.evaluation import inner_folds
from galmorph_gui.training.extraction import Samples
from galmorph_gui.training.learner import Fitting
from galmorph_gui.training.loop import Schedule, fit, mixed_precision
from galmorph_gui.training.onnx_export import to_onnx

_BATCH_SIZE, _RATE, _PATIENCE, _HARSHNESS = 32, 2e-5, 4, 0.3
_MOST_FOR_THE_HEAD = 4000  # images from which the new head gets its first weights


class _Tuned(nn.Module):
    def __init__(self, encoder: nn.Module, head: nn.Linear) -> None:
        super().__init__()
        self.encoder, self.head = encoder, head

    def forward(self, views: Tensor) -> Tensor:
        logits: Tensor = self.head(self.encoder(standardised(views)))
        return logits.float()


@dataclass(frozen=True)
class FittedTuning:
    network: _Tuned
    shape: tuple[int, ...]  # of one view

    def predict_proba(self, features: Array) -> Array:
        return _run(self.network, torch.from_numpy(features), Monitor()).softmax(1).numpy()

    def to_onnx(self) -> bytes:
        return to_onnx(nn.Sequential(self.network, nn.Softmax(1)), self.shape, ["label"])


class TuningLearner:
    """A Learner whose samples are extracted with its `features`."""

    def __init__(self, epochs: int, device: torch.device) -> None:
        self._epochs, self._device = epochs, device
        self.device = available_devices()[device.type]
        manifest = find_model()
        self._weights = manifest.folder / manifest.stages[0].weights
        features = features_from(manifest.stages[0].preprocessing)
        assert isinstance(features, FisheyeFeatures)
        self.features = features

    def prepare(self, samples: Samples, monitor: Monitor) -> Samples:
        return samples

    def fit(self, samples: Samples, fitting: Fitting) -> FittedTuning:
        """The head is fitted first, so that its early mistakes do not spoil the encoder."""
        rows, monitor = fitting.rows, fitting.monitor
        views, labels = torch.from_numpy(samples.features), torch.from_numpy(samples.labels)
        folds = inner_folds(samples.labels[rows], samples.origins[rows], 10, fitting.seed)
        training, validation = (torch.from_numpy(rows[part]) for part in next(folds))
        each_class = [training[labels[training] == label] for label in labels[training].unique()]
        first = torch.cat([part[: _MOST_FOR_THE_HEAD // len(each_class)] for part in each_class])
        network = self._with_head(views[first], labels[first], monitor)

        def loss_of(batch: Tensor) -> Tensor:
            return self._loss(network, views[batch], labels[batch])

        def validate() -> tuple[float, float]:
            logits, truth = _run(network, views[validation], monitor), labels[validation]
            accuracy = (logits.argmax(1) == truth).float().mean()
            return float(F.cross_entropy(logits, truth)), float(accuracy)

        fit(
            network,
            training,
            loss_of,
            validate,
            schedule=Schedule(self._epochs, _BATCH_SIZE, _RATE, patience=_PATIENCE),
            checkpoint=fitting.checkpoint,
            monitor=monitor,
            stage=fitting.stage,
            seed=fitting.seed,
        )
        return FittedTuning(network, views.shape[1:])

    def seconds(self, images: int) -> tuple[float, float]:
        views, labels = (
            torch.rand(8, 3, self.features.size, self.features.size),
            torch.arange(8) % 2,
        )
        network = self._with_head(views, labels, Monitor())
        started = time.perf_counter()
        (loss := self._loss(network, views, labels)).backward()
        loss.item()
        return 0, (time.perf_counter() - started) / len(views) * images * self._epochs

    def _with_head(self, views: Tensor, labels: Tensor, monitor: Monitor) -> _Tuned:
        encoder = restore_encoder(self._weights)
        encoder.to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        embeddings = _run(encoder, standardised(views), monitor).numpy()
        regression = LogisticRegression(alpha=1 / 0.3, max_iter=1000).fit(
            embeddings, labels.numpy()
        )
        head = nn.Linear(embeddings.shape[1], len(regression.classes_))
        with torch.no_grad():
            # For two classes, scikit-learn gives only the second one's weights.
            for ours, theirs in (
                (head.weight, regression.coef_),
                (head.bias, regression.intercept_),
            ):
                ours.zero_()[-len(theirs) :] = torch.from_numpy(theirs)
        return _Tuned(encoder, head.to(self._device))

    def _loss(self, network: _Tuned, views: Tensor, labels: Tensor) -> Tensor:
        # The fisheye's warp is radial, so a turned view is the view of a turned galaxy.
        views = views.to(self._device).float()
        plain = F.affine_grid(torch.eye(2, 3)[None], [1, *views.shape[1:]], align_corners=False)
        grids = disturbances.random_grids(plain[0].to(self._device), views, _HARSHNESS)
        turned = disturbances.warp(disturbances.as_another_survey(views, _HARSHNESS), grids)
        with mixed_precision(self._device):
            return F.cross_entropy(network(turned), labels.to(self._device))


@torch.no_grad()
def _run(network: nn.Module, views: Tensor, monitor: Monitor) -> Tensor:
    device, outputs = next(network.parameters()).device, []
    for batch in views.split(_BATCH_SIZE):
        monitor.check()
        outputs.append(network(batch.to(device).float()).cpu())
    return torch.cat(outputs)
