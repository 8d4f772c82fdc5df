"""What the report says about a run on images."""

import base64
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import cv2

from galmorph_gui.errors import ImageError
from galmorph_gui.morphology.thumbnail import make_thumbnail
from galmorph_gui.training.datasets import Dataset, read_address
from galmorph_gui.training.evaluation import Trial
from galmorph_gui.training.experiment import Outcome
from galmorph_gui.training.published import published_for
from galmorph_gui.training.report import Grid, Section, render_report, roc_plot, series_plot
from galmorph_gui.training.settings import METHODS, Settings

_MISTAKES_SHOWN = 16
_TITLES = {"gate": "Galaxy or not", "type": "Galaxy types", "images": "Results"}


def image_report(name: str, settings: Settings, outcomes: Sequence[Outcome]) -> str:
    chosen = asdict(settings) | {
        "repeats": settings.splits,
        "device": outcomes[0].metrics["device"],
    }
    sections = [_section(outcome, settings) for outcome in outcomes]
    title = METHODS[settings.method].title
    return render_report(name, title, sections, chosen, outcomes[-1].dataset.credits)


def _section(outcome: Outcome, settings: Settings) -> Section:
    dataset, metrics = outcome.dataset, outcome.metrics
    method = (
        f"Means and standard deviations over {metrics['repeats']} stratified 75/25 "
        f"split{'s' * (metrics['repeats'] > 1)} of {len(dataset.examples):,} images from "
        f"{dataset.description}. The saved model was then fitted on all of them."
    )
    beside_paper = Grid(
        "Beside Ghaderi et al. 2025",
        ["", "Accuracy", "TSS"],
        [
            ["This run", metrics["accuracy"], metrics["tss"]],
            *(
                [f"{METHODS[name].paper_name} ({name})", *(f"{each:.2f}" for each in figures)]
                for name, figures in published_for(dataset.task, settings).items()
            ),
        ],
        "Theirs are for three Galaxy Zoo 2 types." if dataset.task == "images" else "",
    )
    plots = [roc_plot(outcome.trials, metrics)]
    for key, axis in (("magnitude", "absolute magnitude"), ("order", "maximum order")):
        if points := metrics.get(f"by_{key}"):
            series = {"accuracy": "Accuracy", "tss": "TSS"}
            plots.append(series_plot(f"Scores against {axis}", points, key, axis, series))
    return Section(
        _TITLES[dataset.task],
        " ".join([method, *dataset.notes]),
        metrics,
        metrics["images"],
        [beside_paper],
        plots,
        worst_mistakes(dataset, dataset.classes, outcome.trials),
    )


def worst_mistakes(
    dataset: Dataset, classes: list[str], trials: list[Trial]
) -> list[dict[str, Any]]:
    """The test images whose true class got the least probability."""
    wrong = {
        row: (shares[truth], shares)
        for trial in trials
        for row, truth, shares in zip(trial.rows, trial.truth, trial.probabilities, strict=True)
        if shares.argmax() != truth
    }
    mistakes = []
    for row in sorted(wrong, key=lambda row: wrong[row][0])[:_MISTAKES_SHOWN]:
        example, shares = dataset.examples[row], wrong[row][1]
        try:
            pixels = make_thumbnail(read_address(example.address), 128)
        except ImageError:  # it has gone since its features were computed
            continue
        jpeg = base64.b64encode(cv2.imencode(".jpg", pixels[..., ::-1])[1].tobytes()).decode()
        answer = classes[shares.argmax()]
        mistakes.append(
            {"example": example, "answer": answer, "confidence": shares.max(), "jpeg": jpeg}
        )
    return mistakes
