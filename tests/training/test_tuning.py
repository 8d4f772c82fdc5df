import numpy as np
import pytest
import torch

from galmorph_gui import load_model, read_image, segment
from galmorph_gui.classify.features import FisheyeFeatures
from galmorph_gui.classify.runtimes import OnnxRuntime
from galmorph_gui.progress import Monitor
from galmorph_gui.training.datasets import from_class_folders
from galmorph_gui.training.default_model.learner import TuningLearner
from galmorph_gui.training.default_model.network import standardised
from galmorph_gui.training.default_model.restoring import restore_encoder
from galmorph_gui.training.extraction import extract
from galmorph_gui.training.learner import Fitting


def test_the_restored_encoder_gives_the_bundled_embedding(samples):
    model, image = load_model(), read_image(samples / "hubble_1.png")
    encoder = restore_encoder(model.manifest.folder / model.manifest.stages[0].weights)
    view = torch.from_numpy(FisheyeFeatures().extract(image, segment(image)))
    embedding = encoder(standardised(view[None]))[0].detach().numpy()
    assert embedding == pytest.approx(model.classify(image).embedding, abs=0.01)


def test_tuning_learns_classes_from_a_few_images(class_folders, tmp_path, device):
    learner = TuningLearner(2, torch.device(device))
    samples = extract(from_class_folders(class_folders), learner.features, Monitor())
    fitting = Fitting(np.arange(0, 32, 2), 0, "Tuning", tmp_path / "checkpoint.pt", Monitor())
    fitted, unseen = learner.fit(samples, fitting), samples.features[1::2]
    (shares,) = OnnxRuntime(fitted.to_onnx()).run(unseen, ["label"])
    assert np.mean(shares.argmax(1) == samples.labels[1::2]) > 0.85
    assert shares == pytest.approx(fitted.predict_proba(unseen), abs=0.02)
