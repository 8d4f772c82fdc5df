"""Choose the device, and see how long the training will take on it."""

from dataclasses import replace

from galmorph_gui.progress import Monitor
from galmorph_gui.training.devices import available_devices
from galmorph_gui.training.runs import Training
from galmorph_gui.ui import widgets
from galmorph_gui.ui.facts import Facts
from galmorph_gui.ui.state.activity import duration
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.wizard.page import Page, Plan

_HINT = (
    "Measured just now on this computer. Networks may stop early, and cached features save time. "
    "On a CPU, ResNet50 and VGG16 keep their ImageNet weights and learn only their last layers."
)


class DevicePage(Page):
    title, heading, onward = "Device", "Where it runs, and how long it will take", "Train"

    def __init__(self, session: Session, plan: Plan) -> None:
        super().__init__(session, plan)
        self.device = widgets.choice([], "The device that networks train on")
        self.device.setMinimumWidth(260)
        self.estimates = Facts()
        self.estimates.setMaximumWidth(420)
        self.total = widgets.text(role="title")
        self._hint = widgets.text(_HINT, "muted", wrap=True)
        self.setLayout(
            widgets.column(
                widgets.row(self.device, None), 10, self.total, self.estimates, self._hint, None
            )
        )
        self.device.activated.connect(self.enter)

    def is_complete(self) -> bool:
        return bool(self.plan.runs)

    def enter(self) -> None:
        plan, wanted = replace(self.plan), self.device.currentData()

        def measure(monitor: Monitor) -> tuple[dict[str, str], str, dict[Training, float]]:
            devices = available_devices() if plan.has_networks else {"cpu": "CPU"}
            device, seconds = wanted if wanted in devices else next(iter(devices)), {}
            for run in plan.make_runs(device):
                seconds[run] = run.seconds()
                monitor.check()
            return devices, device, seconds

        self.plan.runs = []
        self._hint.setVisible(plan.has_networks)
        self.total.clear()
        self.estimates.set_facts({})
        self.session.training.start("Measuring this computer", measure, self._show)

    def _show(self, outcome: tuple[dict[str, str], str, dict[Training, float]]) -> None:
        devices, device, seconds = outcome
        self.device.clear()
        for name, description in devices.items():
            self.device.addItem(description, name)
        self.device.setCurrentIndex(list(devices).index(device))
        self.total.setText(f"About {duration(sum(seconds.values()))}")
        self.estimates.set_facts(
            {f"{run.method}, on {run.device}": duration(s) for run, s in seconds.items()}
        )
        self.plan.runs = list(seconds)
        self.changed.emit()
