"""`report.html`: one offline file with a run's scores, plots, worst mistakes and settings."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, StrictUndefined

from galmorph_gui.arrays import Array
from galmorph_gui.class_colours import class_colour_code
from galmorph_gui.locations import RESOURCES
from galmorph_gui.tables.columns import valid_text
from galmorph_gui.training.evaluation import FALSE_POSITIVE_RATES, SCORES, Trial, mean_roc

_SERIES_COLOURS = ("#3d4556", class_colour_code("early"), class_colour_code("late"))


class Line(NamedTuple):
    name: str
    colour: str
    x: Array
    y: Array


class Grid(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[Any]]  # of text, counts, scores and None
    note: str = ""


class Section(NamedTuple):
    title: str
    method: str
    metrics: dict[str, Any]  # from `summarise`
    counts: Mapping[str, int]
    grids: list[Grid]
    plots: list[dict[str, Any]]
    mistakes: Sequence[dict[str, Any]] = ()


def render_report(
    name: str, title: str, sections: list[Section], settings: dict[str, Any], credits: list[str]
) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string((RESOURCES / "report.html.jinja").read_text("utf-8"))
    parts = {"sections": sections, "settings": settings, "credits": credits, "scores": SCORES}
    return valid_text(template.render(name=name, title=title, **parts))


def roc_plot(trials: Sequence[Trial], metrics: dict[str, Any]) -> dict[str, Any]:
    curves = [
        Line(
            f"{name} (AUC {scores['auc']:.3f})",
            class_colour_code(name),
            np.r_[0, FALSE_POSITIVE_RATES],
            np.r_[0, mean_roc(trials, index)],
        )
        for index, (name, scores) in enumerate(metrics["per_class"].items())
        if 0 < np.mean(trials[0].truth == index) < 1
    ]
    return _plot("ROC curves", "false positive rate", "true positive rate", curves)


def series_plot(
    title: str, points: list[dict[str, Any]], x: str, x_title: str, series: dict[str, str]
) -> dict[str, Any]:
    """A line for each of the points' keys that `series` names."""
    lines = []
    for (key, name), colour in zip(series.items(), _SERIES_COLOURS, strict=False):
        if known := [(point[x], point[key]) for point in points if point[key] is not None]:
            lines.append(Line(name, colour, *np.transpose(known)))
    return _plot(title, x_title, "score", lines)


def _plot(title: str, x_title: str, y_title: str, lines: list[Line]) -> dict[str, Any]:
    """Everything placed in the unit square, with y upwards."""
    xs, ys = (
        _ticks(np.concatenate(values or [np.arange(2)]))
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
    low, high = min(values.min(), values.max() - 0.05), values.max()
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10((high - low) / 6))
    step = steps[np.argmax(steps >= (high - low) / 6)]
    return np.asarray(np.round(np.arange(np.floor(low / step), np.ceil(high / step) + 1) * step, 6))
