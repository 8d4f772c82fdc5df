"""The Photometry menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from galmorph_gui.arrays import Array
from galmorph_gui.photometry import SAME_GALAXY
from galmorph_gui.photometry.diagram import Boundaries
from galmorph_gui.photometry.sample import Cuts
from galmorph_gui.progress import Monitor
from galmorph_gui.tables.writer import FORMATS
from galmorph_gui.ui import dialogs
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.state.session import Session

_TABLES = f"Tables ({' '.join('*' + suffix for suffix in FORMATS)});;All files (*)"


class CatalogueCommands(QObject):
    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._catalogue = session, session.catalogue
        self._actions, self._window = actions, window
        for name, handler in {
            "open_catalogue": self._ask_for_catalogue,
            "close_catalogue": lambda: self._catalogue.open(""),
            "columns": self._edit_columns,
            "paper_cuts": self._cut,
            "drop_duplicates": self._cut,
            "fit_boundaries": self._fit_boundaries,
            "reset_boundaries": lambda: self._catalogue.set_boundaries(Boundaries()),
            "one_galaxy": self._type_galaxy,
        }.items():
            actions.on(name, handler)
        self._catalogue.loaded.connect(self._show_state)
        self._show_state()

    def open(self, path: str) -> None:
        self._catalogue.open(str(Path(path).absolute()))
        self._actions["catalogue"].trigger()

    def open_dropped(self, paths: list[str], leave: Callable[[list[str]], None]) -> None:
        """On the Catalogue view, a FITS file may be a table or an image to match with it."""

        def is_image() -> bool:
            from galmorph_gui.tables.astronomy_formats import holds_image

            return holds_image(Path(paths[0]))

        def open_as(images: bool) -> None:
            if images:
                self._session.open(paths)
            else:
                self.open(paths[0])
                leave(paths[1:])

        self._session.lane.submit(is_image, open_as)

    def export(self, rows: Array) -> None:
        review, session = self._catalogue.review, self._session
        if not (review and session.errand.is_free()):
            return
        source = Path(self._catalogue.choices.path)

        def write(path: Path, monitor: Monitor) -> str:
            from galmorph_gui.review.catalogue_labels import exported
            from galmorph_gui.tables.whole_writer import check_target, write_whole

            check_target(path, source)
            table, _ = exported(review.answers, review.boundaries, review.corrected)
            write_whole(path, table.take(rows))
            return f"Exported {len(rows):,} of {len(table):,} rows to {path}"

        if path := dialogs.save_path(
            self._window, "Export the listed rows", "types", dialogs.TABLES
        ):
            session.errand.start("Exporting", partial(write, path), session.said.emit)

    def _show_state(self) -> None:
        actions, choices = self._actions, self._catalogue.choices
        actions["paper_cuts"].setChecked(choices.cuts.paper)
        actions["drop_duplicates"].setChecked(bool(choices.cuts.duplicates_within))
        actions["close_catalogue"].setEnabled(bool(choices.path))
        for name in ("columns", "paper_cuts", "drop_duplicates"):
            actions[name].setEnabled(self._catalogue.table is not None)

    def _ask_for_catalogue(self) -> None:
        if path := QFileDialog.getOpenFileName(self._window, "Open a catalogue", "", _TABLES)[0]:
            self.open(path)

    def _edit_columns(self) -> None:
        from galmorph_gui.ui.catalogue.columns_dialog import ColumnsDialog

        review = self._catalogue.review
        columns = review.answers.catalogue.columns if review else None
        dialog = ColumnsDialog(self._catalogue.table, columns, self._window)
        dialog.accepted.connect(lambda: self._catalogue.choose(overrides=dialog.overrides()))
        dialog.open()

    def _cut(self) -> None:
        paper, duplicates = (
            self._actions[n].isChecked() for n in ("paper_cuts", "drop_duplicates")
        )
        cuts, review = Cuts(paper, SAME_GALAXY if duplicates else None), self._catalogue.review
        self._show_state()
        self._session.lane.submit(  # a cut that cannot be made leaves the view as it is
            lambda: cuts.check(review.answers.catalogue) if review else None,
            lambda _: self._catalogue.choose(cuts=cuts),
        )

    def _fit_boundaries(self) -> None:
        title, choices = "A catalogue with the column label", self._catalogue.choices

        def fit(monitor: Monitor) -> Boundaries:
            from galmorph_gui.photometry.labels import fitted_boundaries

            return fitted_boundaries(Path(path), choices.overrides if path == choices.path else {})

        if self._session.errand.is_free() and (
            path := QFileDialog.getOpenFileName(self._window, title, choices.path, _TABLES)[0]
        ):
            self._session.errand.start("Fitting", fit, self._catalogue.set_boundaries)

    def _type_galaxy(self) -> None:
        from galmorph_gui.ui.catalogue.galaxy_form import GalaxyForm

        GalaxyForm(self._session, self._window).show()
