"""Rebuild the default model from the labelled data sets."""

import argparse
from dataclasses import replace
from pathlib import Path

from galmorph_gui.classify.features import FisheyeFeatures, preprocessing_of
from galmorph_gui.classify.manifest import Manifest, Stage
from galmorph_gui.classify.storage import save_model
from galmorph_gui.locations import cache_folder
from galmorph_gui.progress import Monitor
from galmorph_gui.training import credits
from galmorph_gui.training.default_model.examples import CLASSES, QUESTIONS, SHAPES, load_examples
from galmorph_gui.training.default_model.network import Deployed, Network
from galmorph_gui.training.default_model.scores import score_model
from galmorph_gui.training.default_model.trainer import Trainer
from galmorph_gui.training.devices import choose_device
from galmorph_gui.training.loop import Schedule
from galmorph_gui.training.onnx_export import to_onnx
from galmorph_gui.training.saving import save_scored

STUDENT, TEACHER = "efficientnet_b0.ra_in1k", "convnext_tiny.fb_in22k_ft_in1k"
# Chosen on the validation split.
FLAG_THRESHOLDS = {"unfamiliar": 0.6, "contaminated": 0.3, "uncertain": 0.17}
SECOND_LOOK_BELOW = 0.7
_NON_GALAXY = "A star, artifact, nebula or star cluster. There may be a galaxy beside it."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets that the model card names")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--teacher-epochs", type=int, default=32, help="0 for no teacher")
    parser.add_argument("--epochs", type=int, default=130, help="of the student")
    parser.add_argument("--batch-size", type=int, default=256, help="of the student")
    parser.add_argument("--polish-epochs", type=int, default=6, help="after pruning")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--checkpoints", type=Path, default=cache_folder() / "default-model")
    parser.add_argument("--score", choices=["val", "test"], default="test", help="the split")
    options = parser.parse_args()
    checkpoints = options.checkpoints
    checkpoints.mkdir(parents=True, exist_ok=True)

    features, monitor = FisheyeFeatures(), Monitor(on_epoch=print)
    examples = load_examples(options.data, features, monitor)
    trainer, teacher = Trainer(examples, features, choose_device(options.device)), None
    if options.teacher_epochs:
        schedule = Schedule(options.teacher_epochs, 128, 3e-4, weight_decay=0.05)
        teacher = trainer.tune(TEACHER, schedule, checkpoints / "teacher.pt", monitor)
    schedule = Schedule(options.epochs, options.batch_size, 1.5e-3, weight_decay=0.05)
    network = trainer.tune(STUDENT, schedule, checkpoints / "student.pt", monitor, teacher)
    lessons = trainer.answers(network, trainer.plain_training)
    trainer.prune(network)
    schedule = Schedule(options.polish_epochs, 64, 6e-4, weight_decay=0.05)
    trainer.polish(network, lessons, schedule, checkpoints / "pruned-student.pt", monitor)
    trainer.streamline(network, Schedule(2, 16, 4e-3), checkpoints / "first-stages.pt", monitor)
    schedule = Schedule(12, 128, 3e-4, weight_decay=0.05)
    trainer.polish(network, lessons, schedule, checkpoints / "streamlined-student.pt", monitor)
    trainer.calibrate(network)

    manifest = export(network, features, len(trainer.plain_training), options.output)
    add_scores(manifest, options.data, options.score)


def export(network: Network, features: FisheyeFeatures, images: int, folder: Path) -> Manifest:
    weights = to_onnx(Deployed(network), (3, features.size, features.size), Deployed.outputs)
    stage = Stage.of(list(CLASSES), preprocessing_of(features), weights, ".onnx")
    stage = replace(
        stage,
        outputs={"shape": list(SHAPES)},
        second_look_below=SECOND_LOOK_BELOW,
        questions=QUESTIONS,
        flags=FLAG_THRESHOLDS,
        encoder=stage.sha256,
    )
    manifest = Manifest(
        folder,
        "galmorph",
        [stage],
        description="A pruned EfficientNet-B0 that sees each galaxy framed and stretched alike.",
        class_notes=credits.CLASS_NOTES | {"non-galaxy": _NON_GALAXY},
        training_data=f"{images:,} survey and simulated images, and photographs of the deep sky.",
        credits=[
            credits.SDSS,
            credits.GALAXY_ZOO_2,
            credits.DECALS,
            credits.STARS,
            credits.DEEP_SKY,
        ],
    )
    return save_model(manifest, {stage.weights: weights})


def add_scores(manifest: Manifest, data: Path, split: str) -> None:
    metrics = score_model(manifest, data, split)
    summary = f"{metrics['accuracy']:.1%} on Galaxy Zoo 2’s {split} split"
    save_scored(manifest, metrics, summary, {})
    print(summary)


if __name__ == "__main__":
    main()
