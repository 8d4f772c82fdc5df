import shutil
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from sklearn import metrics
from sklearn.svm import SVC

from galmorph_gui.errors import TrainingError
from galmorph_gui.progress import Monitor
from galmorph_gui.training import evaluation, extraction, svm
from galmorph_gui.training.datasets import from_class_folders, from_table
from galmorph_gui.training.evaluation import Trial, summarise
from galmorph_gui.training.experiment import Experiment
from galmorph_gui.training.gz2 import Release
from galmorph_gui.training.report import roc_plot
from galmorph_gui.training.settings import PAPER_CUTS, Settings


def test_scores_of_the_papers_figure_10():
    counts = [179, 24, 20, 109]
    truth, called = np.repeat([0, 0, 1, 1], counts), np.repeat([0, 1, 0, 1], counts)
    scores = evaluation.score(truth, np.eye(2)[called])
    assert scores.overall["tss"] == pytest.approx(179 / 203 - 20 / 129)
    assert scores.per_class["precision"] == pytest.approx([179 / 199, 109 / 133])


@pytest.mark.parametrize("seed", range(3))
def test_weighted_scores_agree_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    truth, shares = random.choice(3, 90, p=[0.6, 0.3, 0.1]), random.dirichlet([1, 1, 1], 90)
    overall = evaluation.score(truth, shares).overall
    expected = metrics.precision_recall_fscore_support(truth, shares.argmax(1), average="weighted")
    assert [overall[name] for name in ("precision", "recall", "f1")] == pytest.approx(expected[:3])
    assert overall["auc"] == pytest.approx(
        metrics.roc_auc_score(truth, shares, average="weighted", multi_class="ovr")
    )


@pytest.mark.parametrize("classes", [2, 4])
def test_the_matrix_form_gives_libsvms_decisions(classes):
    labels = np.arange(80) % classes
    points = np.random.default_rng(0).normal(size=(80, 5)) * 0.4 + labels[:, None] * 0.2
    support, weights, bias = svm._fit_pairs(points, labels, Monitor())
    reference = SVC(C=1.5, gamma=1, class_weight="balanced", decision_function_shape="ovo")
    expected = reference.fit(points, labels).decision_function(points).reshape(80, -1)
    pairs = np.array(list(combinations(range(classes), 2)))
    expected = expected @ (np.eye(classes)[pairs[:, 0]] - np.eye(classes)[pairs[:, 1]])
    expected *= -1 if classes == 2 else 1
    assert svm._kernel(points, points[support], Monitor()) @ weights + bias == pytest.approx(
        expected, abs=5e-3
    )


def test_no_fit_sees_a_test_image_or_its_oversampled_copies(class_folders, monkeypatch):
    seen, fit = [], svm.SvmLearner.fit

    def watched(self, samples, fitting):
        seen.append(samples.origins[fitting.rows])
        return fit(self, samples, fitting)

    monkeypatch.setattr(svm.SvmLearner, "fit", watched)
    outcome = Experiment(
        from_class_folders(class_folders), Settings(repeats=3, oversample=True)
    ).run(Monitor())
    for trial, origins in zip(outcome.trials, seen[:3], strict=True):
        assert np.bincount(trial.truth).tolist() == [4, 4]
        assert not set(trial.rows) & set(origins) and len(origins) == 12 + 4 * 12
    assert set(seen[-1]) == set(range(32))
    assert len({tuple(trial.rows) for trial in outcome.trials}) == 3


def test_inner_folds_keep_copies_with_their_image():
    origins = np.concatenate([np.arange(20), np.arange(10).repeat(3)])
    for fitted, checked in evaluation.inner_folds((origins >= 10).astype(int), origins, 5, 0):
        assert not set(origins[fitted]) & set(origins[checked]) and checked.max() < 20


def test_repeats_and_bad_files_are_left_out_and_features_are_cached(class_folders, monkeypatch):
    first, second = sorted(class_folders.glob("spiral/*"))[:2]
    shutil.copy(first, class_folders / "spiral" / "again.jpg")
    shutil.copy(second, class_folders / "elliptical" / "both.jpg")
    (class_folders / "spiral" / "empty.jpg").touch()
    features, dataset = extraction.ZernikeFeatures(), from_class_folders(class_folders)
    samples = extraction.extract(dataset, features, Monitor())
    assert (
        samples.dataset.counts == {"spiral": 15, "elliptical": 16}
        and len(samples.dataset.notes) == 3
    )
    for example, row in zip(samples.dataset.examples, samples.features, strict=True):
        assert row == pytest.approx(extraction.features_of(features, example.address), abs=1e-5)
    monkeypatch.setattr("galmorph_gui.classify.pool.Worker", None)  # nothing may be computed now
    assert (
        extraction.extract(samples.dataset, features, Monitor()).features == samples.features
    ).all()


def test_a_tables_test_split_is_never_trained_on(data, labelled):
    dataset = from_table(data / "gz2" / "labels.csv", "gate")
    assert len(dataset.examples) > 900
    assert (
        not {each.address for each in dataset.examples} & dict(labelled("gz2", split="test")).keys()
    )


def test_the_plain_gate_draws_260_of_each_type_and_the_oversampled_takes_all(data):
    folder = data / "hart16"
    release = Release.read(
        folder / "gz2_hart16_excerpt.csv",
        folder / "gz2_filename_mapping_excerpt.csv",
        folder / "images",
    )
    rows = release.labelled(PAPER_CUTS).dropna(subset="address").drop(columns="label")
    large = replace(release, rows=rows.loc[rows.index.repeat(100)].reset_index(drop=True))
    (plain,), (full,) = (
        large.datasets("gate", PAPER_CUTS, Settings(oversample=o)) for o in (False, True)
    )
    assert plain.counts["galaxy"] == 780 and full.counts.total() == 100 * len(rows)


def test_a_perfect_roc_curve_is_drawn_from_corner_to_corner():
    truth = np.arange(8) % 2
    trials = [Trial(np.arange(8), truth, np.eye(2)[truth])]
    plot = roc_plot(trials, summarise(trials, ["a", "b"]))
    _, points = plot["lines"][0]
    assert [value for _, value in plot["y_ticks"]] == [0, 0.2, 0.4, 0.6, 0.8, 1]
    assert [*points[:2], points[-1]] == [(0, 0), (0, 1), (1, 1)]


@pytest.mark.parametrize(
    ("ending", "cause"), [(None, "no rows"), (".0,", "rounded"), ("e3,", "rounded")]
)
def test_a_spoilt_release_is_refused(data, tmp_path, ending, cause):
    release = data / "hart16"
    header, row, *_ = (release / "gz2_hart16_excerpt.csv").read_text().splitlines(keepends=True)
    (path := tmp_path / "a.csv").write_text(
        header + (row.replace(",", ending, 1) if ending else "")
    )
    with pytest.raises(TrainingError, match=cause):
        Release.read(path, release / "gz2_filename_mapping_excerpt.csv", release / "images")
