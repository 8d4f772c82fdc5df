"""Tune an encoder on the examples, alone or as the student of a larger one."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from galmorph_gui.morphology.fisheye import Fisheye
from galmorph_gui.progress import Monitor
from galmorph_gui.training.default_model import disturbances
from galmorph_gui.training.default_model.examples import Examples
from galmorph_gui.training.default_model.network import Network, imitation_loss, supervised_loss
from galmorph_gui.training.loop import Schedule, fit, mixed_precision


class Trainer:
    def __init__(
        self, examples: Examples, fisheye: Fisheye, device: torch.device, harshness: float = 1
    ) -> None:
        self.fisheye, self.device, self.harshness = fisheye, device, harshness
        self.known = {
            name: torch.tensor(values, device=device) for name, values in vars(examples).items()
        }
        self.grid = torch.tensor(fisheye.grid, device=device)
        self.training = torch.where(self.known["is_training"])[0]
        self.validation = torch.where(~self.known["is_training"] & (self.known["label"] >= 0))[0]

    def tune(
        self,
        encoder: str,
        schedule: Schedule,
        checkpoint: Path,
        monitor: Monitor,
        teacher: Network | None = None,
    ) -> Network:
        """A teacher sees each image clean while the student sees it disturbed."""
        torch.manual_seed(0)
        network = Network(encoder, pretrained=not checkpoint.exists())
        network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]

        def loss_of(batch: Tensor) -> Tensor:
            known = {name: values[batch] for name, values in self.known.items()}
            stamps = disturbances.to_tone(known["stamps"])
            grids = disturbances.random_grids(self.grid, stamps, self.harshness)
            frames = disturbances.random_frames(
                stamps, self.fisheye, known["needs_surroundings"], self.harshness
            )
            disturbed = disturbances.as_another_survey(stamps, self.harshness)
            views = disturbances.warp(disturbed * frames, grids)
            with mixed_precision(self.device):
                logits = network(views)
            loss = supervised_loss(logits, known)
            if teacher is None:
                return loss
            clean_views = disturbances.warp(stamps * frames, grids)
            with torch.no_grad(), mixed_precision(self.device):
                lesson = teacher(clean_views)
            return 0.4 * loss + 0.6 * imitation_loss(logits, lesson)

        def save_time(progress: float) -> None:
            if self.device.type == "cpu" and "efficientnet" in encoder and progress > 0.3:
                network.freeze_first_stages()

        def validate() -> tuple[float, float]:
            logits, labels = self._validation_logits(network)
            accuracy = (logits.argmax(1) == labels).float().mean()
            return float(F.cross_entropy(logits, labels)), float(accuracy)

        fit(
            network,
            self.training,
            loss_of,
            validate,
            schedule=schedule,
            checkpoint=checkpoint,
            monitor=monitor,
            stage=f"Tuning {encoder}",
            before_epoch=save_time,
        )
        return network

    def calibrate(self, network: Network) -> None:
        """Fit the label's temperature and class offsets to the validation split."""
        logits, labels = self._validation_logits(network)
        scale = torch.ones((), device=self.device, requires_grad=True)
        shift = torch.zeros(logits.shape[1], device=self.device, requires_grad=True)
        optimiser = torch.optim.Adam([scale, shift], 0.02)
        for _ in range(300):
            optimiser.zero_grad()
            (F.cross_entropy(logits * scale + shift, labels) + 0.01 * (shift**2).sum()).backward()
            optimiser.step()
        network.rescale_label(scale, shift)

    @torch.no_grad()
    def _validation_logits(self, network: Network) -> tuple[Tensor, Tensor]:
        logits = []
        for batch in self.validation.split(256):
            views = disturbances.warp(disturbances.to_tone(self.known["stamps"][batch]), self.grid)
            with mixed_precision(self.device):
                logits.append(network(views)["label"])
        return torch.cat(logits), self.known["label"][self.validation]
