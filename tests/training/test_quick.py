import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from galmorph_gui import load_model, read_image
from galmorph_gui.progress import Monitor
from galmorph_gui.training.datasets import Dataset, Example, from_table
from galmorph_gui.training.quick.graphs import DefaultGraph
from galmorph_gui.training.quick.lesson import Lesson
from galmorph_gui.training.quick.run import QuickRun


@pytest.fixture(scope="module")
def seen(labelled):
    """Labelled val images, with the default model's embeddings."""
    rows = [(path, row) for path, row in labelled("gz2", split="val") if row["label"]][::4]
    model = load_model()
    embeddings = np.array([model.classify(read_image(path)).embedding for path, _ in rows])
    return pd.DataFrame([row | {"path": path} for path, row in rows]), embeddings


def lesson_on(seen, rows, column, **options):
    table, embeddings = seen
    examples = [Example(table["path"][row], table[column][row]) for row in rows]
    return Lesson(Dataset(examples, "a test", **options), embeddings[rows], DefaultGraph())


def test_a_few_corrections_are_learnt_and_spoil_nothing_else(seen):
    (table, embeddings), graph = seen, DefaultGraph()
    classes = np.array(graph.manifest.classes)
    was_right = classes[graph.probabilities(embeddings).argmax(1)] == table["label"]
    wrong = np.flatnonzero(~was_right)[:5]
    lesson = lesson_on(seen, wrong, "label", known_classes=graph.manifest.classes)
    is_right = classes[lesson.probabilities(embeddings).argmax(1)] == table["label"]
    assert lesson.before == 0 and is_right[wrong].sum() >= 3
    assert is_right.drop(wrong).sum() >= was_right.sum() - 1


def test_own_classes_from_ten_labels_each_and_the_saved_model_agrees(seen, tmp_path):
    table, embeddings = seen
    shaped = table[table["shape"].isin(["round", "in-between", "spiral"])]
    taught = shaped.groupby("shape").head(10).index
    lesson = lesson_on(seen, taught, "shape")
    rest = shaped.index.difference(taught)
    shares = lesson.probabilities(embeddings[rest])
    assert (np.array(lesson.classes)[shares.argmax(1)] == table["shape"][rest]).mean() > 0.9
    model = load_model(lesson.save(tmp_path / "shapes").folder)
    surest = shares.max(1).argmax()
    prediction = model.classify(read_image(table["path"][rest[surest]]))
    assert list(prediction.probabilities.values()) == pytest.approx(shares[surest], abs=1e-3)
    assert (
        prediction.votes.answer("appearance")
        and model.manifest.encoder == load_model().manifest.encoder
    )


def test_a_table_with_one_correction_keeps_every_class(seen, saved, tmp_path):
    table = from_table(saved(seen[0][:1][["path"]].assign(label="Odd")))
    manifest = QuickRun([table]).train(tmp_path / "one", Monitor())
    assert manifest.classes == load_model().classes


def test_the_command_needs_no_torch_and_its_model_is_whole(class_folders, tmp_path, galmorph):
    script = "import sys, galmorph_gui.cli as cli; sys.exit(cli.main() or 'torch' in sys.modules)"
    command = "train", "images", class_folders, "--method", "quick", "-o", tmp_path / "model"
    subprocess.run([sys.executable, "-c", script, *command], check=True, capture_output=True)
    assert json.loads((tmp_path / "model" / "metrics.json").read_text())["accuracy"] > 0.9
    moved = shutil.move(tmp_path / "model", tmp_path / "moved")
    rows = galmorph("classify", class_folders / "spiral", "--model", moved).rows
    assert [row["label"] for row in rows] == ["spiral"] * 16 and "p_odd" not in rows[0]
