"""The main window: which view it shows, and how it starts and closes."""

from collections.abc import Callable
from functools import cached_property, partial
from importlib import import_module
from inspect import getmembers
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from galmorph_gui.tables.columns import valid_text
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import MENUS, Actions
from galmorph_gui.ui.arrivals import Arrivals
from galmorph_gui.ui.commands.catalogue import CatalogueCommands
from galmorph_gui.ui.commands.classifying import connect_classifying
from galmorph_gui.ui.commands.fields import FieldCommands
from galmorph_gui.ui.commands.files import FileCommands
from galmorph_gui.ui.commands.help import HelpCommands
from galmorph_gui.ui.commands.labels import LabelCommands
from galmorph_gui.ui.commands.learning import LearnCommands
from galmorph_gui.ui.commands.quitting import Quitting
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.status import Banner, StatusBar
from galmorph_gui.ui.theme import DARK, icon, theme
from galmorph_gui.ui.top_bar import ModelBox, top_bar
from galmorph_gui.ui.welcome import Welcome

if TYPE_CHECKING:
    from galmorph_gui.ui.catalogue.view import CatalogueView
    from galmorph_gui.ui.gallery.view import GalleryView
    from galmorph_gui.ui.inspect.view import InspectView
    from galmorph_gui.ui.lab.view import LabView
    from galmorph_gui.ui.wizard.wizard import Wizard

_KEPT_SWITCHES = (
    "blind",
    "overlay",
    "evidence",
    "zoom_to_galaxy",
    "table",
    "histogram",
    "guides",
    "measurements",
)
_NEED_IMAGES = (
    "export_shapes",
    "copy_images",
    "classify",
    "ask_others",
    "search",
    "review_queue",
    "find_similar",
    "unusual_first",
)


