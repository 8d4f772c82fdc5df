"""A whole training run, as the wizard and `galmorph train` both make it."""

import io
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Literal

import joblib

from galmorph_gui.classify.features import preprocessing_of
from galmorph_gui.classify.library import find_model
from galmorph_gui.classify.manifest import Manifest, Stage
from galmorph_gui.progress import Monitor
from galmorph_gui.training import credits
from galmorph_gui.training.datasets import Dataset
from galmorph_gui.training.experiment import Experiment, Outcome
from galmorph_gui.training.image_report import image_report
from galmorph_gui.training.saving import model_name, save_trained, saving_to
from galmorph_gui.training.settings import METHODS, Settings
from galmorph_gui.training.svm import FittedSvm


class Run:
    """One data set gives a model. Two, a gate's and then the types', give a chained model."""

    def __init__(
        self,
        datasets: Sequence[Dataset],
        settings: Settings,
        metadata: Path | None = None,
        *,
        pickles: Literal["none", "beside", "instead"] = "none",
    ) -> None:
        """`pickles` is for an SVM's joblib files."""
        self._pickles = pickles
        self.settings, self.method, self.has_epochs = settings, settings.method, settings.is_network
        self._experiments = [Experiment(dataset, settings, metadata) for dataset in datasets]
        self.device = self._experiments[0].learner.device

    def seconds(self) -> float:
        return sum(experiment.seconds() for experiment in self._experiments)

    def train(self, folder: Path, monitor: Monitor) -> Manifest:
        """Save the model with its metrics and report."""
        with saving_to(folder):
            outcomes = [experiment.run(monitor) for experiment in self._experiments]
            monitor.report("Writing the model and its report", 0, 0)
            manifest = self._save(folder, outcomes)
        for experiment in self._experiments:
            experiment.forget_checkpoints()
        return manifest

    def _save(self, folder: Path, outcomes: list[Outcome]) -> Manifest:
        stages: list[Stage] = []
        files = {}
        for outcome in outcomes:
            weights, suffix = outcome.fitted.to_onnx(), ".onnx"
            if isinstance(outcome.fitted, FittedSvm) and self._pickles != "none":
                joblib.dump(outcome.fitted.machine, pickled := io.BytesIO())
                if self._pickles == "instead":
                    weights, suffix = pickled.getvalue(), ".joblib"
                else:
                    files[f"{outcome.dataset.task}.joblib"] = pickled.getvalue()
            stage = Stage.of(
                outcome.dataset.classes, preprocessing_of(outcome.features), weights, suffix
            )
            stages.append(replace(stage, refines="galaxy" if stages else None))
            files[stage.weights] = weights

        last = outcomes[-1]
        metrics: dict[str, Any] = last.metrics | {
            "task": last.dataset.task,
            "settings": asdict(self.settings),
        }
        if len(outcomes) > 1:
            metrics["gate"] = outcomes[0].metrics
        is_papers = METHODS[self.settings.method].paper_name
        method_credits = [credits.PAPER] if is_papers else find_model().credits
        summary = "; ".join(
            f"{each.metrics['accuracy']:.1%} on held-out images ({', '.join(each.dataset.classes)})"
            for each in outcomes
        )
        return save_trained(
            folder,
            stages,
            files,
            metrics=metrics,
            summary=summary,
            report=image_report(model_name(folder), self.settings, outcomes),
            description=f"{METHODS[self.settings.method].title}.",
            class_notes=credits.CLASS_NOTES if last.dataset.task != "images" else {},
            training_data=" ".join(
                f"{len(each.dataset.examples):,} images from {each.dataset.description}."
                for each in outcomes
            ),
            credits=[*last.dataset.credits, *method_credits],
        )
