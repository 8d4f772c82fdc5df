"""The steps of the recipe: tune, perhaps as a student; prune; streamline; polish; calibrate."""

import copy
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from galmorph_gui.morphology.fisheye import Fisheye
from galmorph_gui.progress import Monitor
from galmorph_gui.training.default_model import disturbances
from galmorph_gui.training.default_model.examples import FLAGS, Examples
from galmorph_gui.training.default_model.network import (
    Logits,
    Network,
    detail_loss,
    imitation_loss,
    standardised,
    supervised_loss,
)
from galmorph_gui.training.default_model.pruning import prune
from galmorph_gui.training.default_model.streamlining import first_stages, streamline
from galmorph_gui.training.loop import Schedule, fit, mixed_precision

_TUNING_HARSHNESS = 0.7
_POLISHING_HARSHNESS = 0.45  # half of those stamps are of changed pictures already
_KEPT_SHARE, _EMBEDDING_SIZE = 0.6, 256
_PRUNING_SAMPLE = 2048
_CHUNK = 32


class Trainer:
    def __init__(self, examples: Examples, fisheye: Fisheye, device: torch.device) -> None:
        self.fisheye, self.device = fisheye, device
        self.known = known = {
            name: torch.as_tensor(values, device=device) for name, values in vars(examples).items()
        }
        self.grid = torch.tensor(fisheye.grid, device=device)
        is_plain = known["original"] == torch.arange(len(examples.label), device=device)
        self.training = torch.where(known["is_training"])[0]
        self.plain_training = torch.where(known["is_training"] & is_plain)[0]
        self.validation = torch.where(~known["is_training"] & is_plain & (known["label"] >= 0))[0]

    def tune(
        self,
        encoder: str,
        schedule: Schedule,
        checkpoint: Path,
        monitor: Monitor,
        teacher: Network | None = None,
    ) -> Network:
        """On plain stamps. A teacher sees each one clean while the student sees it disturbed."""
        torch.manual_seed(0)
        network = Network(encoder, pretrained=not checkpoint.exists())

        def loss_of(batch: Tensor) -> Tensor:
            known = self._rows(batch)
            views, clean_views = self._disturbed(known, _TUNING_HARSHNESS)
            logits = self._run(network, views)
            loss = supervised_loss(logits, known)
            if teacher is None:
                return loss
            with torch.no_grad():
                lesson = self._run(teacher, clean_views())
            return 0.4 * loss + 0.6 * imitation_loss(logits, lesson)

        self._fit(network, self.plain_training, loss_of, schedule, checkpoint, monitor)
        return network

    def prune(self, network: Network) -> None:
        torch.manual_seed(0)
        sample = self.training[torch.randperm(len(self.training))[:_PRUNING_SAMPLE]]
        batches = (self._rows(batch) for batch in sample.split(_CHUNK))
        views = (self._disturbed(known, _POLISHING_HARSHNESS)[0] for known in batches)
        prune(network, views, _KEPT_SHARE, _EMBEDDING_SIZE)

    def streamline(
        self, network: Network, schedule: Schedule, checkpoint: Path, monitor: Monitor
    ) -> None:
        """Simplify the encoder, and teach its first stages to give the maps that they gave."""
        before = copy.deepcopy(first_stages(network.eval().encoder))
        streamline(network.encoder)
        after = first_stages(network.encoder)

        def loss_of(batch: Tensor) -> Tensor:
            views = standardised(self._disturbed(self._rows(batch), _POLISHING_HARSHNESS)[0])
            with torch.no_grad():
                maps: Tensor = before(views)
            return F.mse_loss(after(views), maps) / maps.var((0, 2, 3)).mean()

        fit(
            after,
            self.training,
            loss_of,
            partial(self._validate, network),
            schedule=schedule,
            checkpoint=checkpoint,
            monitor=monitor,
            stage="Streamlining",
        )

    def polish(
        self,
        network: Network,
        lessons: Logits,
        schedule: Schedule,
        checkpoint: Path,
        monitor: Monitor,
    ) -> None:
        """Teach the changed pictures and the flags. `lessons` answer for `plain_training`."""

        def loss_of(batch: Tensor) -> Tensor:
            known = self._rows(batch)
            logits = self._run(network, self._disturbed(known, _POLISHING_HARSHNESS)[0])
            is_taught = known["original"] >= 0
            places = torch.searchsorted(self.plain_training, known["original"][is_taught])
            imitation = imitation_loss(
                {head: values[is_taught] for head, values in logits.items()},
                {head: values[places] for head, values in lessons.items()},
            )
            return (
                0.6 * supervised_loss(logits, known) + 0.4 * imitation + detail_loss(logits, known)
            )

        # Plain stamps with a label come twice: artifacts have no changed picture, and the rest
        # would be outweighed by theirs.
        again = self.plain_training[self.known["label"][self.plain_training] >= 0]
        rows = torch.cat([self.training, again])
        self._fit(network, rows, loss_of, schedule, checkpoint, monitor)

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
    def answers(self, network: Network, rows: Tensor) -> Logits:
        """For these stamps, undisturbed."""
        stamps = (disturbances.to_tone(self.known["stamps"][batch]) for batch in rows.split(_CHUNK))
        parts = [self._run(network, disturbances.warp(each, self.grid)) for each in stamps]
        return {head: torch.cat([part[head] for part in parts]) for head in parts[0]}

    def _fit(
        self,
        network: Network,
        rows: Tensor,
        loss_of: Callable[[Tensor], Tensor],
        schedule: Schedule,
        checkpoint: Path,
        monitor: Monitor,
    ) -> None:
        def save_time(progress: float) -> None:
            if self.device.type == "cpu" and progress > 0.3:
                network.freeze_earliest_layers()

        network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        fit(
            network,
            rows,
            loss_of,
            partial(self._validate, network),
            schedule=schedule,
            checkpoint=checkpoint,
            monitor=monitor,
            stage=f"Training the {checkpoint.stem}",
            before_epoch=save_time,
        )

    def _rows(self, batch: Tensor) -> dict[str, Tensor]:
        return {name: values[batch] for name, values in self.known.items()}

    def _disturbed(
        self, known: dict[str, Tensor], harshness: float
    ) -> tuple[Tensor, Callable[[], Tensor]]:
        """Views of a batch, and a way to get the same framing with the light left alone."""
        stamps = disturbances.to_tone(known["stamps"])
        grids = disturbances.random_grids(self.grid, stamps, harshness)
        is_contaminated = known["flags"][:, FLAGS.index("contaminated")] == 1
        keep_whole = known["needs_surroundings"] | is_contaminated
        frames = disturbances.random_frames(stamps, self.fisheye, keep_whole, harshness)
        views = disturbances.warp(disturbances.as_another_survey(stamps, harshness) * frames, grids)
        return views, lambda: disturbances.warp(stamps * frames, grids)

    def _run(self, network: Network, views: Tensor) -> Logits:
        with mixed_precision(self.device):
            logits: Logits = network(views)
        return logits

    def _validate(self, network: Network) -> tuple[float, float]:
        logits, labels = self._validation_logits(network)
        accuracy = (logits.argmax(1) == labels).float().mean()
        return float(F.cross_entropy(logits, labels)), float(accuracy)

    def _validation_logits(self, network: Network) -> tuple[Tensor, Tensor]:
        return self.answers(network, self.validation)["label"], self.known["label"][self.validation]
