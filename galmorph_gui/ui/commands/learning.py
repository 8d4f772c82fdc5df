"""Learn from my labels: fit a head, show how it does, and use it only if the user agrees."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from galmorph_gui.classify.journal import Journal
from galmorph_gui.classify.library import find_model, user_models
from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.result import Result
from galmorph_gui.classify.storage import free_name
from galmorph_gui.progress import Monitor
from galmorph_gui.review.item import Item
from galmorph_gui.review.query import REVIEW_QUEUE
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.dialogs.lesson import LessonDialog
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.state.store import still_there

if TYPE_CHECKING:
    from galmorph_gui.training.quick.lesson import Lesson


class LearnCommands(QObject):
    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        actions.on("learn", self._learn)
        for name, ask in (
            ("find_similar", session.likenesses.find_similar),
            ("unusual_first", session.likenesses.unusual_first),
        ):
            actions.on(name, ask)
            actions.on(name, actions["gallery"].trigger)

    def _learn(self) -> None:
        store, errand = self._session.store, self._session.errand

        def learn(path: Path, monitor: Monitor) -> Lesson:
            from galmorph_gui.training.quick.run import learn_from_project

            return learn_from_project(path, store.me, monitor)

        if errand.is_free():  # and once the labels on their way are on disk
            store.run(
                lambda project: project.path,
                lambda path: errand.start(
                    "Learning", partial(learn, path), partial(self._offer, path)
                ),
            )

    def _offer(self, project: Path, lesson: Lesson) -> None:
        session = self._session

        def save(monitor: Monitor) -> tuple[Manifest, dict[Item, Result]]:
            manifest = lesson.save(user_models() / free_name("my-quick"))
            return manifest, _first_answers(lesson, items, project, monitor)

        def use(outcome: tuple[Manifest, dict[Item, Result]]) -> None:
            def show_first_answers() -> None:
                collection = session.collection
                collection.set_results(outcome[1].items())
                collection.refresh(to_start=collection.query.order == REVIEW_QUEUE)

            session.shelf.reload(outcome[0].name, show_first_answers)
            session.said.emit(f"Now using {outcome[0].name}. To go back, use the model menu.")

        items, dialog = session.collection.items, LessonDialog(lesson, self._window)
        dialog.accepted.connect(lambda: session.errand.start("Saving the model", save, use))
        dialog.open()


def _first_answers(
    lesson: Lesson, items: list[Item], project: Path, monitor: Monitor
) -> dict[Item, Result]:
    """From the saved embeddings. The batch then gives doubtful images their second look."""
    shares: dict[str, list[float]] = {}
    with Journal(still_there(project), find_model()) as journal:
        for keys, embeddings in journal.embeddings(item.object_key for item in items):
            monitor.check()
            part = lesson.probabilities(embeddings).astype(float).round(6)
            shares.update(zip(keys, part.tolist(), strict=True))
    answers = {}
    for item in items:
        if (
            item.result
            and item.object_key in shares
            and not ("unfamiliar" in item.flags or item.annotation.edit)
        ):
            probabilities = dict(zip(lesson.classes, shares[item.object_key], strict=True))
            prediction = replace(item.result.prediction, probabilities=probabilities)
            answers[item] = replace(item.result, prediction=prediction)
    return answers
