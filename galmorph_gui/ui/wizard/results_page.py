"""The methods side by side, and then naming and using one of them."""

import json
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from galmorph_gui.classify.storage import METRICS_FILE
from galmorph_gui.training.published import PHOTOMETRIC_FIGURES, published_for
from galmorph_gui.training.settings import METHODS, Settings
from galmorph_gui.ui import dialogs, widgets
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.wizard.page import Page, Plan

_SCORES = {"accuracy": "Accuracy", "tss": "TSS", "auc": "AUC", "f1": "F1"}
_USES = {"images": ("images", "classify"), "photometry": ("catalogue", "photometry")}


class ResultsPage(Page):
    title, heading = "Results", "Scores on held-out galaxies"

    def __init__(self, session: Session, plan: Plan) -> None:
        super().__init__(session, plan)
        self.table = QTableWidget()
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setTabKeyNavigation(False)
        self.table.setShowGrid(False)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectColumns)
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for header in (self.table.horizontalHeader(), self.table.verticalHeader()):
            header.setHighlightSections(False)
        self.table.currentCellChanged.connect(self._choose)
        report = widgets.button(
            "Open its report", lambda: dialogs.open_report(plan.models[plan.chosen])
        )
        hint = widgets.text("All of them are in the model menu. Select the one to use.", "muted")
        self.setLayout(widgets.column(self.table, widgets.row(hint, None, report)))

    def enter(self) -> None:
        models = self.plan.models
        columns = [
            _figures(json.loads((each.folder / METRICS_FILE).read_bytes())) for each in models
        ]
        titles = list(dict.fromkeys(title for column in columns for title in column))
        self.table.setRowCount(len(titles))
        self.table.setColumnCount(len(models))
        self.table.setVerticalHeaderLabels(titles)
        self.table.setHorizontalHeaderLabels([each.name for each in models])
        for column, figures in enumerate(columns):
            for row, title in enumerate(titles):
                self.table.setItem(row, column, cell := QTableWidgetItem(figures.get(title, "")))
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        header = self.table.horizontalHeader()
        header.setMinimumSectionSize(max(map(header.sectionSizeHint, range(len(models)))))
        self.plan.chosen = max(range(len(models)), key=lambda each: models[each].metrics["tss"])
        self.table.setCurrentCell(0, self.plan.chosen)

    def _choose(self, row: int, column: int) -> None:
        self.plan.chosen = max(0, column)


class UsePage(Page):
    title, heading, onward = "Use", "Name it, and put it to work", "Use this model"

    def __init__(self, session: Session, plan: Plan) -> None:
        super().__init__(session, plan)
        self.name = widgets.field("The model’s name")
        self._about = widgets.text(role="muted", wrap=True)
        self.setLayout(widgets.column(self.name, self._about, None))

    def enter(self) -> None:
        manifest = self.plan.models[self.plan.chosen]
        self.name.setText(manifest.name)
        what, command = _USES[manifest.reads]
        self._about.setText(
            f"It learnt from {manifest.training_data}\n\nIt will classify the open {what}, and "
            f"“galmorph {command} --model” takes its name. Classify ▸ Manage Models exports it."
        )

    def use(self) -> None:
        manifest, name = self.plan.models[self.plan.chosen], self.name.text().strip()
        if name in ("", manifest.name):
            self.session.shelf.reload(manifest.name)
        else:
            self.session.shelf.rename(manifest, name, choose=True)


def _figures(metrics: dict[str, Any]) -> dict[str, str]:
    def shown(values: dict[str, Any], name: str) -> str:
        spread = values[f"{name}_sd"]
        return f"{values[name]:.3f}" + ("" if spread is None else f" ± {spread:.3f}")

    figures = {title: shown(metrics, name) for name, title in _SCORES.items()}
    figures |= {
        f"Recall of {name}": shown(values, "recall")
        for name, values in metrics["per_class"].items()
    }
    if gate := metrics.get("gate"):
        figures |= {f"Gate’s {title}": shown(gate, name) for name, title in _SCORES.items()}
    if metrics["task"] == "photometry":
        others = {"20% hold-out": metrics["hold_out"], **metrics["subsets"]}
        figures |= {
            name: f"{each['accuracy']:.3f}" for name, each in others.items() if each["galaxies"]
        }
        if theirs := PHOTOMETRIC_FIGURES.get(metrics["settings"]["method"]):
            figures["Paper’s accuracy"] = f"{theirs[0]:.3f}"
    elif metrics["task"] != "images" and METHODS[metrics["settings"]["method"]].paper_name:
        settings = Settings(**metrics["settings"])
        published = published_for(metrics["task"], settings)[settings.method]
        figures["Paper’s accuracy / TSS"] = f"{published.accuracy:.2f} / {published.tss:.2f}"
    is_folded = metrics["task"] == "photometry" or metrics["settings"]["method"] == "quick"
    splits = "cross-validation" if is_folded else str(metrics["repeats"])
    return figures | {"Splits": splits, "Device": metrics["device"]}
