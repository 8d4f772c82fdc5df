"""Model I: a class-weighted RBF support vector machine on Zernike magnitudes."""

import time
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import onnx
from scipy.special import log_softmax
from sklearn.svm import SVC

from galmorph_gui.arrays import Array
from galmorph_gui.classify.kernel_machine import KernelMachine
from galmorph_gui.errors import TrainingError
from galmorph_gui.morphology.zernike import MAX_ORDER, zernike_indices
from galmorph_gui.progress import Monitor
from galmorph_gui.training.evaluation import inner_folds
from galmorph_gui.training.extraction import Samples
from galmorph_gui.training.learner import Fitting

PENALTY = 1.5
MAX_IMAGES = 30_000  # the kernel matrix grows with the square of this
_CALIBRATION_FOLDS = 3

_GRAPH = """
<ir_version: 8, opset_import: ["" : 17]>
svm (float[N, F] features) => (float[N, C] label) {
    used = Gather <axis = 1> (features, columns)
    centred = Sub (used, mean)
    points = Mul (centred, scale)
    own = ReduceSumSquare <axes = [1]> (points)
    lengths = Add (own, squared_lengths)
    exponent = Gemm <alpha = 2.0, beta = -1.0> (points, vectors, lengths)
    kernel = Exp (exponent)
    logits = Gemm (kernel, weights, bias)
    label = Softmax (logits)
}
"""


@dataclass(frozen=True)
class FittedSvm:
    machine: KernelMachine

    def predict_proba(self, features: Array) -> Array:
        return self.machine.predict_proba(features)

    def to_onnx(self) -> bytes:
        model = onnx.parser.parse_model(_GRAPH)
        for name, values in vars(self.machine).items():
            model.graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(values), name))
        return bytes(model.SerializeToString())


class SvmLearner:
    device = "CPU"

    def prepare(self, samples: Samples, monitor: Monitor) -> Samples:
        if len(samples.labels) > MAX_IMAGES:
            raise TrainingError(
                f"zernike-svm takes at most {MAX_IMAGES:,} images: use fewer, or use zernike-cnn."
            )
        return samples

    def fit(self, samples: Samples, fitting: Fitting) -> FittedSvm:
        rows = fitting.rows
        parts = samples.features[rows], samples.labels[rows], samples.origins[rows]
        return FittedSvm(fit_machine(*parts, fitting.seed, fitting.monitor, fitting.stage))

    def seconds(self, images: int) -> tuple[float, float]:
        count = 600
        labels = np.arange(count) % 3
        features = (
            np.random.default_rng(0).random((count, 1081), np.float32) + 0.03 * labels[:, None]
        )
        started = time.perf_counter()
        fit_machine(features, labels, np.arange(count), 0, Monitor(), "")
        return 0, (time.perf_counter() - started) * (images / count) ** 1.7


def fit_machine(
    magnitudes: Array, labels: Array, origins: Array, seed: int, monitor: Monitor, stage: str
) -> KernelMachine:
    """Probabilities are a softmax of the margins, scaled to fit cross-validated ones."""
    # |Z(p, −q)| repeats |Z(p, q)|.
    columns = np.flatnonzero(zernike_indices(MAX_ORDER)[1][: magnitudes.shape[1]] >= 0)
    used = magnitudes[:, columns].astype(float)
    # scikit-learn's gamma="scale", once the features are centred.
    mean, scale = used.mean(axis=0), 1 / np.sqrt(max(used.var(axis=0).sum(), 1e-12))
    points = (used - mean) * scale

    decisions, truth = [], []
    folds = list(inner_folds(labels, origins, _CALIBRATION_FOLDS, seed))
    for done, (fitted, checked) in enumerate(folds):
        monitor.report(stage, done, len(folds) + 1)
        support, weights, bias = _fit_pairs(points[fitted], labels[fitted], monitor)
        decisions.append(
            _kernel(points[checked], points[fitted[support]], monitor) @ weights + bias
        )
        truth.append(labels[checked])
    sharpness = _best_sharpness(np.concatenate(decisions), np.concatenate(truth))

    support, weights, bias = _fit_pairs(points, labels, monitor)
    monitor.report(stage, len(folds) + 1, len(folds) + 1)
    vectors = points[support]
    parts = (
        mean,
        scale,
        vectors.T,
        (vectors**2).sum(axis=1),
        weights * sharpness,
        bias * sharpness,
    )
    return KernelMachine(columns, *(np.ascontiguousarray(part, np.float32) for part in parts))


def _best_sharpness(margins: Array, truth: Array) -> float:
    """One scale and no offset, so that calibration leaves the machine's decisions as they are."""

    def fit_of(sharpness: float) -> float:
        return float(log_softmax(margins * sharpness, axis=1)[np.arange(len(truth)), truth].sum())

    return float(max(np.geomspace(0.1, 4, 60), key=fit_of))


def _fit_pairs(points: Array, labels: Array, monitor: Monitor) -> tuple[Array, Array, Array]:
    """The support vectors' rows, and the weights and bias of each class's summed margins."""
    # A matrix product makes the kernel many times faster than libsvm does.
    svm = SVC(C=PENALTY, kernel="precomputed", class_weight="balanced")
    svm.fit(_kernel(points, points, monitor), labels)
    owners, pairs = labels[svm.support_], list(combinations(range(len(svm.classes_)), 2))
    weights = np.zeros((len(owners), len(pairs)))
    for pair, (first, second) in enumerate(pairs):  # libsvm's layout of `dual_coef_`
        weights[owners == first, pair] = svm.dual_coef_[second - 1, owners == first]
        weights[owners == second, pair] = svm.dual_coef_[first, owners == second]
    towards = np.array([np.eye(len(svm.classes_))[[a, b]].T @ [1, -1] for a, b in pairs])
    if len(pairs) == 1:  # scikit-learn turns the sign round for two classes
        towards = -towards
    return svm.support_, weights @ towards, svm.intercept_ @ towards


def _kernel(points: Array, others: Array, monitor: Monitor) -> Array:
    kernel, lengths = np.empty((len(points), len(others))), (others**2).sum(axis=1)
    for start in range(0, len(points), 1024):
        monitor.check()
        part = points[start : start + 1024]
        exponent = 2 * (part @ others.T) - lengths - (part**2).sum(axis=1, keepdims=True)
        np.exp(exponent, out=kernel[start : start + 1024])
    return kernel
