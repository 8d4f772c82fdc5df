"""Zernike moments and the SVM; or with `release` or `oversampling`, the study of that name."""

import sys
import time
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from common import DATA, IMAGES, median_seconds, run_watched, scratch
from PIL import Image, ImageOps
from sklearn.metrics import roc_curve
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from galmorph_gui import load_model, read_image, segment, zernike_moments
from galmorph_gui.classify.features import ZernikeFeatures, features_from
from galmorph_gui.morphology.cutout import crop_square
from galmorph_gui.progress import Monitor
from galmorph_gui.training.datasets import from_table
from galmorph_gui.training.evaluation import held_out, score
from galmorph_gui.training.extraction import extract, oversampled
from galmorph_gui.training.paper_models import gate_and_types, oversampled_gate
from galmorph_gui.training.svm import PENALTY, fit_machine


def moments():
    seconds = dict.fromkeys(["decoding", "segmenting", "cropping", "moments"], 0.0)

    def timed(name, work, *arguments):
        started = time.perf_counter()
        value = work(*arguments)
        seconds[name] += time.perf_counter() - started
        return value

    for path in IMAGES:
        image = timed("decoding", read_image, path)
        cutout = timed("cropping", crop_square, image, timed("segmenting", segment, image))
        timed("moments", zernike_moments, cutout.grey)
    for name, total in seconds.items():
        print(f"{name}: {total:.1f} s, {total / seconds['decoding']:.2f}× decoding")


def svm():
    samples = extract(
        from_table(DATA / "gz2" / "labels.csv", "paper_class"), ZernikeFeatures(), Monitor()
    )
    ours = fit_machine(samples.features, samples.labels, samples.origins, 0, Monitor(), "")

    def scaled(rows):
        return (rows[:, ours.columns] - ours.mean) * ours.scale

    peer = SVC(C=PENALTY, gamma=1, class_weight="balanced").fit(
        scaled(samples.features), samples.labels
    )
    for count in (1, 1000):
        rows = samples.features[:count]
        theirs = median_seconds(lambda rows=rows: peer.predict(scaled(rows)), 9) / count
        own = median_seconds(lambda rows=rows: ours.predict_proba(rows), 9) / count
        print(
            f"SVM, {count} at a time: {own * 1e3:.3f} ms each; "
            f"libsvm {theirs * 1e3:.2f} ms; {theirs / own:.1f}×"
        )


def from_files():
    """The bundled chain from file to label, and the same with libsvm in place of its machines."""
    model, peers = load_model("zernike-svm"), []
    for dataset, stage in zip(
        gate_and_types(DATA / "gz2" / "labels.csv"), model.manifest.stages, strict=True
    ):
        features = features_from(stage.preprocessing)
        for run in ("first", "cached"):
            started = time.perf_counter()
            samples = extract(dataset, features, Monitor())
            print(
                f"Features of {len(samples.labels)}, {run}: {time.perf_counter() - started:.1f} s"
            )
        peers.append(
            (
                features,
                SVC(C=PENALTY, class_weight="balanced").fit(samples.features, samples.labels),
            )
        )

    def with_libsvm(image):
        source = segment(image)
        return [svm.predict(features.extract(image, source)[None]) for features, svm in peers]

    own, theirs = (
        median_seconds(lambda way=way: [way(read_image(path)) for path in IMAGES[:200]], 3) / 200
        for way in (model.classify, with_libsvm)
    )
    print(
        f"File to label: {own * 1e3:.1f} ms; with libsvm {theirs * 1e3:.1f} ms; {theirs / own:.1f}×"
    )


def oversampling():
    """How the oversampled gate's TSS depends on keeping the test images' copies out."""
    features = ZernikeFeatures("whole", normalised=True)
    samples = extract(oversampled_gate(DATA / "gz2" / "labels.csv"), features, Monitor())
    samples, figures = oversampled(samples, features, Monitor()), {"kept out": [], "let in": []}
    originals, copies = np.split(np.arange(len(samples.labels)), [len(samples.originals)])
    for seed in range(3):
        is_test = held_out(samples.labels[originals], seed)
        training, test = originals[~is_test], originals[is_test]
        for name, rows in zip(
            figures, (samples.with_copies(training), np.r_[training, copies]), strict=True
        ):
            parts = samples.features[rows], samples.labels[rows], samples.origins[rows]
            shares = fit_machine(*parts, seed, Monitor(), "").predict_proba(samples.features[test])
            overall = score(samples.labels[test], shares).overall
            false_rate, true_rate, _ = roc_curve(samples.labels[test], shares[:, 1])
            figures[name].append([overall["accuracy"], overall["tss"], max(true_rate - false_rate)])
    for name, values in figures.items():
        print(f"Copies {name}: accuracy, TSS and best TSS", np.mean(values, axis=0).round(2))


def full_release(home):
    """240,000 rows of 231 columns, of which 12,280 pass the cuts and have distinct images."""
    excerpt = pd.read_csv(DATA / "hart16" / "gz2_hart16_excerpt.csv")
    votes = excerpt.filter(like="weighted_fraction").columns
    answers = {
        "spiral": "features_or_disk|edgeon_a05|spiral_a08",
        "elliptical": "a01_smooth|completely_round|odd_a15",
        "odd": "odd_a14",
    }
    table = excerpt.sample(240_000, replace=True, random_state=0).reset_index(drop=True)
    table[votes], table["gz2_class"], table["dr7objid"] = (
        0.5,
        "Sb",
        587722981736120000 + table.index,
    )
    table = table.join(
        pd.DataFrame(0.25, table.index, [f"more_{n}" for n in range(231 - table.shape[1])])
    )
    labels = pd.read_csv(DATA / "gz2" / "labels.csv")
    (images := home / "images").mkdir()
    row = 0
    for label, count in {
        "spiral": 6139,
        "elliptical": 4077,
        "odd": 1519,
        "non-galaxy": 545,
    }.items():
        files = labels.query("label == @label and split == 'train'")["file"].tolist()
        if label in answers:
            table.loc[row : row + count - 1, votes[votes.str.contains(answers[label])]] = 0.99
        else:
            table.loc[row : row + count - 1, "gz2_class"] = "A"
        for number in range(count):
            with Image.open(DATA / "gz2" / files[number % len(files)]) as picture:
                ImageOps.crop(picture, number // len(files)).save(images / f"{row}.jpg")
            row += 1
    table.to_csv(home / "catalogue.csv", index=False)
    pd.DataFrame({"objid": table["dr7objid"], "asset_id": table.index}).to_csv(
        home / "map.csv", index=False
    )
    files = "--catalogue", home / "catalogue.csv", "--mapping", home / "map.csv", "--images", images
    options = "--task", "both", "--oversample", "--repeats", 1, "-o", home / "model"
    for title in ("first run", "second run"):
        seconds, _, together = run_watched("train", "gz2", *files, *options)
        print(f"A full-size release, {title}: {seconds:.0f} s, {together:.0f} MB in all processes")


if __name__ == "__main__":
    with scratch() as home:
        if sys.argv[1:] == ["release"]:
            full_release(Path(home))
        elif sys.argv[1:] == ["oversampling"]:
            oversampling()
        else:
            cv2.setNumThreads(0)
            with threadpool_limits(1):
                moments()
                from_files()
                svm()
