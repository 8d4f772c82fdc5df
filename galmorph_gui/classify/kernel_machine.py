"""A fitted and calibrated RBF support vector machine, as two matrix products."""

from dataclasses import dataclass

import numpy as np

from galmorph_gui.arrays import Array


@dataclass(frozen=True, eq=False)
class KernelMachine:
    """softmax(exp(−|x − v|²) · weights + bias) over support vectors v, in scaled moments."""

    columns: Array  # the features that it uses
    mean: Array
    scale: Array  # includes the kernel's width
    vectors: Array  # (features, support vectors)
    squared_lengths: Array
    weights: Array  # (support vectors, classes)
    bias: Array

    def predict_proba(self, magnitudes: Array) -> Array:
        points = (magnitudes[:, self.columns] - self.mean) * self.scale
        own = (points**2).sum(axis=1, keepdims=True)
        logits = (
            np.exp(2 * (points @ self.vectors) - own - self.squared_lengths) @ self.weights
            + self.bias
        )
        odds: Array = np.exp(logits - logits.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        return odds
