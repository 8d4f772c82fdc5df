"""The photometric methods, the features that each sees, and their export."""

import warnings
from collections.abc import Collection

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from galmorph_gui.arrays import Array
from galmorph_gui.photometry.physics import ABSOLUTE_MAGNITUDES

_PAPER = [*ABSOLUTE_MAGNITUDES, "u-r", "g-i", "u-g", "r-z"]
_COLOURS = ["u-g", "g-r", "r-i", "i-z"]
_OBSERVED = [f"observed {colour}" for colour in _COLOURS]


def feature_sets(method: str, known: Collection[str]) -> dict[str, list[str]]:
    """By fallback, richest first. Only `best` gets more than one.

    Given redshifts, nothing that `best` sees changes with distance, so that it cannot learn how
    its sample's share of early types does.
    """
    light = [*_COLOURS, "M_r"] if method == "best" else _PAPER
    sets = {
        "": [*light, "R50/R90", *["surface brightness"] * (method == "best")],
        "no-redshift": [*_OBSERVED, "R50/R90", "observed surface brightness"],
        "no-radii": light,
        "colours-only": _OBSERVED,
    }
    possible = [(name, features) for name, features in sets.items() if set(features) <= set(known)]
    return dict(possible if method == "best" else possible[:1])


def fit(method: str, features: Array, labels: Array, seed: int) -> Pipeline:
    estimator = _estimator(method, int(np.bincount(labels).min()), seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return make_pipeline(StandardScaler(), estimator).fit(features, labels)


def to_onnx(fitted: Pipeline) -> bytes:
    with warnings.catch_warnings(action="ignore"):  # skl2onnx warns as it is imported, too
        from skl2onnx import convert_sklearn
        from skl2onnx.common.data_types import FloatTensorType, Int64TensorType

        model = convert_sklearn(
            fitted,
            "photometry",
            [("features", FloatTensorType([None, fitted.n_features_in_]))],
            final_types=[("type", Int64TensorType([None])), ("label", FloatTensorType([None, 2]))],
            options={id(fitted): {"zipmap": False}},
            target_opset=18,
        )
    return bytes(model.SerializeToString())


def _estimator(method: str, smallest_class: int, seed: int) -> BaseEstimator:
    def network(number: int) -> MLPClassifier:
        return MLPClassifier(
            [24], "tanh", solver="lbfgs", alpha=2.5, max_iter=200, random_state=3 * seed + number
        )

    return {
        "best": VotingClassifier(
            [(str(n), network(n)) for n in range(3)], voting="soft", flatten_transform=False
        ),
        "naive-bayes": GaussianNB(),
        "knn": KNeighborsClassifier(min(15, smallest_class)),
        "logistic": LogisticRegression(alpha=0.1, max_iter=500),
        "random-forest": RandomForestClassifier(random_state=seed),
        "svm": CalibratedClassifierCV(SVC(C=10), cv=min(3, smallest_class), ensemble=False),
        "mlp": network(0),
    }[method]
