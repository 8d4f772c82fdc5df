"""Train, with live loss and accuracy curves."""

from functools import partial

import pyqtgraph as pg

from galmorph_gui.classify.library import user_models
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.storage import free_name
from galmorph_gui.progress import Epoch, Monitor
from galmorph_gui.ui import widgets
from galmorph_gui.ui.plots import pen, style_plot
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.theme import theme
from galmorph_gui.ui.wizard.page import Page, Plan


class RunPage(Page):
    title, heading = "Run", "Training"

    def __init__(self, session: Session, plan: Plan) -> None:
        super().__init__(session, plan)
        self.status, self.notes = widgets.text(role="strong"), widgets.text(role="muted", wrap=True)
        self.epochs: list[Epoch] = []
        self._loss, self._accuracy = (pg.PlotWidget(enableMenu=False) for _ in range(2))
        self._loss.addLegend(offset=(-10, 10))
        self.curves = {
            "loss": self._loss.plot(name="training"),
            "validation_loss": self._loss.plot(name="validation"),
            "validation_accuracy": self._accuracy.plot(),
        }
        self._plots = widgets.card(widgets.row(self._loss, self._accuracy, margin=10))
        layout = widgets.column(self.status, self.notes, self._plots, None)
        layout.setStretchFactor(self._plots, 100)
        self.setLayout(layout)

    def is_complete(self) -> bool:
        return bool(self.plan.models)

    def enter(self) -> None:
        runs, lane = self.plan.runs, self.session.training.lane
        self.plan.models = []
        self.notes.setText("You can go on working in the main window.")
        self._plots.setVisible(any(run.has_epochs for run in runs))
        style_plot(self._loss, "epoch", "loss")
        style_plot(self._accuracy, "epoch", "validation accuracy")
        self._draw([])

        def train(monitor: Monitor) -> None:
            monitor.on_epoch = lambda epoch: lane.post(partial(self._add_epoch, epoch))
            monitor.on_note = lambda note: lane.post(partial(self.notes.setText, note))
            for number, run in enumerate(runs, 1):
                words = f"{run.method} on {run.device} (method {number} of {len(runs)})"
                lane.post(partial(self.status.setText, words))
                folder = user_models() / free_name(f"my-{run.method}")
                lane.post(partial(self._add_model, run.train(folder, monitor)))

        self.session.training.start("Starting", train)

    def _add_model(self, manifest: Manifest) -> None:
        self.plan.models.append(manifest)
        self.session.shelf.reload()
        self.session.said.emit(f"Trained {manifest.name}: {manifest.metrics['summary']}")

    def _add_epoch(self, epoch: Epoch) -> None:
        self._draw([each for each in self.epochs if each.number < epoch.number] + [epoch])
        self.notes.setText(
            f"Epoch {epoch.number}: {epoch.images_per_second:,.0f} images per second."
        )

    def _draw(self, epochs: list[Epoch]) -> None:
        self.epochs = epochs
        for name, curve in self.curves.items():
            colour = theme.colours.accent if name.startswith("validation") else theme.colours.muted
            values = [getattr(each, name) for each in epochs]
            style = {"pen": pen(colour, width=2), "symbolBrush": colour, "symbolPen": None}
            curve.setData(
                [each.number for each in epochs], values, symbolSize=5, antialias=True, **style
            )
