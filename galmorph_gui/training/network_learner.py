"""Fit Models II to V: Adam, class weights, and early stopping on a tenth of the training part."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from galmorph_gui.arrays import Array
from galmorph_gui.errors import TrainingError
from galmorph_gui.morphology.zernike import moment_count
from galmorph_gui.progress import Monitor
from galmorph_gui.training import networks
from galmorph_gui.training.cache import open_cache
from galmorph_gui.training.devices import available_devices
from galmorph_gui.training.evaluation import inner_folds
from galmorph_gui.training.extraction import Samples
from galmorph_gui.training.learner import Fitting
from galmorph_gui.training.loop import Schedule, fit, mixed_precision
from galmorph_gui.training.onnx_export import to_onnx
from galmorph_gui.training.settings import Settings

_BATCH_SIZE, _PATIENCE = 64, 10


@dataclass(frozen=True)
class FittedNetwork:
    learner: NetworkLearner
    network: nn.Module
    shape: tuple[int, ...]  # of one input

    def predict_proba(self, features: Array) -> Array:
        return self.learner.run(self.network, features, Monitor()).softmax(1).numpy()

    def to_onnx(self) -> bytes:
        frozen, size = self.learner.frozen, self.learner.settings.image_size
        whole = nn.Sequential(frozen or nn.Identity(), self.network, nn.Softmax(1))
        return to_onnx(whole, (3, size, size) if frozen else self.shape, ["label"])


class NetworkLearner:
    """On a CPU a pretrained backbone is frozen and its features cached; on a GPU it is tuned."""

    def __init__(self, settings: Settings, device: torch.device) -> None:
        self.settings, self._device = settings, device
        self.device = available_devices()[device.type]
        self.frozen: nn.Module | None = None
        is_pretrained = settings.method in networks.BACKBONES
        self._freezes = is_pretrained and device.type == "cpu"
        self._sees_pixels = not (settings.uses_moments or self._freezes)
        # A CPU is quicker on small batches, and 64 images would need over 4 GB.
        self._batch_size = _BATCH_SIZE if device.type != "cpu" else 8 if self._sees_pixels else 32
        self._rate = 1e-4 if is_pretrained else 3e-4 if self._sees_pixels else 1e-3

    def prepare(self, samples: Samples, monitor: Monitor) -> Samples:
        if not self._freezes:
            return samples
        monitor.report("Fetching the ImageNet weights", 0, 0)
        self.frozen = networks.Pretrained(self.settings.method, pooled=True).eval()
        table = np.empty(0)
        with open_cache(networks.BACKBONES[self.settings.method]) as cache:
            for row, pixels in enumerate(samples.features):
                monitor.report(f"Running {self.settings.method}", row, len(samples.features))
                key = hashlib.sha256(pixels.tobytes()).hexdigest()
                if (maps := cache.get(key)) is None:
                    maps = self.run(self.frozen, pixels[None], monitor)[0].half().numpy()
                    cache.put(key, maps)
                if row == 0:
                    table = np.empty((len(samples.features), *maps.shape), maps.dtype)
                table[row] = maps
        return replace(samples, features=table)

    def fit(self, samples: Samples, fitting: Fitting) -> FittedNetwork:
        rows, monitor = fitting.rows, fitting.monitor
        folds = inner_folds(samples.labels[rows], samples.origins[rows], 10, fitting.seed)
        training, validation = (rows[part] for part in next(folds))
        labels = torch.from_numpy(samples.labels)
        counts = labels[training].bincount()
        weights = counts.sum() / counts / len(counts)
        with _plain_memory_error():
            torch.manual_seed(fitting.seed)
            shown = training if self.settings.uses_moments else training[:1]
            network = self._build(torch.from_numpy(samples.features[shown]).float(), len(counts))
            features = torch.from_numpy(samples.features)
            if self._device.type == "cuda" and features.nbytes < torch.cuda.mem_get_info()[0] / 4:
                features = features.to(self._device)
            targets, on_device = labels.to(self._device), weights.to(self._device)

            def loss_of(batch: Tensor) -> Tensor:
                logits = self._training_logits(network, features[batch])
                return F.cross_entropy(logits, targets[batch], on_device)

            def validate() -> tuple[float, float]:
                logits, truth = self.run(network, features[validation], monitor), labels[validation]
                accuracy = (logits.argmax(1) == truth).float().mean()
                return float(F.cross_entropy(logits, truth, weights)), float(accuracy)

            # A small data set still gets several steps in each epoch.
            batch_size = max(2, min(self._batch_size, len(training) // 4))
            # Model II gains about two points from a falling rate in place of early stopping.
            patience = None if self.settings.uses_moments else _PATIENCE
            fit(
                network,
                torch.from_numpy(training).to(features.device),
                loss_of,
                validate,
                schedule=Schedule(self.settings.epochs, batch_size, self._rate, patience=patience),
                checkpoint=fitting.checkpoint,
                monitor=monitor,
                stage=fitting.stage,
                seed=fitting.seed,
            )
        return FittedNetwork(self, network, samples.features.shape[1:])

    @torch.no_grad()
    def run(self, network: nn.Module, features: Array | Tensor, monitor: Monitor) -> Tensor:
        """In full precision, as the exported model will run."""
        outputs = []
        for batch in torch.as_tensor(features).split(self._batch_size):
            monitor.check()
            outputs.append(network(batch.to(self._device).float()).cpu())
        return torch.cat(outputs)

    def seconds(self, images: int) -> tuple[float, float]:
        settings, preparing = self.settings, 0.0
        shape = (
            (moment_count(settings.order),)
            if settings.uses_moments
            else (3, *[settings.image_size] * 2)
        )
        batch = torch.rand(self._batch_size, *shape)
        if self._freezes:
            body = networks.Pretrained(settings.method, with_weights=False, pooled=True).eval()
            maps = self.run(body, batch[:1], Monitor())
            started = time.perf_counter()
            self.run(body, batch[:1], Monitor())
            preparing, batch = (
                (time.perf_counter() - started) * images,
                maps.expand(len(batch), -1, -1, -1),
            )
        with _plain_memory_error():
            network = self._build(batch, 3, with_weights=False).train()
            optimiser = torch.optim.AdamW(network.parameters())
            for _ in range(2):  # the first step warms up
                started = time.perf_counter()
                (loss := self._training_logits(network, batch).sum()).backward()
                optimiser.step()
                loss.item()
        return preparing, (time.perf_counter() - started) / len(batch) * images * settings.epochs

    def _build(self, examples: Tensor, classes: int, *, with_weights: bool = True) -> nn.Module:
        method, widths = self.settings.method, [64, 32, classes]
        if self.settings.uses_moments:
            body = networks.zernike_convolutions(examples)
        elif method == "cnn":
            body = networks.image_convolutions()
        else:
            widths = [64, classes]
            body = (
                nn.Identity()
                if self._freezes
                else networks.Pretrained(method, with_weights=with_weights)
            )
        return networks.with_dense_layers(body, examples[:1], widths).to(self._device)

    def _training_logits(self, network: nn.Module, batch: Tensor) -> Tensor:
        inputs = batch.to(self._device).float()
        if not self._freezes:
            inputs = (networks.augmented if self._sees_pixels else networks.jittered)(inputs)
        with mixed_precision(self._device):
            logits: Tensor = network(inputs)
        return logits.float()


@contextmanager
def _plain_memory_error() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if "out of memory" not in str(error):  # as both CUDA and Apple GPUs put it
            raise
        raise TrainingError(
            "The GPU is out of memory: close other programs that use it, choose a smaller "
            "image size, or train on the CPU."
        ) from error
