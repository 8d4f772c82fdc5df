"""Rebuild the default model from the labelled data sets."""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from galmorph_gui.classify.features import FisheyeFeatures, preprocessing_of
from galmorph_gui.classify.manifest import Manifest, Stage
from galmorph_gui.classify.storage import save_model
from galmorph_gui.locations import cache_folder
from galmorph_gui.progress import Monitor
from galmorph_gui.training import credits
from galmorph_gui.training.default_model.examples import CLASSES, SHAPES, load_examples
from galmorph_gui.training.default_model.network import Deployed
from galmorph_gui.training.default_model.scores import score_model
from galmorph_gui.training.default_model.trainer import Trainer
from galmorph_gui.training.devices import choose_device
from galmorph_gui.training.loop import Schedule
from galmorph_gui.training.onnx_export import to_onnx

STUDENT, TEACHER = "efficientnet_b0.ra_in1k", "convnext_tiny.fb_in22k_ft_in1k"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds gz2/, decals/ and stars/")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--epochs", type=int, default=130)
    parser.add_argument("--teacher-epochs", type=int, default=32, help="0 for no teacher")
    parser.add_argument("--batch-size", type=int, default=256)
    parser.add_argument("--harshness", type=float, default=0.7, help="of the random disturbances")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--checkpoints", type=Path, default=cache_folder() / "default-model")
    parser.add_argument("--score", choices=["val", "test"], default="test", help="the split")
    options = parser.parse_args()
    options.checkpoints.mkdir(parents=True, exist_ok=True)

    features, monitor = FisheyeFeatures(), Monitor(on_epoch=print)
    examples = load_examples(options.data, features, monitor)
    trainer = Trainer(examples, features, choose_device(options.device), options.harshness)
    teacher, checkpoint = None, options.checkpoints / "student.pt"
    if options.teacher_epochs:
        schedule = Schedule(options.teacher_epochs, 128, 3e-4, weight_decay=0.05)
        teacher = trainer.tune(TEACHER, schedule, options.checkpoints / "teacher.pt", monitor)
    schedule = Schedule(options.epochs, options.batch_size, 1.5e-3, weight_decay=0.05)
    student = trainer.tune(STUDENT, schedule, checkpoint, monitor, teacher)

    trainer.calibrate(student)
    weights = to_onnx(Deployed(student), (3, features.size, features.size), Deployed.outputs)
    stage = Stage.of(list(CLASSES), preprocessing_of(features), weights, ".onnx")
    manifest = Manifest(
        options.output,
        "galmorph",
        [replace(stage, outputs={"shape": list(SHAPES)}, second_look_below=0.8)],
        description="An EfficientNet-B0 that sees each galaxy framed and stretched alike.",
        class_notes=credits.CLASS_NOTES,
        training_data=f"{len(trainer.training):,} images from SDSS, DECaLS and simulations.",
        credits=[credits.SDSS, credits.GALAXY_ZOO_2, credits.DECALS, credits.STARS],
    )
    save_model(manifest, {stage.weights: weights})

    add_scores(manifest, options.data, options.score)


def add_scores(manifest: Manifest, data: Path, split: str) -> None:
    metrics = score_model(manifest, data, split)
    summary = f"{metrics['accuracy']:.1%} on Galaxy Zoo 2’s {split} split"
    headline = {"summary": summary, "accuracy": metrics["accuracy"], "tss": metrics["tss"]}
    text = json.dumps(metrics, indent=2) + "\n"
    save_model(replace(manifest, metrics=headline), {"metrics.json": text.encode()})
    print(summary)


if __name__ == "__main__":
    main()
