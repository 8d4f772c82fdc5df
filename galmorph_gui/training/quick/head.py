"""Kernel logistic regression on embeddings, as a correction to the default model's answers."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from galmorph_gui.arrays import Array

FLOOR = 1e-6  # added to a probability before its logarithm is taken
_MOST_ANCHORS = 500
_NEW_CLASS_PRIOR = 0.02


@dataclass(frozen=True, eq=False)
class Head:
    """softmax(log(p · keeps + fill) + exp(sharpness · (cos(e, anchors) − 1)) · weights)"""

    keeps: Array  # (the default's classes, ours): 1 where they are the same class
    fill: Array
    sharpness: Array
    anchors: Array  # (features, anchors), of unit length
    weights: Array  # (anchors, classes)

    def predict_proba(self, embeddings: Array, defaults: Array) -> Array:
        """`defaults` are the default model's probabilities for the same images."""
        likeness = _likeness(_unit(embeddings), self.anchors, self.sharpness)
        return np.asarray(
            softmax(np.log(defaults @ self.keeps + self.fill) + likeness @ self.weights, 1)
        )


def fit_head(embeddings: Array, defaults: Array, labels: Array, keeps: Array) -> Head:
    """A label in one of the default's classes reaches only the images most like its own, so that
    a few corrections leave the rest as they were. New classes need a wider reach.
    """
    is_new = keeps.sum(axis=0) == 0
    sharpness, penalty = (5, 0.1) if is_new.any() else (50, 0.1)
    fill = np.where(is_new, _NEW_CLASS_PRIOR, FLOOR)
    points, prior = _unit(embeddings), np.log(defaults @ keeps + fill)
    truth = np.eye(len(fill))[labels]
    shuffled = np.random.default_rng(0).permutation(len(points))
    surprise = -(log_softmax(prior, 1) * truth).sum(axis=1) * (not is_new.any())
    anchors = points[shuffled[np.argsort(-surprise[shuffled], kind="stable")[:_MOST_ANCHORS]]].T
    # In these coordinates the kernel's norm is the plain sum of squares.
    gram = _likeness(anchors.T, anchors, sharpness).astype(float)
    root = np.linalg.cholesky(gram + 0.01 * np.eye(len(gram)))
    features = solve_triangular(root, _likeness(points, anchors, sharpness).T, lower=True).T

    def loss(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(len(gram), len(fill))
        log_p = log_softmax(prior + features @ weights, 1)
        slope = features.T @ (np.exp(log_p) - truth) + penalty * weights
        return penalty / 2 * flat @ flat - (log_p * truth).sum(), slope.ravel()

    flat = np.zeros(len(gram) * len(fill))
    if len(points):
        flat = minimize(loss, flat, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    weights = solve_triangular(root.T, flat.reshape(len(gram), len(fill)))
    parts = keeps, fill, sharpness, anchors, weights
    return Head(*(np.asarray(part, np.float32) for part in parts))


def _unit(embeddings: Array) -> Array:
    values = embeddings.astype(np.float32)
    return np.asarray(values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), FLOOR))


def _likeness(points: Array, anchors: Array, sharpness: Array | float) -> Array:
    return np.asarray(np.exp(sharpness * (points @ anchors - 1)))
