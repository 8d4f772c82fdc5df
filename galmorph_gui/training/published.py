"""The figures of Ghaderi et al. 2025: Tables 3 and 4, and section 4.2."""

from typing import NamedTuple

from galmorph_gui.training.settings import METHODS, Settings


class Published(NamedTuple):
    accuracy: float
    tss: float


# In the order of METHODS.
_FIGURES = {
    "type": [(0.90, 0.88), (0.90, 0.86), (0.85, 0.77), (0.72, 0.61), (0.93, 0.89)],
    "gate": [(0.84, 0.66), (0.81, 0.60), (0.75, 0.43), (0.81, 0.61), (0.83, 0.64)],
    "oversampled gate": [(0.90, 0.86), (0.93, 0.70)],
}


def published_for(task: str, settings: Settings) -> dict[str, Published]:
    """By method. For a user's own images, those of the three types are given for scale."""
    name = "type" if task != "gate" else "oversampled gate" if settings.oversample else "gate"
    return {method: Published(*pair) for method, pair in zip(METHODS, _FIGURES[name], strict=False)}
