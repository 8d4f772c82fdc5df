"""The side panel: which galaxy is on the bench, and the simulator's sliders."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QStackedWidget, QWidget

from galmorph_gui.morphology.scene import PRESETS
from galmorph_gui.tables.columns import valid_text
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.lab.bench import Bench
from galmorph_gui.ui.lab.knobs import KNOBS, Knob
from galmorph_gui.ui.lab.page import segments, unbroken
from galmorph_gui.ui.picture import Picture


class Sliders(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.presets = widgets.choice(PRESETS, "A galaxy to start from")
        self.presets.setPlaceholderText("Your own galaxy")
        self.presets.setMaxVisibleItems(len(PRESETS))
        self.presets.textActivated.connect(lambda name: bench.simulate(PRESETS[name]))
        self.sliders = {k.field: widgets.slider(k.title, *k.positions, 0) for k in KNOBS}
        self._values = {knob.field: widgets.text() for knob in KNOBS}
        grid = QGridLayout()
        grid.setHorizontalSpacing(8)
        grid.setVerticalSpacing(15)
        for line, knob in enumerate(KNOBS):
            slider, value = self.sliders[knob.field], self._values[knob.field]
            slider.setToolTip(widgets.tooltip(knob.lesson))
            slider.valueChanged.connect(partial(self._turn, knob))
            value.setFixedWidth(value.fontMetrics().horizontalAdvance("10.0 px"))
            value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            for place, part in enumerate((widgets.text(knob.title, "muted"), slider, value)):
                grid.addWidget(part, line, place)
        self.as_cutout = QCheckBox("Crop and stretch like a real image")
        self.as_cutout.setToolTip("Otherwise the moments are of the whole frame, in linear light")
        self.as_cutout.toggled.connect(bench.use_cutout)
        self.topic = widgets.text("Move a slider", "heading")
        self.lesson = widgets.text(
            "The pictures and plots follow, and a note here explains what you see.",
            "muted",
            wrap=True,
        )
        parts = self.presets, 4, grid, 4, self.as_cutout, 8, self.topic, self.lesson, None
        self.setLayout(widgets.column(*parts, spacing=6))
        bench.set_up.connect(self._show)

    def _turn(self, knob: Knob, position: int) -> None:
        self.topic.setText(knob.title)
        self.lesson.setText(unbroken(knob.lesson))
        self._bench.simulate(knob.turned(self._bench.scene, position))

    def _show(self) -> None:
        scene = self._bench.scene
        self.presets.setCurrentIndex(self.presets.findText(self._bench.preset or ""))
        for knob in KNOBS:
            value = getattr(scene, knob.field)
            self._values[knob.field].setText(knob.form.format(value))
            with QSignalBlocker(self.sliders[knob.field]):
                self.sliders[knob.field].setValue(round(value / knob.step))


class OpenImage(QWidget):
    def __init__(self, bench: Bench, actions: Actions) -> None:
        super().__init__()
        self._bench = bench
        self.picture = Picture("", "The current image’s cutout")
        self.picture.setFixedHeight(19 * self.fontMetrics().height())
        self.note = widgets.text(role="muted", wrap=True)
        self._steps = [
            widgets.button(title, actions[name].trigger)
            for title, name in (("Previous", "lab_previous"), ("Next", "lab_next"))
        ]
        self._samples = widgets.button("Open the samples", actions["samples"].trigger, "primary")
        parts = self.picture, widgets.row(*self._steps), self.note, self._samples, None
        self.setLayout(widgets.column(*parts))
        bench.changed.connect(self._show)

    def _show(self) -> None:
        if self._bench.is_simulating:
            return
        specimen, current = self._bench.specimen, self._bench.session.collection.current
        self.picture.title = valid_text(current.name) if current else ""
        self.picture.show_light(specimen.grey) if specimen else self.picture.clear()
        for part in (self.picture, *self._steps):
            part.setVisible(current is not None)
        self._samples.setVisible(current is None)
        if specimen:
            note = "The image that Inspect shows, cropped and stretched as the models see it."
        elif current:
            note = "This file shows no galaxy to measure. Step to another."
        else:
            note = "No image is open. Drop files or a folder on the window, or try the samples."
        self.note.setText(note)


class Controls(widgets.Card):
    def __init__(self, bench: Bench, actions: Actions) -> None:
        super().__init__()
        self._bench = bench
        self.simulator, self.open_image = Sliders(bench), OpenImage(bench, actions)
        self.kinds = segments(
            self, ("Simulated", "Open image"), lambda n: bench.use_open_image(n == 1)
        )
        self._panels = QStackedWidget()
        self._panels.addWidget(self.simulator)
        self._panels.addWidget(self.open_image)
        kinds = widgets.row(*self.kinds, spacing=4)
        self.setLayout(widgets.column(kinds, self._panels, margin=12))
        bench.set_up.connect(self._show)

    def _show(self) -> None:
        kind = int(not self._bench.is_simulating)
        self.kinds[kind].setChecked(True)
        self._panels.setCurrentIndex(kind)