class MainWindow(QMainWindow):
    """It shows at once, with only the welcome page; `start` builds and loads the rest."""

    def __init__(self) -> None:
        super().__init__()
        self.session = session = Session(self)
        self.commands = actions = Actions(self)
        session.settings.keep("light", actions["light"])
        theme.apply(dark=not actions["light"].isChecked())
        self.files = FileCommands(session, actions, self)
        self.catalogues = CatalogueCommands(session, actions, self)
        LabelCommands(session, actions, self)
        LearnCommands(session, actions, self)
        FieldCommands(session, actions, self)
        HelpCommands(session, actions, self)
        connect_classifying(session, actions, self)
        self.banner, self.status, self.welcome = Banner(), StatusBar(session), Welcome(actions)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.model_box = ModelBox(session.shelf, actions)
        self.setCentralWidget(centre := QWidget())
        body = widgets.column(top_bar(actions, self.model_box), self.banner, self.pages, spacing=6)
        body.setContentsMargins(8, 2, 8, 0)
        body.setStretch(2, 1)
        centre.setLayout(body)
        self.setStatusBar(self.status)
        self.setWindowTitle("GalMorph")
        self.setWindowIcon(icon("galaxy", DARK.accent))
        self._arrivals = Arrivals(session, actions, self.catalogues, self)
        Quitting(session, actions, self)
        self.resize(1366, 740)
        self.restoreGeometry(session.settings.state("geometry"))
        self._connect()
        self.welcome.setFocus()

    def start(self, paths: list[str], project: Path | None = None) -> None:
        """A step at a time, so that the window answers between them."""

        def finish() -> None:
            for name in _KEPT_SWITCHES:
                self.session.settings.keep(name, self.commands[name])
            self.session.settings.keep("lab_page", self.commands.lab_pages)
            self.session.settings.keep("view", self.commands.views)
            if paths:  # they are to be seen, whichever view was left open
                self.commands["inspect"].setChecked(True)
            self._arrivals.start(paths, project)
            self._show_page()

        def take(step: Callable[[], object], *rest: Callable[[], object]) -> None:
            step()
            if rest:
                QTimer.singleShot(5, self, lambda: take(*rest))

        # All on this thread. PySide makes its classes as they are first asked for, pyqtgraph asks
        # for every one, and that can crash on another thread. OpenCV changes sys.path while it
        # loads, which breaks a worker that starts meanwhile.
        take(
            *(partial(getmembers, module) for module in (QtCore, QtGui, QtWidgets)),
            *(partial(import_module, name) for name in ("cv2", "pyqtgraph")),
            lambda: self.inspect,
            lambda: self.gallery,
            finish,
        )

    @cached_property
    def inspect(self) -> InspectView:
        from galmorph_gui.ui.inspect.view import InspectView

        self.pages.addWidget(view := InspectView(self.session, self.commands))
        view.viewer.pointed.connect(self.status.say)
        return view

    @cached_property
    def gallery(self) -> GalleryView:
        from galmorph_gui.ui.gallery.view import GalleryView

        self.pages.addWidget(view := GalleryView(self.session, self.commands))
        view.activated.connect(self.commands["inspect"].trigger)
        return view

    @cached_property
    def catalogue(self) -> CatalogueView:
        from galmorph_gui.ui.catalogue.view import CatalogueView

        view = CatalogueView(self.session, self.commands)
        view.image_wanted.connect(self.session.collection.reveal)
        view.image_wanted.connect(self.commands["inspect"].trigger)
        self.pages.addWidget(view)
        return view

    @cached_property
    def lab(self) -> LabView:
        from galmorph_gui.ui.lab.view import LabView

        self.pages.addWidget(view := LabView(self.session, self.commands))
        return view

    @cached_property
    def wizard(self) -> Wizard:
        from galmorph_gui.ui.wizard.wizard import Wizard

        return Wizard(self.session, self)

    def _connect(self) -> None:
        session = self.session
        for name, handler in {
            "export": self._export,
            "search": self._search,
            "refresh": session.collection.refresh,
            "train": lambda: self.wizard.present(for_photometry=self._shows_catalogue),
        }.items():
            self.commands.on(name, handler)
        self.commands.views.triggered.connect(self._show_page)
        for command in filter(None, MENUS["La&b"]):
            self.commands.on(command.name, partial(self._run_in_lab, command.name))
        self.commands["light"].toggled.connect(lambda is_light: theme.apply(dark=not is_light))
        session.failed.connect(self.banner.report)
        session.collection.opening.connect(self.banner.hide)
        session.collection.shown_changed.connect(self._show_page)
        session.store.opened.connect(self._show_project)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._keep_focus)

    @property
    def _shows_catalogue(self) -> bool:
        return self.commands["catalogue"].isChecked()

    @property
    def _page(self) -> QWidget:
        if self._shows_catalogue:
            return self.catalogue
        if self.commands["lab"].isChecked():
            return self.lab
        if not self.session.collection.items:
            return self.welcome
        return self.gallery if self.commands["gallery"].isChecked() else self.inspect

    def _show_page(self) -> None:
        page, has_images = self._page, bool(self.session.collection.items)
        if page is not self.pages.currentWidget():
            self.pages.setCurrentWidget(page)
            page.setFocus()
        self.commands.on_rows.setEnabled(self._shows_catalogue)
        self.commands.on_images.setEnabled(page in (self.inspect, self.gallery))
        self.commands["export"].setEnabled(has_images or self._shows_catalogue)
        self.status.place.setVisible(not self._shows_catalogue)
        for name in _NEED_IMAGES:
            self.commands[name].setEnabled(has_images)

    def _export(self) -> None:
        if self._shows_catalogue:
            self.catalogues.export(self.catalogue.table.rows)
        else:
            self.files.export()

    def _run_in_lab(self, command: str) -> None:
        self.lab.run(command)

    def _keep_focus(self, before: QWidget | None, now: QWidget | None) -> None:
        """When a text field lets go of the keys, the view takes them."""
        if now is None and self.isActiveWindow():
            self._page.setFocus()

    def _search(self) -> None:
        self.commands["gallery"].trigger()
        self.gallery.filters.search.setFocus()

    def _show_project(self) -> None:
        store = self.session.store
        self.setWindowTitle(valid_text(f"{store.path and store.path.stem} · {store.me} · GalMorph"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.banner.hide()
            self._page.setFocus()
