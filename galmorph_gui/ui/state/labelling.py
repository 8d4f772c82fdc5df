"""Labels, notes, tags, undo and redo, taken strictly in the order of the keys pressed."""

from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Signal

from galmorph_gui.images.edit import Edit
from galmorph_gui.review.annotation import EDIT, LABEL, NOTE, TAG, Mark, class_key
from galmorph_gui.review.identification import identify
from galmorph_gui.review.item import Item
from galmorph_gui.review.project import Project, Step
from galmorph_gui.ui.state.collection import Collection
from galmorph_gui.ui.state.errand import Errand, unidentified
from galmorph_gui.ui.state.store import Store

Fields = dict[str, str]
_READ_WHILE_KEYS_WAIT = 100  # more files are read with a progress bar, and can be cancelled


class Labelling(QObject):
    """The window moves on only once a label is on disk, so keys pressed meanwhile wait here."""

    said = Signal(str)

    def __init__(
        self, collection: Collection, store: Store, errand: Errand, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._collection, self._store, self._errand = collection, store, errand
        self._waiting: deque[Callable[[], object]] = deque()
        self._typed: dict[Item, Fields] = {}  # notes and tags, until they are on disk
        self.is_saving = self._has_failed = False

    def step(self, by: int) -> None:
        self._in_turn(lambda: self._collection.go_to(self._collection.position + by))

    def label(self, name: str) -> None:
        """Label the selection and move on. An empty name clears the label, and stays."""
        title = f"Labelled {name}" if name else "Cleared the label"
        self._in_turn(lambda: self._label(title, lambda item: name, move_on=bool(name)))

    def accept(self) -> None:
        spellings = {class_key(name): name for name, _ in self._store.classes}

        def label_of(item: Item) -> str | None:
            return item.model_label and spellings.get(class_key(item.model_label), item.model_label)

        self._in_turn(lambda: self._label("Accepted the model’s label", label_of, move_on=True))

    def note(self, items: list[Item], text: str) -> None:
        self._save_typed("Saved the note", {item: {NOTE: text} for item in items})

    def tag(self, items: list[Item], add: set[str], remove: set[str]) -> None:
        fields = {TAG + name: "1" if name in add else "" for name in add | remove}
        self._save_typed("Saved the tags", dict.fromkeys(items, fields))

    def save_edit(self, title: str, item: Item, edit: Edit, finally_: Callable[[], object]) -> None:
        write = partial(_write, title, {item: {EDIT: edit.saved()}})
        self._store.run(write, partial(self._saved, lambda: None), finally_)

    def undo(self) -> None:
        self._in_turn(lambda: self._run(Project.undo, partial(self._retraced, "undo", "Undone")))

    def redo(self) -> None:
        self._in_turn(lambda: self._run(Project.redo, partial(self._retraced, "redo", "Redone")))

    def finish(self) -> bool:
        """Wait for the keys that have been pressed, and say whether all was saved."""
        self._has_failed = False
        self._in_turn(self._write_typed)
        flag = QEventLoop.ProcessEventsFlag
        while self.is_saving:
            QCoreApplication.processEvents(flag.ExcludeUserInputEvents | flag.WaitForMoreEvents)
        return not self._has_failed

    def _label(self, title: str, label_of: Callable[[Item], str | None], *, move_on: bool) -> None:
        collection = self._collection
        labels = {item: label_of(item) for item in collection.selection()}
        fields = {item: {LABEL: label} for item, label in labels.items() if label is not None}
        selected = collection.selected

        def advance() -> None:
            self._waiting.appendleft(self._write_typed)
            if move_on and collection.selected is selected:  # and not if the user clicked away
                collection.go_to(max(selected) + 1)

        if len(unidentified(fields)) > _READ_WHILE_KEYS_WAIT:
            saved = partial(self._saved, lambda: None)
            self._once_identified(fields, partial(self._run, partial(_write, title, fields), saved))
        elif fields:
            self._run(partial(_write, title, fields), partial(self._saved, advance))
        elif labels:
            self.said.emit("The model has no answer to accept.")

    def _save_typed(self, title: str, fields: dict[Item, Fields]) -> None:
        """What the disk refuses is tried again after the next label or note, and at the end."""
        self._typed = self._typed | {i: self._typed.get(i, {}) | each for i, each in fields.items()}
        self._once_identified(self._typed, partial(self._write_typed, title))

    def _write_typed(self, title: str = "Saved the notes and tags") -> None:
        def forget() -> None:
            self._typed = {i: each for i, each in self._typed.items() if each is not typed.get(i)}

        if typed := self._typed:
            self._run(partial(_write, title, typed), partial(self._saved, forget))

    def _once_identified(self, items: dict[Item, Fields], save: Callable[[], object]) -> None:
        if len(unidentified(items)) <= _READ_WHILE_KEYS_WAIT:
            self._in_turn(save)
        elif self._errand.is_free():
            self._errand.identify(list(items), partial(self._in_turn, save))

    def _saved(self, then: Callable[[], None], outcome: tuple[str, dict[Item, str]]) -> None:
        message, keys = outcome
        self._collection.set_keys(keys)
        self.said.emit(message)
        then()

    def _retraced(self, verb: str, participle: str, step: Step | None) -> None:
        self.said.emit(f"{participle}: {step.title}" if step else f"Nothing to {verb}")
        if step:
            self._collection.go_to_object(step.object_keys[0])

    def _in_turn(self, command: Callable[[], object]) -> None:
        self._waiting.append(command)
        self._go_on()

    def _go_on(self) -> None:
        while self._waiting and not self.is_saving:
            self._waiting.popleft()()

    def _run(self, work: Callable[[Project], object], done: Callable[..., object]) -> None:
        self.is_saving, was_saved = True, False

        def succeed(outcome: object) -> None:
            nonlocal was_saved
            was_saved = True
            done(outcome)

        def finish() -> None:
            self.is_saving = False
            if not was_saved:  # the waiting keys were meant for the images after this one
                self._waiting.clear()
                self._has_failed = True
            self._go_on()

        self._store.run(work, succeed, finish)


def _write(title: str, fields: dict[Item, Fields], project: Project) -> tuple[str, dict[Item, str]]:
    # Those that were inspected before the batch reached them.
    read = [(item.path, item.result) for item in fields if item.result and item.result.file_state]
    project.remember_files((path, each.file_state, str(each.object_key)) for path, each in read)
    found = identify(project, (item.path for item in unidentified(fields)))
    # What the person saw counts, even if the file has since changed or gone.
    candidates = {item: item.object_key or found.get(item.path) for item in fields}
    keys = {item: key for item, key in candidates.items() if isinstance(key, str)}
    if len(keys) > 1:
        title += f" ({len(keys):,} images)"
    step = project.apply(
        title,
        (
            Mark(key, project.me, *pair)
            for item, key in keys.items()
            for pair in fields[item].items()
        ),
    )
    if unreadable := len(fields) - len(keys):
        skipped = f"Passed over {unreadable:,} that cannot be read"
        return f"{title}. {skipped}" if keys else skipped, keys
    return title if step.object_keys else "There was nothing of yours to clear", keys
