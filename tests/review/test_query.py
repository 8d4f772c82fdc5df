import random

import pytest
from sklearn.metrics import cohen_kappa_score

from galmorph_gui.classify.prediction import Prediction
from galmorph_gui.classify.result import Result
from galmorph_gui.progress import Monitor
from galmorph_gui.review.agreement import Agreement
from galmorph_gui.review.annotation import Annotation, Mark
from galmorph_gui.review.exporting import copy_into_class_folders
from galmorph_gui.review.item import Item
from galmorph_gui.review.query import REVIEW_QUEUE, Query, models_disagree


def item(name, confidence, *labels, disputed=False):
    marks = [
        Mark(name, who, "label", label) for who, label in zip(["me", "other"], labels, strict=False)
    ]
    made = Item(name, annotation=Annotation.of(marks, "me"), models_disagree=disputed)
    made.set_result(
        Result(Prediction({"spiral": confidence})) if confidence else Result(error="Empty.")
    )
    return made


ITEMS = [
    item("sure", 0.99),
    item("corrected", 0.4, "odd"),
    item("likely", 0.8),
    item("disputed", 0.95, disputed=True),
    item("broken", None),
    item("doubtful", 0.5),
    item("conflict", 0.9, "spiral", "odd"),
]


@pytest.mark.parametrize(
    ("query", "names"),
    [
        (Query(order=REVIEW_QUEUE), "conflict doubtful disputed likely sure corrected broken"),
        (
            Query(order="Confidence", descending=True),
            "sure disputed conflict likely doubtful corrected broken",
        ),
        (Query(label="odd"), "corrected"),
        (Query(label="spiral", blind=True), "conflict"),
        (Query(state="Person and model disagree"), "corrected"),
        (Query(state="Could not be read"), "broken"),
        (Query(state="Not labelled", confidence=(0, 0.8)), "likely doubtful"),
        (Query(text="TED"), "corrected disputed"),
    ],
)
def test_queries(query, names):
    assert [each.name for each in query.select(ITEMS)] == names.split()


def test_models_disagree_only_on_classes_that_both_know():
    five, four = ["spiral", "odd", "edge-on"], ["spiral", "odd"]
    assert models_disagree("spiral", five, "odd", four)
    assert not models_disagree("edge-on", five, "odd", four)
    assert not models_disagree("odd", five, "odd", four)


@pytest.mark.parametrize("seed", range(5))
def test_kappa_is_cohens(seed):
    draw = random.Random(seed)
    first, second = (draw.choices("abc", [5, 2, 1], k=60) for _ in range(2))
    pairs = [*zip(first, second, strict=True), ("a", "unsure"), (None, "b")]
    assert Agreement.of(pairs).kappa == pytest.approx(cohen_kappa_score(first, second))


def test_copying_overwrites_nothing_and_stays_in_its_folder(samples, tmp_path):
    (twin := tmp_path / "hubble_1.png").write_bytes((samples / "hubble_2.png").read_bytes())
    items = [
        item(str(samples / "hubble_1.png"), 0.9),
        item(str(twin), 0.9),
        item(str(twin), 0.9, "../up"),
    ]
    for _ in range(2):
        copy_into_class_folders(items, out := tmp_path / "out", Monitor())
    copies = sorted(file.relative_to(out).as_posix() for file in out.glob("*/*"))
    assert copies == ["_._up/hubble_1.png", "spiral/2_hubble_1.png", "spiral/hubble_1.png"]
