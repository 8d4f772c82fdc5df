import json
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from astropy.io import fits
from PIL import Image
from skimage.data import hubble_deep_field

from galmorph_gui import load_model, read_image
from galmorph_gui.classify import storage
from galmorph_gui.classify.batch import classify_files
from galmorph_gui.classify.library import find_model, list_models
from galmorph_gui.errors import ModelError
from galmorph_gui.images.sky_image import SkyImage
from galmorph_gui.locations import BUNDLED_MODELS


def labels_of(rows, model="galmorph"):
    results = classify_files([path for path, _ in rows], find_model(model))
    return np.array([result.prediction.label for _, result in results])


def test_the_default_model_on_galaxy_zoo(labelled):
    rows = [each for each in labelled("gz2", split="val") if each[1]["label"]]
    assert np.mean(labels_of(rows) == [row["label"] for _, row in rows]) > 0.925


@pytest.mark.parametrize(("name", "least"), [("efigi", 0.85), ("fits_galaxies", 0.75)])
def test_the_default_model_on_other_framings(labelled, name, least):
    rows = labelled(name)
    labels = labels_of(rows)
    assert np.mean((labels == "elliptical") == [row["label"] == "early" for _, row in rows]) > least
    assert np.mean(labels == "non-galaxy") < 0.06


@pytest.mark.parametrize("name", ["zernike-svm", "zernike-cnn", "cnn"])
def test_the_papers_models_chain_a_gate_and_types(labelled, name):
    rows = [each for each in labelled("gz2", split="val") if each[1]["paper_class"]][:80]
    assert sorted(find_model(name).classes) == ["elliptical", "non-galaxy", "odd", "spiral"]
    assert np.mean(labels_of(rows, name) == [row["paper_class"] for _, row in rows]) > 0.7


def test_the_bundled_models_stay_small():
    assert sum(file.stat().st_size for file in BUNDLED_MODELS.rglob("*")) < 60e6


def test_simulated_samples_get_their_own_class(samples):
    for name in ("spiral", "elliptical", "edge_on"):
        prediction = load_model().classify(read_image(samples / f"simulated_{name}.fits"))
        assert prediction.label == name.replace("_", "-")
        assert sum(prediction.probabilities.values()) == pytest.approx(1, abs=1e-5)


def test_spiked_stars_are_not_galaxies():
    field, model = hubble_deep_field(), load_model()
    for x, y in (754, 578), (254, 166), (146, 218):
        star = SkyImage(field[y - 40 : y + 40, x - 40 : x + 40])
        assert model.classify(star).probabilities["non-galaxy"] > 0.9


def test_a_globular_cluster_is_unfamiliar():
    """Drawn star by star from Plummer's law: the model has learnt only from photographs."""
    model = load_model()
    for seed in range(5):
        random = np.random.default_rng(seed)
        shares = random.random(20_000)
        places = 25 * np.sqrt(shares / (1 - shares)) * np.exp(2j * np.pi * random.random(20_000))
        fluxes = 1 + random.pareto(1.3, 20_000).clip(max=200)
        light = np.histogram2d(places.real, places.imag, 300, [(-150, 150)] * 2, weights=fluxes)[0]
        picture = 255 * np.tanh(cv2.GaussianBlur(light, (0, 0), 0.7) / 12) ** 0.8
        prediction = model.classify(SkyImage(picture.astype(np.uint8)))
        assert prediction.label == "non-galaxy" and "unfamiliar" in prediction.flags


def test_the_container_does_not_change_the_answer(samples):
    model, picture = load_model(), read_image(samples / "hubble_1.png").pixels[..., 1]
    Image.fromarray(picture.astype(np.uint16) * 257).save(samples / "deep.png")
    fits.writeto(samples / "flat.fits", picture[::-1].astype(np.float32))
    expected = model.classify(SkyImage(picture)).probabilities
    for name in ("deep.png", "flat.fits"):
        assert model.classify(read_image(samples / name)).probabilities == pytest.approx(
            expected, abs=0.03
        )


def test_a_cube_with_unnamed_bands_is_seen_in_grey(samples):
    cube = read_image(samples / "hubble_2.png").pixels.transpose(2, 0, 1).astype(np.float32)
    for name, planes in (("a.fits", cube), ("b.fits", cube[::-1])):
        fits.writeto(samples / name, planes)
    one, other = (
        load_model().classify(read_image(samples / name)) for name in ("a.fits", "b.fits")
    )
    assert "unknown-bands" in one.flags
    assert one.probabilities == pytest.approx(other.probabilities, abs=1e-3)


def test_nothing_to_judge_gets_no_label():
    prediction = load_model().classify(SkyImage(np.zeros((64, 64))))
    assert (prediction.label, prediction.confidence, prediction.flags) == (None, None, ("blank",))


@pytest.fixture
def copied(tmp_path):
    return shutil.copytree(find_model().folder, tmp_path / "copy")


def test_changed_weights_are_refused(copied):
    weights = next(copied.glob("*.onnx"))
    weights.write_bytes(weights.read_bytes()[:-1])
    with pytest.raises(ModelError, match="hash"):
        load_model(copied)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda fields: fields.update(format_version=99), "newer"),
        (lambda fields: fields.pop("stages"), "not a valid"),
        (lambda fields: fields["stages"][0].update(weights="../x.onnx"), "in the model's folder"),
        (lambda fields: fields["stages"][0].update(weights="x.joblib"), "pickle"),
        (
            lambda fields: fields["stages"][0]["preprocessing"].update(kind="new"),
            "cannot be loaded",
        ),
    ],
)
def test_a_bad_manifest_is_refused_with_its_cause(copied, change, cause):
    fields = json.loads((copied / "model.json").read_bytes())
    change(fields)
    (copied / "model.json").write_text(json.dumps(fields))
    with pytest.raises(ModelError, match=cause):
        load_model(copied)


def test_import_rename_export_and_delete(copied, tmp_path):
    imported = storage.import_model(copied)
    assert imported.name == "galmorph-2"
    renamed = storage.rename_model(imported, "../my model")
    assert find_model("my-model").stages == imported.stages
    storage.export_model(renamed, tmp_path / "shared.zip")
    storage.delete_model(renamed)
    assert "my-model" not in [each.name for each in list_models()]
    assert storage.import_model(tmp_path / "shared.zip").identity == renamed.identity
    with pytest.raises(ModelError, match="bundled"):
        storage.delete_model(find_model())


def test_a_version_1_model_still_answers(samples):
    model = load_model(Path(__file__).with_name("version_1_model"))
    for name in ("edge_on", "elliptical"):
        prediction = model.classify(read_image(samples / f"simulated_{name}.fits"))
        assert prediction.label == name.replace("_", "-") and prediction.confidence > 0.8
