"""How the Gallery view's parts are laid out and joined."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.gallery.filter_bar import FilterBar
from galmorph_gui.ui.gallery.grid import Grid
from galmorph_gui.ui.gallery.review_pane import ReviewPane
from galmorph_gui.ui.gallery.table import Table
from galmorph_gui.ui.label_pane import LabelPane
from galmorph_gui.ui.state.session import Session

_USUAL_SIDE = 128


class GalleryView(widgets.View):
    activated = Signal()

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.filters = FilterBar(session, actions)
        self.grid, self.table = Grid(session, _USUAL_SIDE), Table(session.collection)
        self.labels, self.review = LabelPane(session, actions), ReviewPane(session, actions)
        self.side = widgets.slider("Thumbnail size", 72, 300, _USUAL_SIDE)
        self.side.setSingleStep(24)
        self.side.setFixedWidth(80)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.grid)
        self._pages.addWidget(self.table)
        top = widgets.row(3, self.filters, self.side, widgets.tool(actions["table"]), spacing=6)
        main = widgets.column(top, self._pages, spacing=5)
        self.setLayout(widgets.row(main, widgets.sidebar(self.labels, self.review)))
        self.main = self.grid

        self.side.valueChanged.connect(self.grid.set_side)
        session.settings.keep("thumbnail_side", self.side)
        actions.on("zoom_in", lambda: self._nudge_size(1))
        actions.on("zoom_out", lambda: self._nudge_size(-1))
        actions["table"].toggled.connect(self._show_table)
        self._show_table(actions["table"].isChecked())
        self.grid.activated.connect(self.activated)
        self.table.doubleClicked.connect(self.activated)

    def _show_table(self, is_table: bool) -> None:
        page = self.table if is_table else self.grid
        self._pages.setCurrentWidget(page)
        self.side.setEnabled(not is_table)
        self.main = page
        if self.isVisible():
            page.setFocus()

    def _nudge_size(self, direction: int) -> None:
        if self.isVisible():
            self.side.setValue(self.side.value() + direction * self.side.singleStep())
