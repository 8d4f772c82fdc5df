import json
import os
import re
import shutil

import joblib
import numpy as np
import pytest

from galmorph_gui.classify.features import ZernikeFeatures
from galmorph_gui.training.extraction import features_of


@pytest.fixture
def train_gz2(galmorph, data):
    folder = data / "hart16"
    tables = (
        "--catalogue",
        folder / "gz2_hart16_excerpt.csv",
        "--mapping",
        folder / "gz2_filename_mapping_excerpt.csv",
    )
    return lambda *more, images=folder / "images": galmorph(
        "train", "gz2", *tables, "--images", images, *more
    )


def metrics_of(folder):
    return json.loads((folder / "metrics.json").read_bytes())


def test_the_release_gives_the_same_model_from_a_folder_and_a_zip(
    train_gz2, galmorph, data, tmp_path
):
    archive = shutil.make_archive(tmp_path / "images", "zip", data / "hart16", "images")
    options = "--threshold", "0.7", "--repeats", "3"
    done = train_gz2(*options, "-o", "a")
    assert "spiral 65, elliptical 139, odd 110, non-galaxy 2" in done.stderr
    assert "Left out 49 because their image is missing" in done.stderr
    train_gz2(*options, "-o", "b", images=archive)
    metrics = metrics_of(tmp_path / "a")
    assert (
        metrics == metrics_of(tmp_path / "b")
        and metrics["accuracy"] > 0.75
        and metrics["tss"] > 0.6
    )
    rows = galmorph("classify", data / "hart16" / "images", "--model", "a").rows
    assert {row["label"] for row in rows} == {"spiral", "elliptical", "odd"}


def test_too_few_images_say_what_to_do(train_gz2, tmp_path):
    done = train_gz2("--task", "gate", "-o", "gate")
    assert (
        done.returncode == 2
        and "Too few images" in done.stderr
        and "loosen the cuts" in done.stderr
    )
    assert "spiral 12, elliptical 14, odd 44" in done.stderr and not (tmp_path / "gate").exists()


@pytest.mark.skipif(os.name == "nt", reason="a folder’s name cannot hold markup there")
def test_the_report_is_offline_complete_and_keeps_names_as_text(galmorph, class_folders, tmp_path):
    (class_folders / "spiral").rename(class_folders / "<b>arms")
    shutil.move(
        next(class_folders.glob("<b>arms/*")), class_folders / "elliptical"
    )  # a sure mistake
    rows = [
        f"{file.stem};{-18 - n / 8}".replace(".", ",")
        for n, file in enumerate(class_folders.glob("*/*"))
    ]
    (tmp_path / "m.csv").write_text("\n".join(["OBJID;PETROMAG_MR", *rows]))
    options = "--sweep", "--oversample", "--metadata", "m.csv", "--repeats", "4"
    assert galmorph("train", "images", class_folders, *options, "-o", "m").returncode == 0
    report, metrics = (
        (tmp_path / "m" / "report.html").read_text("utf-8"),
        metrics_of(tmp_path / "m"),
    )
    assert [point["order"] for point in metrics["by_order"]] == list(range(5, 47))
    assert len(metrics["by_magnitude"]) >= 1 and np.sum(metrics["confusion"]) == 4 * 8
    assert report.count("<svg") == 3 and "data:image/jpeg" in report and "Model V" in report
    assert "&lt;b&gt;arms" in report and "<b>arms" not in report
    assert not re.search(r"https?:|<script|<link", report)


def test_the_joblib_export_agrees_with_the_onnx_model(galmorph, class_folders, tmp_path):
    galmorph("train", "images", class_folders, "--repeats", "1", "--joblib", "-o", "m")
    rows = galmorph("classify", class_folders, "--model", "m").rows
    features = np.array([features_of(ZernikeFeatures(), row["path"]) for row in rows])
    expected = joblib.load(tmp_path / "m" / "images.joblib").predict_proba(features)[:, 1]
    assert [float(row["p_spiral"]) for row in rows] == pytest.approx(expected, abs=1e-4)


def test_a_gate_and_a_type_model_chain(galmorph, class_folders, labelled, tmp_path):
    rows = [f"{path},{row['gate']}" for path, row in labelled("gz2", split="train") if row["gate"]]
    (tmp_path / "gate.csv").write_text("\n".join(["file,label", *rows[:20], *rows[-20:]]))
    galmorph("train", "images", "gate.csv", "--repeats", "1", "-o", "gate")
    galmorph("train", "images", class_folders, "--repeats", "1", "-o", "types")
    assert galmorph("models", "chain", "gate", "types", "-o", "both").returncode == 0
    assert galmorph("models", "import", "both").returncode == 0
    image = next(class_folders.glob("spiral/*"))
    gate, types, both = (
        galmorph("classify", image, "--model", m).rows[0] for m in ("gate", "types", "both")
    )
    assert float(both["p_spiral"]) == pytest.approx(
        float(gate["p_galaxy"]) * float(types["p_spiral"]), abs=1e-5
    )
    assert both["p_non_galaxy"] == gate["p_non_galaxy"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [("file,kind\na,b\n", "no column “label”"), ("file,label\nm.csv,odd\n", "only one class")],
)
def test_unusable_data_are_refused(galmorph, tmp_path, table, cause):
    (tmp_path / "m.csv").write_text(table)
    done = galmorph("train", "images", "m.csv", "-o", "m")
    assert done.returncode == 2 and cause in done.stderr
