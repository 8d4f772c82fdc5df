from dataclasses import replace

import numpy as np
import pytest
import torch

from galmorph_gui import load_model, read_image
from galmorph_gui.classify.runtimes import OnnxRuntime
from galmorph_gui.errors import TrainingError
from galmorph_gui.morphology.fisheye import Fisheye
from galmorph_gui.progress import Cancelled, Monitor
from galmorph_gui.training import devices, networks
from galmorph_gui.training.datasets import from_class_folders
from galmorph_gui.training.default_model import disturbances
from galmorph_gui.training.default_model.examples import CLASSES, load_examples
from galmorph_gui.training.default_model.network import Deployed
from galmorph_gui.training.default_model.trainer import Trainer
from galmorph_gui.training.loop import Schedule
from galmorph_gui.training.onnx_export import to_onnx
from galmorph_gui.training.pipeline import Run
from galmorph_gui.training.settings import Settings


@pytest.fixture(autouse=True)
def random_weights(monkeypatch):
    """The real architectures, without the download."""
    create = networks.timm.create_model
    monkeypatch.setattr(
        networks.timm, "create_model", lambda name, _, **options: create(name, **options)
    )


@pytest.mark.parametrize("method", ["zernike-cnn", "cnn", "resnet50", "vgg16"])
def test_each_network_trains_exports_and_classifies(class_folders, tmp_path, method, device):
    dataset, epochs = from_class_folders(class_folders), []
    settings = Settings(method, repeats=1, epochs=8, image_size=48, device=device)
    Run([dataset], settings).train(tmp_path / "m", Monitor(on_epoch=epochs.append))
    assert min(each.loss for each in epochs[1:8]) < epochs[0].loss
    model = load_model(tmp_path / "m")
    shares = [
        model.classify(read_image(each.address)).probabilities["spiral"]
        for each in dataset.examples[::4]
    ]
    assert len(set(shares)) > 1 and all(0 <= share <= 1 for share in shares)


def test_an_interrupted_network_resumes_to_the_same_result(class_folders, tmp_path):
    def run():
        return Run(
            [from_class_folders(class_folders)],
            Settings("zernike-cnn", repeats=1, epochs=4, device="cpu"),
        )

    whole, resumed, monitor = [], [], Monitor()
    expected = run().train(tmp_path / "a", Monitor(on_epoch=whole.append))
    monitor.on_epoch = lambda epoch: epoch.number == 2 and monitor.cancel.set()
    with pytest.raises(Cancelled):
        run().train(tmp_path / "b", monitor)
    assert not (tmp_path / "b").exists()
    assert run().train(tmp_path / "b", Monitor(on_epoch=resumed.append)).stages == expected.stages
    assert [each.loss for each in resumed] == [each.loss for each in whole[2:]]


def test_without_the_extra_only_networks_are_refused(class_folders, monkeypatch):
    monkeypatch.setattr(devices, "find_spec", lambda name: None)
    dataset = from_class_folders(class_folders)
    assert Run([dataset], Settings()).device == "CPU"
    with pytest.raises(TrainingError, match=r'pip install "\.\[train\]"'):
        Run([dataset], Settings("cnn"))


def test_a_missing_gpu_is_not_silently_replaced(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(TrainingError, match="no cuda device"):
        devices.choose_device("cuda")


@pytest.mark.parametrize(
    ("target", "error", "cause"),
    [
        ("networks.augmented", torch.OutOfMemoryError("CUDA out of memory"), "smaller image size"),
        ("loop.write_file", OSError(28, "No space left on device"), "no disk space"),
    ],
)
def test_running_out_says_what_to_do(class_folders, tmp_path, monkeypatch, target, error, cause):
    def fail(*_):
        raise error

    monkeypatch.setattr(f"galmorph_gui.training.{target}", fail)
    with pytest.raises(TrainingError, match=cause):
        Run([from_class_folders(class_folders)], Settings("cnn", image_size=32)).train(
            tmp_path / "m", Monitor()
        )


def test_the_default_models_recipe_from_files_to_onnx(data, tmp_path, monkeypatch):
    for name in ("gz2", "decals", "stars"):
        (folder := tmp_path / name).mkdir()
        (folder / "images").symlink_to(data / name / "images")
        lines = (data / name / "labels.csv").read_text().splitlines()
        (folder / "labels.csv").write_text("\n".join(lines[:25]))
    (tmp_path / "gz2" / "votes.csv").symlink_to(data / "gz2" / "votes.csv")
    (tmp_path / "deep_sky").mkdir()
    pictures = sorted((data / "decals" / "images").iterdir())
    (tmp_path / "deep_sky" / "labels.csv").write_text(
        f"file,label,split\n{pictures[0]},late,train\n{pictures[1]},cluster,train\n"
        f"{pictures[2]},early,test"
    )
    monkeypatch.setattr("galmorph_gui.training.default_model.examples._SIMULATED_COUNT", 4)
    fisheye = replace(Fisheye(), size=64, stamp_size=128)
    examples = load_examples(tmp_path, fisheye, Monitor())
    held_back = sum(
        (tmp_path / name / "labels.csv").read_text().count(",test") for name in ("gz2", "stars")
    )
    assert len(set(examples.original) - {-1}) == 3 * 24 + 4 - held_back
    is_own = examples.original < 0  # no teacher answers for these
    possible = {tuple(np.compress(row, CLASSES)) for row in examples.possible[is_own]}
    assert possible == {CLASSES, ("spiral", "edge-on", "odd"), ("odd",), ("non-galaxy",)}

    trainer, schedule = Trainer(examples, fisheye, torch.device("cpu")), Schedule(1, 16, 1e-3)
    teacher = trainer.tune("test_resnet", schedule, tmp_path / "teacher.pt", Monitor())
    student = trainer.tune("efficientnet_b0", schedule, tmp_path / "student.pt", Monitor(), teacher)
    lessons = trainer.answers(student, trainer.plain_training)
    trainer.prune(student)
    trainer.streamline(student, schedule, tmp_path / "first-stages.pt", Monitor())
    trainer.polish(student, lessons, schedule, tmp_path / "polished.pt", Monitor())
    trainer.calibrate(student)
    deployed = Deployed(student)
    # Training and inference see the same pixels, and give the same answers.
    views = disturbances.warp(disturbances.to_tone(trainer.known["stamps"][:3]), trainer.grid)
    used = np.stack([fisheye.view(stamp) for stamp in examples.stamps[:3]])
    assert used == pytest.approx(views.numpy(), abs=0.02)
    (shares,) = OnnxRuntime(to_onnx(deployed, (3, 64, 64), Deployed.outputs)).run(used, ["label"])
    assert shares == pytest.approx(deployed(views)[0].detach().numpy(), abs=0.01)
