"""`report.html`: one offline file with a run's scores, plots, worst mistakes and settings."""

import base64
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import cv2
import numpy as np
from jinja2 import Environment, StrictUndefined

from galmorph_gui.arrays import Array
from galmorph_gui.class_colours import class_colour_code
from galmorph_gui.errors import ImageError
from galmorph_gui.locations import RESOURCES
from galmorph_gui.morphology.thumbnail import make_thumbnail
from galmorph_gui.tables.columns import valid_text
from galmorph_gui.training.datasets import read_address
from galmorph_gui.training.evaluation import FALSE_POSITIVE_RATES, SCORES, mean_roc
from galmorph_gui.training.experiment import Outcome
from galmorph_gui.training.published import published_for
from galmorph_gui.training.settings import METHODS, Settings

_MISTAKES_SHOWN = 16


class Line(NamedTuple):
    name: str
    colour: str
    x: Array
    y: Array


def render_report(name: str, settings: Settings, outcomes: Sequence[Outcome]) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string((RESOURCES / "report.html.jinja").read_text("utf-8"))
    sections = [
        {
            "dataset": outcome.dataset,
            "metrics": outcome.metrics,
            "published": published_for(outcome.dataset.task, settings),
            "plots": _plots(outcome),
            "mistakes": _worst_mistakes(outcome),
        }
        for outcome in outcomes
    ]
    chosen = asdict(settings) | {
        "repeats": settings.splits,
        "device": outcomes[0].metrics["device"],
    }
    return valid_text(
        template.render(
            name=name, settings=chosen, sections=sections, methods=METHODS, scores=SCORES
        )
    )


def _plots(outcome: Outcome) -> list[dict[str, Any]]:
    metrics = outcome.metrics
    curves = [
        Line(
            f"{name} (AUC {scores['auc']:.3f})",
            class_colour_code(name),
            FALSE_POSITIVE_RATES,
            mean_roc(outcome.trials, index),
        )
        for index, (name, scores) in enumerate(metrics["per_class"].items())
    ]
    plots = [_plot("ROC curves", "false positive rate", "true positive rate", curves)]
    for key, title in (("magnitude", "absolute magnitude"), ("order", "maximum order")):
        if points := metrics.get(f"by_{key}"):
            x = np.array([point[key] for point in points])
            lines = [
                Line(name, colour, x, np.array([point[name.lower()] for point in points]))
                for name, colour in (("Accuracy", "#d55e00"), ("TSS", "#0072b2"))
            ]
            plots.append(_plot(f"Scores against {title}", title, "score", lines))
    return plots


def _plot(title: str, x_title: str, y_title: str, lines: list[Line]) -> dict[str, Any]:
    """Everything placed in the unit square, with y upwards."""
    xs, ys = (
        _ticks(np.concatenate(values))
        for values in ([each.x for each in lines], [each.y for each in lines])
    )

    def unit(values: Array, ticks: Array) -> list[float]:
        return list(np.interp(values, ticks[[0, -1]], [0, 1]))

    return {
        "title": title,
        "x_title": x_title,
        "y_title": y_title,
        "x_ticks": list(zip(unit(xs, xs), xs, strict=True)),
        "y_ticks": list(zip(unit(ys, ys), ys, strict=True)),
        "lines": [
            (each, list(zip(unit(each.x, xs), unit(each.y, ys), strict=True))) for each in lines
        ],
    }


def _ticks(values: Array) -> Array:
    """About six round numbers that span the values."""
    low, high = values.min(), max(values.max(), values.min() + 0.05)
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10((high - low) / 6))
    step = steps[np.argmax(steps >= (high - low) / 6)]
    return np.asarray(np.round(np.arange(np.floor(low / step), np.ceil(high / step) + 1) * step, 6))


def _worst_mistakes(outcome: Outcome) -> list[dict[str, Any]]:
    """The test images whose true class got the least probability."""
    wrong = {
        row: (shares[truth], shares)
        for trial in outcome.trials
        for row, truth, shares in zip(trial.rows, trial.truth, trial.probabilities, strict=True)
        if shares.argmax() != truth
    }
    mistakes = []
    for row in sorted(wrong, key=lambda row: wrong[row][0])[:_MISTAKES_SHOWN]:
        example, shares = outcome.dataset.examples[row], wrong[row][1]
        try:
            pixels = make_thumbnail(read_address(example.address), 128)
        except ImageError:  # it has gone since its features were computed
            continue
        jpeg = base64.b64encode(cv2.imencode(".jpg", pixels[..., ::-1])[1].tobytes()).decode()
        answer = outcome.dataset.classes[shares.argmax()]
        mistakes.append(
            {"example": example, "answer": answer, "confidence": shares.max(), "jpeg": jpeg}
        )
    return mistakes
