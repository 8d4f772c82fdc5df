"""The wizard's frame: its steps, its buttons, and moving between pages."""

from typing import cast

from PySide6.QtWidgets import QDialog, QStackedWidget, QWidget

from galmorph_gui.ui import widgets
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.status import ActivityBar
from galmorph_gui.ui.wizard.data_page import CATALOGUE, OPEN_CATALOGUE, DataPage
from galmorph_gui.ui.wizard.device_page import DevicePage
from galmorph_gui.ui.wizard.method_page import MethodPage
from galmorph_gui.ui.wizard.page import Page, Plan
from galmorph_gui.ui.wizard.photometry_page import PhotometryPage
from galmorph_gui.ui.wizard.results_page import ResultsPage, UsePage
from galmorph_gui.ui.wizard.run_page import RunPage

_STOPPED = "Stopped. Go back and press Train, and a network goes on from its last epoch."


class Wizard(QDialog):
    """Closing it only hides it: the work goes on, and the main window shows its progress."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Train a model")
        self._session = session
        self.plan = plan = Plan()
        self.data, self.method = DataPage(session, plan), MethodPage(session, plan)
        self.device, self.run = DevicePage(session, plan), RunPage(session, plan)
        self.results, self.use = ResultsPage(session, plan), UsePage(session, plan)
        self.photometry = PhotometryPage(session, plan)
        self._stack = QStackedWidget()
        self._steps = [
            widgets.text(f"{n}   {page.title}", "step") for n, page in enumerate(self._pages, 1)
        ]
        for page in (*self._pages, self.photometry):
            self._stack.addWidget(page)
            page.changed.connect(self._update)
        self._heading, self.problem = (
            widgets.text(role="title"),
            widgets.text(role="warning", wrap=True),
        )
        self.back = widgets.button("Back", self._go_back)
        self.next = widgets.button("Next", self._go_on, "primary")
        self.activity = ActivityBar(session.training)
        steps = widgets.card(widgets.column(*self._steps, None, margin=8, spacing=2))
        steps.setFixedWidth(130)
        buttons = widgets.row(self.activity, None, self.back, self.next)
        body = widgets.column(self._heading, self._stack, self.problem, buttons, spacing=10)
        body.setStretchFactor(self._stack, 1)
        self.setLayout(widgets.row(steps, body, margin=14, spacing=18))
        self.resize(940, 620)
        session.training.changed.connect(self._follow_work)
        session.training.lane.failed.connect(self._report)

    @property
    def page(self) -> Page:
        return cast(Page, self._stack.currentWidget())

    @property
    def _pages(self) -> list[Page]:
        method = self.photometry if self.plan.sample else self.method
        return [self.data, method, self.device, self.run, self.results, self.use]

    def present(self, *, for_photometry: bool = False) -> None:
        if self.page is self.data and not self._session.training.is_running:
            if for_photometry and self.data.source.currentText() not in (CATALOGUE, OPEN_CATALOGUE):
                self.data.source.setCurrentText(
                    OPEN_CATALOGUE if self._session.catalogue.review else CATALOGUE
                )
            self.data.enter()  # the project may have gained labels
        self.show()
        self.raise_()

    def _go_on(self) -> None:
        if self.page is self.use:
            self.use.use()
            self.hide()
            self._turn_to(self.data)
        else:
            self._turn_to(self._pages[self._pages.index(self.page) + 1])
            self.page.enter()

    def _go_back(self) -> None:
        earlier = self._pages[self._pages.index(self.page) - 1]
        self._session.training.cancel()
        self._turn_to(self.device if earlier is self.run else earlier)

    def _turn_to(self, page: Page) -> None:
        self.problem.clear()
        self._stack.setCurrentWidget(page)
        self._update()

    def _follow_work(self) -> None:
        is_running = self._session.training.is_running
        if is_running:
            self.problem.clear()
        elif self.page is self.run and len(self.plan.models) == len(self.plan.runs):
            self._go_on()
        elif self.page is self.run and not self.problem.text():
            self.problem.setText(_STOPPED)
        self._update()

    def _report(self, message: str) -> None:
        self.problem.setText(message)
        if not self.isVisible():
            self._session.failed.emit(message)

    def _update(self) -> None:
        page, is_running = self.page, self._session.training.is_running
        self._heading.setText(page.heading)
        for each, step in zip(self._pages, self._steps, strict=True):
            step.setEnabled(each is page)
        self.back.setEnabled(page is not self.data and not (page is self.run and is_running))
        self.next.setText(page.onward)
        self.next.setEnabled(page.is_complete() and not is_running)
