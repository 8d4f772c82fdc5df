"""The Label menu, with a key for each of the project's classes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from galmorph_gui.review.annotation import UNSURE
from galmorph_gui.review.project import Project
from galmorph_gui.review.query import REVIEW_QUEUE
from galmorph_gui.ui import dialogs, widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.dialogs.classes import ClassesDialog
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.theme import class_dot


class LabelCommands(QObject):
    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._actions, self._window = session, actions, window
        self._class_actions: list[QAction] = []
        labelling, collection = session.labelling, session.collection
        handlers: dict[str, Callable[[], object]] = {
            "accept": labelling.accept,
            "unsure": partial(labelling.label, UNSURE),
            "clear_label": partial(labelling.label, ""),
            "undo": labelling.undo,
            "redo": labelling.redo,
            "next": partial(labelling.step, 1),
            "previous": partial(labelling.step, -1),
            "select_all": lambda: collection.go_to(
                collection.position, set(range(len(collection.shown)))
            ),
            "review_queue": partial(collection.set_query, order=REVIEW_QUEUE, descending=False),
            "classes": self._edit_classes,
            "labeller": self._ask_name,
        }
        for name, handler in handlers.items():
            actions.on(name, handler)
        for name in ("accept", "unsure", "clear_label"):
            actions[name].setAutoRepeat(False)  # a key held a moment too long must label only one
        actions["blind"].toggled.connect(session.set_blind)
        actions["blind"].toggled.connect(actions["accept"].setDisabled)
        session.store.classes_changed.connect(self._list_classes)
        self._list_classes()

    def _list_classes(self) -> None:
        menu = self._actions.menus["Label"]
        while self._class_actions:
            menu.removeAction(old := self._class_actions.pop())
            self._actions.on_images.removeAction(old)
            old.deleteLater()
        for name, key in self._session.store.classes:
            action = QAction(class_dot(name), widgets.caption(name), self)
            action.setShortcut(QKeySequence(key))
            action.setAutoRepeat(False)
            self._actions.on_images.addAction(action)
            action.triggered.connect(lambda _=False, name=name: self._session.labelling.label(name))
            menu.insertAction(self._actions["accept"], action)
            self._class_actions.append(action)

    def _edit_classes(self) -> None:
        dialog = ClassesDialog(self._session.store.classes, self._window)
        dialog.accepted.connect(lambda: self._session.store.set_classes(dialog.classes()))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _ask_name(self) -> None:
        store = self._session.store
        question = "The name that your labels are saved under:"
        name = dialogs.ask_text(self._window, "Your name", question, store.me)

        def rename(labellers: list[str]) -> None:
            question = (
                f"Are the labels saved under “{store.me}” yours? If so, they take the new name."
            )
            could_be_mine = store.me in labellers and name not in labellers
            is_mine = could_be_mine and dialogs.confirm(self._window, "Your name", question)
            self._session.rename_labeller(name, with_labels=is_mine)

        if name not in ("", store.me):
            store.run(Project.labellers, rename)
