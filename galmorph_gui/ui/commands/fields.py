"""The Image menu's commands that make new images: a field's sources, and a colour composite."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from galmorph_gui.classify.pool import map_files
from galmorph_gui.errors import GalMorphError
from galmorph_gui.images.sections import Address
from galmorph_gui.locations import RESOURCES
from galmorph_gui.progress import Monitor
from galmorph_gui.review.item import Item
from galmorph_gui.ui import dialogs
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.state.session import Session

if TYPE_CHECKING:
    from galmorph_gui.classify.fields import FieldSource


class FieldCommands(QObject):
    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._actions, self._window = session, actions, window
        handlers: dict[str, Callable[[], object]] = {
            "sample_field": partial(session.open, [str(RESOURCES / "hubble_deep_field.jpg")]),
            "find_galaxies": partial(self._survey, None),
            "cut_out": self._cut_out,
            "whole_field": self._show_field,
            "regions": self._export_regions,
            "composite": self._compose,
        }
        for name, handler in handlers.items():
            actions.on(name, handler)
        for signal in (session.collection.current_changed, session.collection.shown_changed):
            signal.connect(self._enable)
        self._enable()

    @property
    def _field(self) -> str:
        """The path of the current image, or of the field that it is a section of."""
        current = self._session.collection.current
        address = Address.of(current.path) if current else None
        return address.field if address and address.box else current.path if current else ""

    def _enable(self) -> None:
        collection, field = self._session.collection, self._field
        for name in ("find_galaxies", "cut_out"):
            self._actions[name].setEnabled(bool(field))
        self._actions["regions"].setEnabled(field in collection.sections)
        is_section = bool(collection.current and collection.current.path != field)
        self._actions["whole_field"].setEnabled(is_section)

    def _show_field(self) -> None:
        self._session.visit([self._field])
        self._actions["inspect"].trigger()

    def _cut_out(self) -> None:
        title = "A table with ra and dec, or x and y"
        if table := QFileDialog.getOpenFileName(self._window, title)[0]:
            self._survey(Path(table))

    def _survey(self, table: Path | None) -> None:
        session, path = self._session, self._field
        known = {
            item.path: box.centre for item, box in session.collection.sections.get(path, {}).items()
        }

        def survey(monitor: Monitor) -> tuple[list[FieldSource], int]:
            from galmorph_gui.classify.fields import reusing, survey_field
            from galmorph_gui.classify.positions import Positions

            positions = Positions.read(table) if table else None
            ((_, field),) = map_files(
                partial(survey_field, positions=positions), [path], monitor=monitor
            )
            if isinstance(field, GalMorphError):
                raise field
            outside = len(positions.names) - len(field.sources) if positions else 0
            return reusing(known, field.sources), outside

        def show(outcome: tuple[list[FieldSource], int]) -> None:
            sources, outside = outcome
            session.visit([path, *(source.path for source in sources)])
            names = {source.path: source.name for source in sources if table}
            for item in session.collection.sections.get(path, ()):
                item.source_name = names.get(item.path, item.source_name)
            self._actions["inspect"].trigger()
            missed = f" Positions outside the image: {outside:,}." if outside else ""
            session.said.emit(f"Sources found: {len(sources):,}.{missed} Click one to inspect it.")

        if session.errand.is_free():
            session.errand.start("Finding sources", survey, show)

    def _export_regions(self) -> None:
        session, path = self._session, self._field
        sections, query = session.collection.sections[path], session.collection.query
        items: list[Item] = [item for item in session.collection.shown if item in sections]

        def write(target: Path, monitor: Monitor) -> str:
            import numpy as np

            from galmorph_gui.classify.fields import Field
            from galmorph_gui.classify.regions import write_regions
            from galmorph_gui.images.reader import read_image

            points = np.reshape([sections[item].centre for item in items], (-1, 2))
            field = Field.of(read_image(path), [i.path for i in items], points, [""] * len(items))
            pairs = zip(field.sources, items, strict=True)
            write_regions(target, [(field, source, query.label_of(item)) for source, item in pairs])
            return f"Exported {len(items):,} regions to {target}"

        if session.errand.is_free() and (
            target := dialogs.save_path(self._window, "Export regions", "sources", "DS9 (*.reg)")
        ):
            session.errand.start("Exporting", partial(write, target), session.said.emit)

    def _compose(self) -> None:
        from galmorph_gui.ui.dialogs.composite import CompositeDialog

        CompositeDialog(self._session, self._window).open()
