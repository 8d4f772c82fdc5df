"""How quickly the real window answers: stepping, the order slider, and 100,000 files."""

import copy
import gc
import time
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil
from common import DATA, many_images, megabytes, scratch
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QPixmapCache
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from galmorph_gui.ui.application import open_window


def until(is_done):
    """Run the event loop until then, paint, and give the seconds that it took."""
    started, loop, poll = time.perf_counter(), QEventLoop(), QTimer(interval=1)
    poll.timeout.connect(lambda: is_done() and loop.quit())
    poll.start()
    loop.exec()
    QApplication.processEvents()
    return time.perf_counter() - started


def rest(seconds):
    end = time.perf_counter() + seconds
    until(lambda: time.perf_counter() > end)


def report(title, seconds):
    middle, high, worst = np.percentile(seconds, [50, 95, 100]) * 1e3
    print(f"{title}: median {middle:.1f} ms, 95% under {high:.1f} ms, worst {worst:.1f} ms")


def step(window, move, pause):
    viewer = window.inspect.viewer
    started, before = time.perf_counter(), viewer.inspection
    move()
    until(lambda: viewer.inspection is not before)
    elapsed = time.perf_counter() - started
    rest(pause)
    return elapsed


def inspecting(window):
    window.session.open([str(DATA / "hart16" / "images")])
    until(lambda: window.session.is_idle and window.inspect.viewer.inspection)
    collection = window.session.collection
    places = iter(np.random.default_rng(0).permutation(range(60, 260, 4)).tolist())
    moves = {
        "Next galaxy": lambda: QTest.keyClick(window.inspect.filmstrip, Qt.Key.Key_Right),
        "A jump, not read ahead": lambda: collection.go_to(next(places)),
    }
    for title, move in moves.items():
        for pause, count in ((0.3, 30), (1, 15)):
            report(f"{title}, every {pause} s", [step(window, move, pause) for _ in range(count)])
    times = []
    for order in [*range(44, 0, -1), *range(46)]:
        started = time.perf_counter()
        window.inspect.reconstruction.slider.setValue(order)
        for _ in range(2):
            QApplication.processEvents()
        times.append(time.perf_counter() - started)
    report("Order slider", times)


def scrolling(title, view):
    """The gaps between the turns of a timer that scrolls a little, and now and then far."""
    bar, turns, timer = view.verticalScrollBar(), [], QTimer(interval=5)
    random = np.random.default_rng(0)

    def turn():
        turns.append(time.perf_counter())
        far = len(turns) % 40 == 0
        bar.setValue(int(random.integers(bar.maximum())) if far else bar.value() + bar.singleStep())

    timer.timeout.connect(turn)
    timer.start()
    rest(12)
    timer.stop()
    report(title, np.diff(turns))


def browsing(window, folder):
    grid, collection = window.gallery.grid, window.session.collection

    def is_drawn():
        items = [collection.shown[position] for position in grid.visible()]
        return items and all(QPixmapCache.find(ascii(item.path)) for item in items)

    window.commands["gallery"].trigger()
    rest(1)
    started = time.perf_counter()
    window.session.open([str(folder)])
    until(is_drawn)
    print(f"First {len(grid.visible())} of 100,000: {time.perf_counter() - started:.2f} s")
    scrolling("Scrolling the grid during the batch", grid)
    window.commands["table"].trigger()
    scrolling("Scrolling the table during the batch", window.gallery.table)
    window.commands["table"].trigger()
    window.session.batch.cancel()
    until(lambda: window.session.is_idle)
    # Give every file a result of its own, as a finished batch would.
    known = [item.result for item in collection.items if item.result]
    results = map(copy.deepcopy, cycle(known))
    collection.set_results(zip(collection.items, results, strict=False))
    gc.collect()
    window.commands["review_queue"].trigger()
    scrolling("Scrolling the review queue", grid)
    own, *helpers = megabytes(psutil.Process())
    print(f"Memory: {own:.0f} MB, and {sum(helpers):.0f} MB in helper processes")


if __name__ == "__main__":
    with scratch() as home:
        application = QApplication([])
        window = open_window([], None)
        until(lambda: window.session.manifest and window.session.is_idle)
        inspecting(window)
        browsing(window, many_images(Path(home, "many"), 100_000))
        window.close()
