"""The person's side: a button for each class, a note and tags."""

from functools import partial
from itertools import pairwise

from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton

from galmorph_gui.review.annotation import UNSURE, split_tags
from galmorph_gui.review.item import NO_ANNOTATION, Item
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.theme import class_dot


class LabelPane(widgets.Card):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._editing: list[Item] = []  # what was selected when the typing began
        self._tags_before: set[str] = set()
        self.buttons: dict[str, QPushButton] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self._title = widgets.text(role="heading")
        self.others = widgets.text(role="muted", wrap=True)
        self.note = widgets.field("Note (N)")
        self.tags = widgets.field("Tags (T)")
        self.tags.setToolTip("Separate tags with commas, as in: lens, ring")
        self._tools = [widgets.tool(actions[name]) for name in ("accept", "undo", "redo")]
        top = widgets.row(self._title, None, *self._tools, spacing=0)
        fields = widgets.row(self.note, self.tags, spacing=4)
        self.setLayout(widgets.column(top, self._grid, fields, self.others, margin=10, spacing=5))

        for name, field in (("note", self.note), ("tags", self.tags)):
            actions.on(name, partial(self._focus, field))
            field.textEdited.connect(self._begin_edit)
            field.editingFinished.connect(self.save_edits)
            field.returnPressed.connect(field.clearFocus)
        session.collection.selection_changed.connect(self.save_edits)
        session.collection.items_changed.connect(self._show)
        session.store.classes_changed.connect(self._make_buttons)
        self._make_buttons()

    def save_edits(self) -> None:
        items, self._editing = self._editing, []
        if items and self.note.isModified():
            self._session.labelling.note(items, self.note.text().strip())
        if items and self.tags.isModified():
            tags, before = set(split_tags(self.tags.text())), self._tags_before
            self._session.labelling.tag(items, tags - before, before - tags)
        self._show()

    def _begin_edit(self) -> None:
        self._editing = self._editing or self._session.collection.selection()

    def _focus(self, field: QLineEdit) -> None:
        if self.isVisible():
            field.setFocus()

    def _make_buttons(self) -> None:
        widgets.clear(self._grid)
        self.buttons = {}
        for number, (name, key) in enumerate([*self._session.store.classes, (UNSURE, "U")]):
            press = partial(self._press, name)
            made = widgets.key_button(name, key, press, class_dot(name))
            self._grid.addWidget(made, *divmod(number, 2))
            self._grid.setColumnStretch(number % 2, 1)
            self.buttons[name] = made
        for earlier, later in pairwise([self._tools[-1], *self.buttons.values(), self.note]):
            self.setTabOrder(earlier, later)
        self._show()

    def _press(self, name: str) -> None:
        self.save_edits()  # also unchecks the button until the label is on disk
        self._session.labelling.label(name)

    def _show(self) -> None:
        collection, me = self._session.collection, self._session.store.me
        count = len(collection.selected)
        said = (
            collection.shown[min(collection.selected)].annotation if count == 1 else NO_ANNOTATION
        )
        self._title.setText(f"Label {count:,} images" if count > 1 else "Your label")
        for name, made in self.buttons.items():
            made.setChecked(said.labels.get(me) == name)
        words = [
            f"{who}: {value}"
            for values in (said.labels, said.notes)
            for who, value in values.items()
            if who != me or (values is said.labels and value not in self.buttons)
        ]
        self.others.setText("\n".join(words))
        self.others.setVisible(bool(words))
        if not self._editing:
            self._tags_before = set(said.tags)
            for field, content in (
                (self.note, said.notes.get(me, "")),
                (self.tags, ", ".join(said.tags)),
            ):
                if field.text() != content or field.isModified():
                    field.setText(content)
