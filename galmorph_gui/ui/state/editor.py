"""Correct the current image's segmentation: live while the mouse is down, and then saved."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject

from galmorph_gui.images.edit import NO_EDIT, Edit
from galmorph_gui.review.item import Item
from galmorph_gui.ui.state.inspector import Inspector
from galmorph_gui.ui.state.labelling import Labelling


class Editor(QObject):
    def __init__(self, inspector: Inspector, labelling: Labelling, parent: QObject) -> None:
        super().__init__(parent)
        self._inspector, self._labelling = inspector, labelling

    @property
    def edit(self) -> Edit:
        """The one that is being made, or else the one on screen."""
        inspection, draft = self._inspector.inspection, self._inspector.draft
        if inspection is None:
            return NO_EDIT
        return draft[1] if draft and draft[0] is inspection.item else inspection.edit

    def change(self, **changes: Any) -> None:
        if (inspection := self._inspector.inspection) and inspection.image:
            self._inspector.preview((inspection.item, replace(self.edit, **changes)))

    def save(self, title: str) -> None:
        draft: tuple[Item, Edit] | None = self._inspector.draft

        def finish() -> None:
            if self._inspector.draft is draft:
                self._inspector.preview(None)

        if draft:
            self._labelling.save_edit(title, *draft, finish)
