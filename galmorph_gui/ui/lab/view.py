"""How the Lab view's parts are laid out and joined."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from galmorph_gui.morphology.scene import PRESETS, Scene
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import LAB_PAGES, Actions
from galmorph_gui.ui.lab.basis_page import BasisPage
from galmorph_gui.ui.lab.bench import Bench
from galmorph_gui.ui.lab.classes_page import ClassesPage
from galmorph_gui.ui.lab.compare_page import ComparePage
from galmorph_gui.ui.lab.controls import Controls
from galmorph_gui.ui.lab.figures_page import FiguresPage
from galmorph_gui.ui.lab.page import Page, shared, unbroken
from galmorph_gui.ui.lab.simulator_page import SimulatorPage
from galmorph_gui.ui.state.session import Session


class LabView(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self.bench = bench = Bench(session, self)
        self.controls = Controls(bench, actions)
        self.simulator, self.basis = SimulatorPage(bench), BasisPage(bench)
        self.compare, self.figures = ComparePage(bench), FiguresPage(session.lane)
        self.classes = ClassesPage(bench, actions)
        pages = self.simulator, self.basis, self.compare, self.figures, self.classes
        self._pages: dict[str, Page] = dict(zip(LAB_PAGES, pages, strict=True))
        self._stack, group = QStackedWidget(), actions.lab_pages
        for page in self._pages.values():
            self._stack.addWidget(page)
        tabs = [widgets.tool(actions[name], with_text=True) for name in self._pages]
        self.lesson = widgets.text(role="muted", wrap=True)
        self.lesson.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 2)
        top = widgets.row(*tabs, 16, self.lesson, margin=4, spacing=4)
        top.setStretchFactor(self.lesson, 1)
        self._side = widgets.sidebar(self.controls)
        body = widgets.row(self._side, self._stack)
        self.setLayout(shared(widgets.column(widgets.card(top), body), 0, 1))

        self.figures.scene_chosen.connect(self._play_with)
        actions.on("lower_order", partial(self._change_order, -1))
        actions.on("higher_order", partial(self._change_order, 1))
        self._turn_to(group.checkedAction().objectName())

    def run(self, command: str) -> None:
        """Carry out a command of the Lab menu."""
        self._actions["lab"].trigger()
        bench = self.bench
        pages = {"lab_pin": "lab_compare", "lab_measure": "lab_classes", "lab_all_on": "lab_basis"}
        handlers: dict[str, Callable[[], object]] = {
            "lab_subject": lambda: bench.use_open_image(bench.is_simulating),
            "lab_next": partial(self._step, 1),
            "lab_previous": partial(self._step, -1),
            "lab_pin": bench.pin,
            "lab_measure": self.classes.measure,
            "lab_all_on": self.basis.keep,
        }
        if (page := pages.get(command, command)) in self._pages:
            self._turn_to(page)
        if command in handlers:
            handlers[command]()

    def showEvent(self, event: QShowEvent) -> None:
        self.bench.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.bench.watch(False)

    def _turn_to(self, name: str) -> None:
        page = self._pages[name]
        self._actions[name].setChecked(True)
        self._side.setVisible(page is not self.figures)
        self._stack.setCurrentWidget(page)
        self.lesson.setText(unbroken(page.lesson))
        if self.isVisible() and not self._side.isAncestorOf(self.window().focusWidget()):
            page.setFocus()

    def _play_with(self, scene: Scene) -> None:
        self.controls.simulator.as_cutout.setChecked(False)
        self.bench.simulate(scene)
        self._turn_to("lab_simulator")

    def _step(self, by: int) -> None:
        collection, scenes = self._session.collection, list(PRESETS.values())
        if self.figures.isVisible():
            self.figures.step(by)
        elif self.bench.is_simulating:
            position = self.controls.simulator.presets.currentIndex()
            self.bench.simulate(scenes[(position + by) % len(scenes)])
        else:
            collection.go_to(collection.position + by)

    def _change_order(self, by: int) -> None:
        rebuilding = self.simulator.reconstruction.slider, self.basis.reconstruction.slider
        for slider in (*rebuilding, self.classes.order):
            if slider.isVisible():
                slider.setValue(slider.value() + by)
