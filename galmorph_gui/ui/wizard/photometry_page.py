"""Choose one photometric method, or several to compare."""

from PySide6.QtWidgets import QCheckBox, QSpinBox

from galmorph_gui.training.runs import Training
from galmorph_gui.training.settings import PHOTOMETRIC_METHODS
from galmorph_gui.ui import widgets
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.wizard.method_page import MethodPage
from galmorph_gui.ui.wizard.page import Page, Plan

_HINT = (
    "Each is scored by five-fold cross-validation and on a 20% hold-out. Its report adds learning "
    "curves, Fisher scores and accuracy by redshift."
)


class PhotometryPage(Page):
    title, heading = MethodPage.title, MethodPage.heading

    def __init__(self, session: Session, plan: Plan) -> None:
        super().__init__(session, plan)
        self.methods = {
            name: QCheckBox(f"{name}  ·  {about}") for name, about in PHOTOMETRIC_METHODS.items()
        }
        self.methods["best"].setChecked(True)
        self.seed = QSpinBox(minimum=0, maximum=1_000_000)
        self.seed.setFixedWidth(190)
        self.subsets = widgets.field("Optional: conditions such as expAB_r<0.3; redshift<0.05")
        form = widgets.form([("Seed", widgets.row(self.seed, None)), ("Also score", self.subsets)])
        hint = widgets.text(_HINT, "muted", wrap=True)
        self.setLayout(widgets.column(*self.methods.values(), 10, form, hint, None))
        for box in self.methods.values():
            box.toggled.connect(self.enter)
        self.seed.valueChanged.connect(self.enter)
        self.subsets.textChanged.connect(self.enter)

    def is_complete(self) -> bool:
        return any(box.isChecked() for box in self.methods.values())

    def enter(self) -> None:
        sample, seed = self.plan.sample, self.seed.value()
        chosen = [name for name, box in self.methods.items() if box.isChecked()]
        subsets = [each for each in self.subsets.text().split(";") if each.strip()]

        def runs(device: str) -> list[Training]:
            from galmorph_gui.training.photometry.pipeline import PhotometryRun

            assert sample is not None
            return [PhotometryRun(sample, name, seed=seed, subsets=subsets) for name in chosen]

        self.plan.make_runs, self.plan.has_networks = runs, False
        self.changed.emit()
