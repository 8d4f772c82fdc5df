"""Choose the device that a network trains on."""

import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING

from galmorph_gui.errors import TrainingError

if TYPE_CHECKING:
    import torch

HOW_TO_ENABLE_NETWORKS = (
    "Networks train in the larger edition of GalMorph: install galmorph-training instead."
    if getattr(sys, "frozen", False)
    else 'Networks need the train extra. In GalMorph’s folder, run: pip install ".[train]" '
    "(or, if you start it with run.py: python run.py train-extra)"
)


def networks_are_enabled() -> bool:
    return all(find_spec(name) for name in ("torch", "timm", "onnxscript"))


def available_devices() -> dict[str, str]:
    """What each usable device is, by name, best first."""
    devices = {}
    if networks_are_enabled():
        import torch

        if torch.cuda.is_available():
            devices["cuda"] = torch.cuda.get_device_name()
        if torch.backends.mps.is_available():
            devices["mps"] = "Apple GPU"
    return devices | {"cpu": "CPU"}


def choose_device(name: str) -> torch.device:
    """Never falls back from a device that was asked for by name."""
    if not networks_are_enabled():
        raise TrainingError(HOW_TO_ENABLE_NETWORKS)
    import torch

    devices = available_devices()
    if name != "auto" and name not in devices:
        raise TrainingError(f"There is no {name} device here: choose {' or '.join(devices)}.")
    return torch.device(next(iter(devices)) if name == "auto" else name)
