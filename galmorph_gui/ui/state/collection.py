"""The open files: which are shown, which is current, and which are selected."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from galmorph_gui.images.sections import Address, Box
from galmorph_gui.progress import Monitor
from galmorph_gui.review.item import Item
from galmorph_gui.review.query import Query, Summary
from galmorph_gui.ui.state.lane import Lane
from galmorph_gui.ui.state.records import Records
from galmorph_gui.ui.state.search import items_in_parts


class Collection(Records):
    opening = Signal()
    opened = Signal()
    shown_changed = Signal()
    current_changed = Signal()
    selection_changed = Signal()
    query_changed = Signal()
    summary_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.shown: list[Item] = []
        self.position = -1  # of the current item in `shown`
        self.selected: set[int] = set()
        self.query, self.summary = Query(), Summary()
        self.sections: dict[str, dict[Item, Box]] = {}  # by the path of their field
        self._is_undisturbed = True  # the user has not moved since `shown` was made
        self._search = Monitor()
        self.lane = Lane(self)
        self._recount_soon = QTimer(self, singleShot=True)
        self._recount_soon.timeout.connect(self._recount)
        self.items_changed.connect(self._recount_later)

    @property
    def current(self) -> Item | None:
        return self.shown[self.position] if self.position >= 0 else None

    def shown_galaxies(self) -> list[Item]:
        """Without the fields whose sources stand for them, unless a person has labelled one."""
        return [i for i in self.shown if i.path not in self.sections or i.annotation.label]

    def selection(self) -> list[Item]:
        return [self.shown[position] for position in sorted(self.selected)]

    # Opening

    def open(self, paths: Iterable[str]) -> None:
        self._search.cancel.set()
        self._search = search = Monitor()
        self.items, self._by_object, self.sections = [], {}, {}
        self.opening.emit()
        self.results_changed.emit()
        self._show([])
        self.set_query(**vars(Query(blind=self.query.blind)))
        self.lane.drop("select")
        absolute = [os.path.abspath(path) for path in paths]

        def find() -> None:
            for found in items_in_parts(absolute, search):
                self.lane.post(partial(self._extend, found, search))

        self.lane.submit(find, lambda _: self.opened.emit(), key="find")

    def _extend(self, found: list[Item], search: Monitor) -> None:
        if search is self._search:
            self.items = self.items + found
            self._note_sections(found)
            self._append(found)
            self.results_changed.emit()
            self.items_changed.emit()

    def insert(self, paths: list[str], *, instead_of: Item | None = None) -> list[Item]:
        """The items of these paths. Those that are new come after the current one."""
        known, current = {item.path: item for item in self.items}, self.current
        new = [
            known.setdefault(path, Item(path)) for path in dict.fromkeys(paths) if path not in known
        ]

        def with_new(items: list[Item]) -> list[Item]:
            at = items.index(current) + 1 if current else len(items)
            return [*(i for i in items[:at] if i is not instead_of), *new, *items[at:]]

        if new or instead_of:
            self.lane.drop("select")
            self.items = with_new(self.items)
            self._note_sections(new)
            shown = with_new(self.shown)
            self._show(shown, at=known[paths[0]] if known[paths[0]] in shown else None)
            self.results_changed.emit()
            self.items_changed.emit()
        return [known[path] for path in paths]

    def _note_sections(self, items: list[Item]) -> None:
        for item in items:
            if item.path.endswith("]") and (address := Address.of(item.path)).box:
                self.sections.setdefault(address.field, {})[item] = address.box

    # Showing

    def set_query(self, **changes: Any) -> None:
        is_reordered = "order" in changes
        if is_reordered:
            changes.setdefault("ranked", None)
        self.query = replace(self.query, **changes)
        self.query_changed.emit()
        self.refresh(to_start=is_reordered)

    def refresh(self, *, to_start: bool = False) -> None:
        """Filter and sort again. Nothing else takes items away from under the user's hands."""
        query, items = self.query, self.items
        self.lane.submit(
            lambda: query.select(items), partial(self._show, to_start=to_start), key="select"
        )
        self._recount()

    def settle(self) -> None:
        """After a batch: sort by its results, unless the user has started work."""
        if self.query.order and self._is_undisturbed:
            self.refresh(to_start=True)

    def _show(self, shown: list[Item], *, to_start: bool = False, at: Item | None = None) -> None:
        before, self.shown = at or self.current, shown
        is_kept = not to_start and before in shown
        self.position = shown.index(before) if before and is_kept else min(0, len(shown) - 1)
        self.selected = {self.position} - {-1}
        self._is_undisturbed = True
        self.shown_changed.emit()
        self.selection_changed.emit()
        self.current_changed.emit()

    def _append(self, items: list[Item]) -> None:
        if not self.shown:
            self._show(items)
        elif items:
            self.shown = self.shown + items
            self.shown_changed.emit()

    def _recount_later(self) -> None:
        if not self._recount_soon.isActive():
            self._recount_soon.start(100 + len(self.items) // 50)

    def _recount(self) -> None:
        query, items, shown = self.query, self.items, self.shown

        def count() -> tuple[Summary, list[Item]]:
            hidden = set(items).difference(shown) if len(shown) < len(items) else ()
            matching = query.select([each for each in items if each in hidden]) if hidden else []
            # A ranking brings all its items with it.
            return query.summarise(items), [each for each in matching if each in hidden]

        def publish(outcome: tuple[Summary, list[Item]]) -> None:
            self.summary, now_matching = outcome
            self.summary_changed.emit()
            if now_matching and shown is self.shown and query is self.query:
                self._append(now_matching)

        self.lane.submit(count, publish, key="count")

    # Moving

    def go_to(self, position: int, selected: set[int] | None = None) -> None:
        if not self.shown:
            return
        before, self.position = self.position, max(0, min(position, len(self.shown) - 1))
        self.selected = {self.position} if selected is None else selected
        self._is_undisturbed = False
        self.selection_changed.emit()
        if self.position != before:
            self.current_changed.emit()

    def reveal(self, item: Item) -> None:
        """Go to it, even if the filters leave it out."""
        if item not in self.shown:
            self._append([item])
        self.go_to(self.shown.index(item))

    def go_to_object(self, key: str) -> None:
        holders = self._by_object.get(key, ())
        if self.current not in holders:
            shown = next((item for item in holders if item in self.shown), None)
            if shown:
                self.go_to(self.shown.index(shown))

    def close(self) -> None:
        self._search.cancel.set()
        self.lane.close()
