"""The main window: the views, the bars around them, and dropping files."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QActionGroup, QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from galmorph_gui.tables.columns import valid_text
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import MENUS, Actions
from galmorph_gui.ui.arrivals import Arrivals
from galmorph_gui.ui.catalogue_commands import CatalogueCommands
from galmorph_gui.ui.field_commands import FieldCommands
from galmorph_gui.ui.file_commands import FileCommands
from galmorph_gui.ui.help import HelpCommands
from galmorph_gui.ui.label_commands import LabelCommands
from galmorph_gui.ui.label_pane import LabelPane
from galmorph_gui.ui.learn_commands import LearnCommands
from galmorph_gui.ui.model_box import ModelBox
from galmorph_gui.ui.models_dialog import ModelsDialog
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.status import Banner, StatusBar
from galmorph_gui.ui.theme import DARK, icon, theme
from galmorph_gui.ui.welcome import Welcome

if TYPE_CHECKING:
    from galmorph_gui.ui.catalogue.view import CatalogueView
    from galmorph_gui.ui.gallery.view import GalleryView
    from galmorph_gui.ui.inspect.view import InspectView
    from galmorph_gui.ui.lab.view import LabView
    from galmorph_gui.ui.wizard.wizard import Wizard

_REMEMBERED_SWITCHES = (
    "light",
    "blind",
    "overlay",
    "zoom_to_galaxy",
    "table",
    "histogram",
    "guides",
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
        theme.apply(dark=not session.settings.value("light", False, bool))
        self.commands = actions = Actions(self)
        self.files = FileCommands(session, actions, self)
        self.catalogues = CatalogueCommands(session, actions, self)
        LabelCommands(session, actions, self)
        LearnCommands(session, actions, self)
        FieldCommands(session, actions, self)
        HelpCommands(session, actions, self)
        self.banner, self.status, self.welcome = Banner(), StatusBar(session), Welcome(actions)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.model_box = ModelBox(session.shelf, actions)
        self.setCentralWidget(centre := QWidget())
        body = widgets.column(self._top_bar(), self.banner, self.pages, spacing=6)
        body.setContentsMargins(8, 2, 8, 0)
        body.setStretch(2, 1)
        centre.setLayout(body)
        self.setStatusBar(self.status)
        self.setWindowTitle("GalMorph")
        self.setWindowIcon(icon("galaxy", DARK.accent))
        self._arrivals = Arrivals(session, actions, self.catalogues, self)
        self.resize(1366, 740)
        self.restoreGeometry(QByteArray(session.settings.value("geometry", b"")))  # type: ignore[call-overload]
        self._connect()

    def start(self, paths: list[str], project: Path | None = None) -> None:
        # OpenCV changes sys.path while it loads, which breaks a worker that starts meanwhile.
        import cv2  # noqa: F401

        for view in (self.inspect, self.gallery):
            self.pages.addWidget(view)
        self.inspect.viewer.pointed.connect(self.status.say)
        self.gallery.activated.connect(self.commands["inspect"].trigger)
        for name in _REMEMBERED_SWITCHES:
            switch = self.commands[name]
            switch.setChecked(bool(self.session.settings.value(name, switch.isChecked(), bool)))
        self._arrivals.start(paths, project)
        self._show_page()

    @cached_property
    def inspect(self) -> "InspectView":
        from galmorph_gui.ui.inspect.view import InspectView

        return InspectView(self.session, self.commands)

    @cached_property
    def gallery(self) -> "GalleryView":
        from galmorph_gui.ui.gallery.view import GalleryView

        return GalleryView(self.session, self.commands)

    @cached_property
    def catalogue(self) -> "CatalogueView":
        from galmorph_gui.ui.catalogue.view import CatalogueView

        view = CatalogueView(self.session, self.commands)
        view.image_wanted.connect(self.session.collection.reveal)
        view.image_wanted.connect(self.commands["inspect"].trigger)
        self.pages.addWidget(view)
        return view

    @cached_property
    def lab(self) -> "LabView":
        from galmorph_gui.ui.lab.view import LabView

        self.pages.addWidget(view := LabView(self.session, self.commands))
        return view

    @cached_property
    def wizard(self) -> "Wizard":
        from galmorph_gui.ui.wizard.wizard import Wizard

        return Wizard(self.session, self)

    def _top_bar(self) -> widgets.Part:
        actions, views = self.commands, QActionGroup(self)
        tabs = [
            widgets.tool(views.addAction(actions[name]), with_text=True)
            for name in ("inspect", "gallery", "catalogue", "lab")
        ]
        tools = [
            widgets.tool(actions[name]) for name in ("open_files", "open_folder", "export", "blind")
        ]
        return widgets.row(
            *tabs,
            14,
            *tools,
            None,
            widgets.text("Model ", "muted"),
            self.model_box,
            4,
            widgets.tool(actions["train"], with_text=True),
            spacing=4,
        )

    def _connect(self) -> None:
        session = self.session
        for name, handler in {
            "quit": self.close,
            "inspect": self._show_page,
            "gallery": self._show_page,
            "catalogue": self._show_page,
            "lab": self._show_page,
            "export": self._export,
            "search": self._search,
            "refresh": session.collection.refresh,
            "classify": session.classify,
            "ask_others": lambda: session.classify(ask_others=True),
            "pause": session.batch.toggle_pause,
            "cancel": session.batch.cancel,
            "train": lambda: self.wizard.present(for_photometry=self._shows_catalogue),
            "models": lambda: ModelsDialog(session, self).open(),
        }.items():
            self.commands.on(name, handler)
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

    def closeEvent(self, event: QCloseEvent) -> None:
        for pane in self.findChildren(LabelPane):
            pane.save_edits()
        settings = self.session.settings
        settings.setValue("geometry", self.saveGeometry())
        for name in _REMEMBERED_SWITCHES:
            settings.setValue(name, self.commands[name].isChecked())
        self.session.close()
