"""The one training loop of every network: mixed precision, checkpoints, early stopping."""

import copy
import io
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from galmorph_gui.progress import Epoch, Monitor
from galmorph_gui.safe_writing import write_file


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float = 0.0
    # With patience, the rate is constant and the best epoch is kept. Without it, the rate
    # warms up and falls along a cosine, and the last epoch is kept.
    patience: int | None = None

    def rate(self, progress: float) -> float:
        if self.patience is not None:
            return self.learning_rate
        return self.learning_rate * min(progress / 0.05, (1 + math.cos(math.pi * progress)) / 2)


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 on the GPUs that have it, where it needs no loss scaling."""
    enabled = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast("cuda" if enabled else "cpu", torch.bfloat16, enabled)


def fit(
    network: nn.Module,
    examples: Tensor,
    loss_of: Callable[[Tensor], Tensor],
    validate: Callable[[], tuple[float, float]],
    *,
    schedule: Schedule,
    checkpoint: Path,
    monitor: Monitor,
    stage: str,
    seed: int = 0,
    before_epoch: Callable[[float], object] = lambda progress: None,
) -> None:
    """Train on batches of the indices `examples`, going on from `checkpoint` if it exists.

    `validate` gives the loss and accuracy on held-out examples.
    """
    decaying = [weights for weights in network.parameters() if weights.ndim > 1]
    others = [weights for weights in network.parameters() if weights.ndim <= 1]
    groups: list[dict[str, Any]] = [{"params": decaying}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(
        groups,
        weight_decay=schedule.weight_decay,
        fused=decaying[0].is_cuda,
    )
    state: dict[str, Any] = {"epoch": 0, "best_epoch": 0, "best_loss": math.inf, "done": False}
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu")
        network.load_state_dict(state["network"])
        if not state["done"]:
            optimiser.load_state_dict(state["optimiser"])

    batches = max(1, len(examples) // schedule.batch_size)
    steps = schedule.epochs * batches
    while not state["done"]:
        started = time.monotonic()
        torch.manual_seed(seed * 10_000 + state["epoch"])  # so that a resumed run is the same run
        shuffled = examples[torch.randperm(len(examples))][: batches * schedule.batch_size]
        losses = []
        network.train()
        before_epoch(state["epoch"] / schedule.epochs)
        for step, batch in enumerate(shuffled.chunk(batches), state["epoch"] * batches):
            monitor.report(stage, step, steps)
            for group in optimiser.param_groups:
                group["lr"] = schedule.rate((step + 0.5) / steps)
            loss = loss_of(batch)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 5.0)
            optimiser.step()
            losses.append(loss.detach())
        mean_loss = float(torch.stack(losses).mean())
        rate = len(shuffled) / (time.monotonic() - started)
        network.eval()
        with torch.no_grad():
            validation_loss, accuracy = validate()

        state["epoch"] += 1
        state["done"] = state["epoch"] == schedule.epochs
        if schedule.patience is not None:
            if validation_loss < state["best_loss"]:
                best = copy.deepcopy(network.state_dict())
                state.update(best_loss=validation_loss, best_epoch=state["epoch"], best=best)
            state["done"] |= state["epoch"] - state["best_epoch"] >= schedule.patience
        if state["done"]:
            network.load_state_dict(state.get("best", network.state_dict()))
            state = {"epoch": state["epoch"], "done": True}
        else:
            state["optimiser"] = optimiser.state_dict()
        # Through memory, since torch reports a full disk as an obscure RuntimeError.
        torch.save({**state, "network": network.state_dict()}, saved := io.BytesIO())
        write_file(checkpoint, saved.getvalue())
        monitor.on_epoch(Epoch(state["epoch"], mean_loss, validation_loss, accuracy, rate))
    network.eval()
