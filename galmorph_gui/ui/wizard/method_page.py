"""Choose one method, or several to compare, and their settings."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSpinBox

from galmorph_gui.training.devices import HOW_TO_ENABLE_NETWORKS, networks_are_enabled
from galmorph_gui.training.runs import Training, image_run
from galmorph_gui.training.settings import METHODS, Settings
from galmorph_gui.ui import widgets
from galmorph_gui.ui.path_field import PathField
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.wizard.page import Page, Plan


class MethodPage(Page):
    title, heading = "Method", "Choose a method, or several to compare"

    def __init__(self, session: Session, plan: Plan) -> None:
        super().__init__(session, plan)
        self.methods = {
            name: QCheckBox(f"{name}  ·  {method.title}") for name, method in METHODS.items()
        }
        self.methods[Settings.method].setChecked(True)
        self.hint = widgets.text(
            "" if networks_are_enabled() else HOW_TO_ENABLE_NETWORKS, "warning", wrap=True
        )
        self.hint.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for name, box in self.methods.items():
            box.setEnabled(networks_are_enabled() or not Settings(name).is_network)
            box.toggled.connect(self.enter)
        self.repeats = QSpinBox(minimum=0, maximum=1000)
        self.repeats.setSpecialValueText("usual for the method")
        self.epochs = QSpinBox(minimum=1, maximum=10_000, value=Settings.epochs)
        self.size_box = QSpinBox(
            minimum=32, maximum=512, value=Settings.image_size, suffix=" pixels"
        )
        self.order = QSpinBox(minimum=1, maximum=100, value=Settings.order)
        self.seed = QSpinBox(minimum=0, maximum=1_000_000)
        self.oversample = QCheckBox("Oversample the smallest class with its R, G and B moments")
        self.sweep = QCheckBox("Also score every order from 5 to 46")
        self.metadata = PathField("Optional: a table of identifiers and absolute magnitudes")
        numbers = {
            "75/25 splits": self.repeats,
            "Seed": self.seed,
            "Most epochs": self.epochs,
            "Image size": self.size_box,
            "Zernike order": self.order,
        }
        for field in numbers.values():
            field.setFixedWidth(190)
            field.valueChanged.connect(self.enter)

        for switch in (self.oversample, self.sweep):
            switch.toggled.connect(self.enter)

        rows = [(title, widgets.row(field, None)) for title, field in numbers.items()]
        form = widgets.form(
            [*rows, ("", self.oversample), ("", self.sweep), ("Magnitudes", self.metadata)]
        )
        self.metadata.changed.connect(self.enter)
        self.setLayout(widgets.column(*self.methods.values(), self.hint, form, None))

    def is_complete(self) -> bool:
        return any(box.isChecked() for box in self.methods.values())

    def enter(self) -> None:
        chosen = [Settings(name) for name, box in self.methods.items() if box.isChecked()]
        for field in (self.order, self.oversample, self.sweep):
            field.setEnabled(any(each.uses_moments for each in chosen))
        self.epochs.setEnabled(any(each.is_network for each in chosen))
        self.size_box.setEnabled(
            any(each.method in ("cnn", "resnet50", "vgg16") for each in chosen)
        )
        datasets, metadata = self.plan.datasets, self.metadata.path
        settings = [
            Settings(
                each.method,
                self.repeats.value() or None,
                self.seed.value(),
                self.order.value(),
                oversample=each.uses_moments and self.oversample.isChecked(),
                sweep=each.uses_moments and self.sweep.isChecked(),
                epochs=self.epochs.value(),
                image_size=self.size_box.value(),
            )
            for each in chosen
        ]

        def runs(device: str) -> list[Training]:
            assert datasets is not None
            return [
                image_run(datasets(each), replace(each, device=device), metadata)
                for each in settings
            ]

        self.plan.make_runs = runs
        self.plan.has_networks = any(each.is_network for each in chosen)
        self.changed.emit()
