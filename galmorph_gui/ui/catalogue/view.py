"""How the Catalogue view's diagram, table and panes are laid out and joined."""

import html
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from galmorph_gui.arrays import Array
from galmorph_gui.photometry.diagram import AXES
from galmorph_gui.photometry.types import EARLY, LATE
from galmorph_gui.review.catalogue_rows import FILTERS, Review
from galmorph_gui.review.query import PHOTOMETRY_DISAGREES
from galmorph_gui.tables.columns import valid_text
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.catalogue.diagram import Diagram
from galmorph_gui.ui.catalogue.empty_page import EmptyPage
from galmorph_gui.ui.catalogue.scatter import COLOURS, Plotted, place_rows
from galmorph_gui.ui.catalogue.summary_pane import BoundariesPane, SummaryPane
from galmorph_gui.ui.catalogue.table import RowsTable
from galmorph_gui.ui.photometry_pane import PhotometryPane
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.theme import class_dot

_HINT = "Drag to select · right-drag to pan · double-click to open an image"


class CatalogueView(widgets.View):
    image_wanted = Signal(object)

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._catalogue = catalogue = session.catalogue
        self._session, self._collection = session, session.collection
        self._lane, self._actions = catalogue.quick_lane, actions
        self._passing: Array = np.empty(0, int)
        self._is_table_stale = self._are_axes_stale = True
        self.diagram, self.table = Diagram(self._lane, actions), RowsTable(self._lane)
        self.name = widgets.Elided("strong")
        self.axes = [widgets.choice([], f"The diagram’s {side} axis") for side in ("x", "y")]
        self.filter = widgets.choice(FILTERS, "Which rows to show")
        self.count = widgets.text(role="muted")
        self.early, self.late = (
            widgets.key_button(name, key, actions[name].trigger, class_dot(name))
            for name, key in ((EARLY, "1"), (LATE, "2"))
        )
        self.image = widgets.button("Open its image", actions["open_image"].trigger)
        self.galaxy = PhotometryPane(widgets.row(self.early, self.late, spacing=4), self.image)
        self.summary, self.boundaries = SummaryPane(catalogue), BoundariesPane(catalogue, actions)
        self.empty = EmptyPage(catalogue, actions)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.empty)
        self.pages.addWidget(self._full_page())
        self.setLayout(widgets.column(self.pages))
        self.main = self.table

        for box in self.axes:
            box.activated.connect(partial(self._plot, new_axes=True))
        self.filter.activated.connect(partial(self._plot, new_rows=True))
        self.diagram.framed.connect(self._list_framed)
        self.diagram.clicked.connect(self._click)
        self.diagram.dragged.connect(catalogue.set_boundaries)
        self.table.chosen.connect(self._describe)
        self.table.activated.connect(self._open_image)
        for name, kind in {EARLY: EARLY, LATE: LATE, "clear_type": ""}.items():
            actions.on(name, partial(self._label, kind))
        actions.on("open_image", self._open_image)
        actions.on("reset_zoom", self.diagram.go_home)
        catalogue.loaded.connect(self._show_catalogue)
        catalogue.reviewed.connect(self._plot)
        session.collection.query_changed.connect(self._offer_filters)
        self._show_catalogue()
        self._offer_filters()
        catalogue.reviewed.emit()

    def _full_page(self) -> QWidget:
        legend = widgets.text(role="muted")
        legend.setTextFormat(Qt.TextFormat.RichText)
        keys = zip(COLOURS, (LATE, "in doubt", EARLY), strict=True)
        legend.setText("&nbsp; ".join(f"<font color={code}>●</font> {name}" for code, name in keys))
        for box in self.axes:
            box.setFixedWidth(130)
            box.view().setMinimumWidth(240)
        self.filter.setFixedWidth(150)
        self.filter.view().setMinimumWidth(240)
        tools = [
            widgets.tool(self._actions[name], with_text=True)
            for name in ("paper_cuts", "drop_duplicates", "columns")
        ]
        y, x = self.axes[::-1]
        top = widgets.row(
            4,
            self.name,
            None,
            y,
            widgets.text("against", "muted"),
            x,
            self.filter,
            *tools,
            spacing=6,
        )
        foot = widgets.row(4, legend, None, widgets.text(_HINT, "muted"), None, self.count, 4)
        plot = widgets.card(widgets.column(top, self.diagram, foot, margin=6, spacing=4))
        self.splitter = widgets.splitter(plot, self.table)
        self._session.settings.keep("catalogue_splitter", self.splitter)
        side = widgets.sidebar(self.galaxy, self.summary, self.boundaries)
        (page := QWidget()).setLayout(widgets.row(self.splitter, side))
        return page

    def _offer_filters(self) -> None:
        """In blind mode, none that gives the image model's answer away."""
        chosen, is_blind = self.filter.currentText(), self._collection.query.blind
        self.filter.clear()
        self.filter.addItems(
            [name for name in FILTERS if not (is_blind and name == PHOTOMETRY_DISAGREES)]
        )
        self.filter.setCurrentText(chosen)
        self._plot(new_rows=self.filter.currentText() != chosen)

    def _show_catalogue(self) -> None:
        review = self._catalogue.review
        self.pages.setCurrentIndex(review is not None)
        self.table.show_rows(None, self._passing[:0])
        self._lane.drop("plot")
        if review is None:
            for box in self.axes:
                box.clear()
            return
        catalogue = review.answers.catalogue
        self.name.setText(valid_text(catalogue.name))
        names = list(dict.fromkeys([*catalogue.quantities, *catalogue.numeric_columns()]))
        defaults = ("g-i", "observed g-i"), ("R50/R90", "M_r", "observed u-g")
        for box, choices in zip(self.axes, defaults, strict=True):
            before = box.currentText()
            box.clear()
            box.addItems(names)
            box.setCurrentText(next(name for name in (before, *choices) if name in names))
        self._plot(new_axes=True, new_rows=True)
        if self.isVisible():
            self.table.setFocus()

    def _plot(self, *_: object, new_axes: bool = False, new_rows: bool = False) -> None:
        """The table keeps its rows while labels change, so that none goes from under the user."""
        self._are_axes_stale |= new_axes
        self._is_table_stale |= new_rows
        if review := self._catalogue.review:
            self.table.refresh(review)
            self._describe()
            axes = [box.currentText() for box in self.axes]
            rows = self.filter.currentText() if self._is_table_stale else self._passing
            work = partial(place_rows, review, axes, rows)
            self._lane.submit(work, partial(self._show_plot, review, axes), key="plot")

    def _show_plot(self, review: Review, axes: list[str], plotted: Plotted) -> None:
        self._passing = plotted.passing
        if self._are_axes_stale:
            x, y = (html.escape(name.replace("-", " − ")) for name in axes)
            self.diagram.set_axes((x, y), plotted.limits)
        self.diagram.show_points(plotted.rows, plotted.points, review.earliness[plotted.rows])
        self.diagram.show_boundaries(self._catalogue.boundaries if tuple(axes) == AXES else None)
        if self._is_table_stale:
            self._list_all()
        self._is_table_stale = self._are_axes_stale = False
        self._describe()

    def _list_all(self) -> None:
        self.diagram.clear_frame()
        self.table.show_rows(self._catalogue.review, self._passing)

    def _list_framed(self, rows: Array) -> None:
        self.table.show_rows(self._catalogue.review, rows)
        self.table.selectAll()

    def _click(self, row: int | None, is_double: bool) -> None:
        if len(self.table.rows) < len(self._passing) and (
            row is None or row not in self.table.rows
        ):
            self._list_all()
        if row is not None:
            self.table.go_to(row)
            if is_double:
                self._open_image()

    def _describe(self) -> None:
        review, row, selected = self._catalogue.review, self.table.current, self.table.selected
        image = review.images.get(row) if review and row is not None else None
        remark = (
            f"Its image looks {image.model_label}."
            if image and image.photometry_disagrees and not self._collection.query.blind
            else ""
        )
        self.galaxy.show_row(review.answers if review else None, row, remark)
        self.diagram.mark(row)
        self.image.setVisible(image is not None)
        chosen = f", {len(selected):,} selected" if len(selected) > 1 else ""
        self.count.setText(f"{len(self.table.rows):,} listed{chosen}")
        for button, kind in ((self.early, EARLY), (self.late, LATE)):
            button.setChecked(bool(review and row is not None and review.corrected[row] == kind))

    def _label(self, kind: str) -> None:
        self._catalogue.label(self.table.selected, kind)
        self._describe()

    def _open_image(self) -> None:
        review, row = self._catalogue.review, self.table.current
        if review and row in review.images:
            self.image_wanted.emit(review.images[row])
        elif review:
            self._catalogue.said.emit("None of the open images matches this row.")
