"""The two papers' own figures."""

from typing import NamedTuple

from galmorph_gui.training.settings import METHODS, Settings


class Published(NamedTuple):
    accuracy: float
    tss: float


# Vavilova et al. 2021, Table 1: accuracy in total, on early types and on late types.
PHOTOMETRIC_FIGURES = {
    "naive-bayes": (0.890, 0.920, 0.820),
    "knn": (0.945, 0.939, 0.958),
    "logistic": (0.949, 0.968, 0.911),
    "random-forest": (0.955, 0.967, 0.928),
    "svm": (0.964, 0.961, 0.969),
}

# Ghaderi et al. 2025, Tables 3 and 4 and section 4.2, in the order of METHODS.
_FIGURES = {
    "type": [(0.90, 0.88), (0.90, 0.86), (0.85, 0.77), (0.72, 0.61), (0.93, 0.89)],
    "gate": [(0.84, 0.66), (0.81, 0.60), (0.75, 0.43), (0.81, 0.61), (0.83, 0.64)],
    "oversampled gate": [(0.90, 0.86), (0.93, 0.70)],
}


def published_for(task: str, settings: Settings) -> dict[str, Published]:
    """By method. For a user's own images, those of the three types are given for scale."""
    name = "type" if task != "gate" else "oversampled gate" if settings.oversample else "gate"
    return {method: Published(*pair) for method, pair in zip(METHODS, _FIGURES[name], strict=False)}
