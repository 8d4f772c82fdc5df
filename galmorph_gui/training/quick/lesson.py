"""Fit and cross-validate a head on labelled embeddings, and save it as a whole model."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from galmorph_gui.arrays import Array
from galmorph_gui.classify.manifest import Manifest, Stage
from galmorph_gui.training.datasets import Dataset
from galmorph_gui.training.evaluation import Trial, summarise
from galmorph_gui.training.image_report import worst_mistakes
from galmorph_gui.training.quick.graphs import DefaultGraph
from galmorph_gui.training.quick.head import fit_head
from galmorph_gui.training.report import Grid, Section, render_report, roc_plot
from galmorph_gui.training.saving import model_name, save_trained
from galmorph_gui.training.settings import METHODS

_FOLDS = 5


class Lesson:
    """`embeddings` has a row for each of the data set's examples."""

    def __init__(
        self, dataset: Dataset, embeddings: Array, graph: DefaultGraph, seed: int = 0
    ) -> None:
        self.dataset, self._graph, self._seed = dataset, graph, seed
        known = dataset.known_classes
        self.classes = known + [name for name in dataset.classes if name not in known]
        labels = np.array([self.classes.index(each.label) for each in dataset.examples])
        keeps = np.equal.outer(graph.manifest.classes, self.classes) * bool(known)
        defaults = graph.probabilities(embeddings)
        # Dealt out class by class, so that each fold has its share of each.
        order = np.lexsort([np.random.default_rng(seed).permutation(len(labels)), labels])
        held_out = np.empty((len(labels), len(self.classes)))
        with threadpool_limits(1):
            for fold in range(min(_FOLDS, len(labels))):
                test, rest = order[fold::_FOLDS], np.delete(order, np.s_[fold::_FOLDS])
                head = fit_head(embeddings[rest], defaults[rest], labels[rest], keeps)
                held_out[test] = head.predict_proba(embeddings[test], defaults[test])
            self.head = fit_head(embeddings, defaults, labels, keeps)
        self._trial = Trial(np.arange(len(labels)), labels, held_out)
        self.after = float((held_out.argmax(axis=1) == labels).mean())
        answers = np.array(graph.manifest.classes)[defaults.argmax(axis=1)]
        is_comparable = set(dataset.classes) & set(graph.manifest.classes)
        right = answers == [each.label for each in dataset.examples]
        self.before = float(right.mean()) if is_comparable else None

    def probabilities(self, embeddings: Array) -> Array:
        return self.head.predict_proba(embeddings, self._graph.probabilities(embeddings))

    def save(self, folder: Path) -> Manifest:
        """The folder holds the encoder too, so a later default model cannot change its answers."""
        dataset, default, name = self.dataset, self._graph.manifest, model_name(folder)
        weights = self._graph.with_head(self.head)
        own = Stage.of(self.classes, default.stages[0].preprocessing, weights, ".onnx")
        stage = replace(
            default.stages[0], classes=own.classes, weights=own.weights, sha256=own.sha256
        )
        if not dataset.known_classes:  # the network's doubt is about its own classes
            stage = replace(stage, flags={k: v for k, v in stage.flags.items() if k != "uncertain"})
        settings = {"method": "quick", "seed": self._seed, "encoder": default.identity}
        counts = {label: dataset.counts[label] for label in self.classes}
        metrics = summarise([self._trial], self.classes) | {
            "task": "images",
            "accuracy_before": self.before,
            "images": counts,
            "notes": dataset.notes,
            "device": "CPU",
            "settings": settings,
        }
        source = f"{len(dataset.examples):,} images from {dataset.description}"
        section = Section(
            "Results",
            " ".join([f"{_FOLDS}-fold cross-validation on {source}.", *dataset.notes]),
            metrics,
            counts,
            [
                Grid(
                    "Before and after",
                    ["", "Accuracy"],
                    [[default.name, self.before], [name, self.after]],
                )
            ],
            [roc_plot([self._trial], metrics)],
            worst_mistakes(dataset, self.classes, [self._trial]),
        )
        title, kept = METHODS["quick"].title, dataset.known_classes
        credits = list(dict.fromkeys([*dataset.credits, *default.credits]))
        return save_trained(
            folder,
            [stage],
            {stage.weights: weights},
            metrics=metrics,
            summary=f"{self.after:.1%} in cross-validation",
            report=render_report(name, title, [section], settings, credits),
            description=f"{title}.",
            class_notes={
                label: note for label, note in default.class_notes.items() if label in kept
            },
            training_data=f"{source}.",
            credits=credits,
        )
