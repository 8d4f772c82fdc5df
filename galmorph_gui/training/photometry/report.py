"""What the report says about a run on a catalogue."""

from typing import Any

from galmorph_gui.photometry.types import TYPES
from galmorph_gui.training.evaluation import Trial, pooled
from galmorph_gui.training.photometry.sample import Sample
from galmorph_gui.training.photometry.studies import FOLDS
from galmorph_gui.training.published import PHOTOMETRIC_FIGURES
from galmorph_gui.training.report import Grid, Section, roc_plot, series_plot

_MISTAKES_SHOWN = 10
_ACCURACIES = {"accuracy": "Total", "early": "Early", "late": "Late"}


def section(sample: Sample, trials: list[Trial], metrics: dict[str, Any]) -> Section:
    method = (
        f"Means and standard deviations over {FOLDS} stratified folds of {len(sample.rows):,} "
        f"galaxies from {sample.catalogue.name}. The saved model was then fitted on all of them, "
        f"so its probabilities assume that {metrics['early_share']:.0%} of galaxies are early."
    )
    zone = metrics["ambiguous_zone"]
    ours = {
        "Cross-validation": metrics["cross_validation"],
        "20% hold-out": metrics["hold_out"],
        **{f"Fallback: {name}": each for name, each in metrics["fallbacks"].items()},
        **metrics["subsets"],
    }
    grids = [
        _accuracy_grid("Accuracy", ours),
        Grid(
            "Vavilova et al. 2021, on their own sample",
            ["", *_ACCURACIES.values()],
            [[name, *figures] for name, figures in PHOTOMETRIC_FIGURES.items()],
        ),
        _accuracy_grid(
            "The ambiguous zone, p = 0.5 ± 0.05",
            {
                "The zone itself": zone["zone"],
                "Trained without it": zone["without"],
                "Trained with it": zone["with"],
            },
            "The last two are on the hold-out. "
            "The paper added about 5,000 such galaxies to 6,163, and its SVM fell to 0.843. "
            "A sample of clear cases has too few to show that.",
        ),
        Grid("Fisher scores", ["Feature", "Score"], list(map(list, metrics["fisher"].items()))),
        _worst_mistakes(sample, pooled(trials)),
    ]
    curves = {"training": "Training part", "held_out": "Held out"}
    title = "Learning curve: mean accuracy over ten repeats"
    plots = [
        roc_plot(trials, metrics),
        series_plot(title, metrics["learning_curve"], "galaxies", "training galaxies", curves),
    ]
    if bins := metrics.get("by_redshift"):
        rows = {f"{each['range']} ({each['early_share']:.0%} early)": each for each in bins}
        even = metrics["accuracy_without_selection"]
        note = f"With one share of early types at every redshift: {even:.3f}." if even else ""
        grids.insert(3, _accuracy_grid("Accuracy by redshift", rows, note))
        plots.append(series_plot("Accuracy by redshift", bins, "redshift", "redshift", _ACCURACIES))
    return Section(
        "Early or late", " ".join([method, *sample.notes]), metrics, sample.counts, grids, plots
    )


def _accuracy_grid(title: str, rows: dict[str, dict[str, Any]], note: str = "") -> Grid:
    cells = [[name, each["galaxies"], *map(each.get, _ACCURACIES)] for name, each in rows.items()]
    return Grid(title, ["", "Galaxies", *_ACCURACIES.values()], cells, note)


def _worst_mistakes(sample: Sample, trial: Trial) -> Grid:
    right = trial.probabilities[range(len(trial.rows)), trial.truth]
    table, rows = sample.catalogue.table, []
    for at in right.argsort()[: min(_MISTAKES_SHOWN, (right < 0.5).sum())]:
        name = str(table[0][int(sample.rows[at])].as_py())[:40]
        rows.append([name, TYPES[trial.truth[at]], float(trial.probabilities[at, 0])])
    return Grid("Worst mistakes", [table.column_names[0], "Label", "p_early"], rows)
