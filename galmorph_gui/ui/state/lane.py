"""A worker thread whose results arrive on the GUI thread."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from galmorph_gui.classify.worker import Worker
from galmorph_gui.errors import GalMorphError
from galmorph_gui.progress import Cancelled


class Lane(QObject):
    """Runs jobs one at a time, in order. Of the jobs that share a key, only the latest counts."""

    failed = Signal(str)
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: OrderedDict[Hashable, Callable[[], None]] = OrderedDict()
        self._latest: dict[Hashable, object] = {}
        self._wake = threading.Condition()
        self._is_closed = False
        self._posted.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._serve, name="lane", daemon=True)
        self._thread.start()

    @property
    def is_idle(self) -> bool:
        return not self._latest

    def submit[Value](
        self,
        work: Callable[[], Value],
        done: Callable[[Value], object] | None = None,
        *,
        key: Hashable = None,
        finally_: Callable[[], object] | None = None,
    ) -> None:
        """`done` gets the result; `finally_` follows even a failure or a cancellation."""
        ticket = object()
        slot = ticket if key is None else key

        def finish(value: Any, error: Exception | None) -> None:
            if self._latest.get(slot) is not ticket:
                return
            del self._latest[slot]
            try:
                if error is None and done:
                    done(value)
                elif isinstance(error, GalMorphError):
                    self.failed.emit(str(error))
                elif error and not isinstance(error, Cancelled):
                    raise error
            finally:
                if finally_:
                    finally_()

        def run() -> None:
            try:
                self.post(partial(finish, work(), None))
            except Exception as error:
                self.post(partial(finish, None, error))

        with self._wake:
            self._latest[slot] = ticket
            self._waiting.pop(slot, None)
            self._waiting[slot] = run
            self._wake.notify()

    def stream[Value](
        self, key: str, work: Callable[[], Value], done: Callable[[Value], object]
    ) -> None:
        """The latest request wins, but a job under way still shows, so a long drag keeps moving."""
        self.submit(lambda: self.post(partial(done, work())), key=key)

    def drop(self, key: Hashable) -> None:
        """Forget a job, whether it waits or runs."""
        with self._wake:
            self._waiting.pop(key, None)
            self._latest.pop(key, None)

    def post(self, call: Callable[[], object]) -> None:
        """From the worker: have the GUI thread make a call."""
        self._posted.emit(call)

    def close(self, *, finish_waiting: bool = False, waiting_on: Worker | None = None) -> None:
        """A process that its jobs call ends with it."""
        if waiting_on:
            waiting_on.interrupt()
        with self._wake:
            self._is_closed = True
            if not finish_waiting:
                self._waiting.clear()
            self._wake.notify()
        self._thread.join()
        if waiting_on:
            waiting_on.stop()

    def _receive(self, call: Callable[[], object]) -> None:
        if not self._is_closed:
            call()

    def _serve(self) -> None:
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._waiting or self._is_closed)
                if not self._waiting:
                    return
                _, run = self._waiting.popitem(last=False)
            run()
