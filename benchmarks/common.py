"""What the benchmarks share. Run them one at a time, on an idle computer."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import psutil

DATA = Path(__file__).parents[2] / "shared" / "data"
IMAGES = sorted((DATA / "gz2" / "images").glob("*.jpg"))
GALMORPH = [sys.executable, "-m", "galmorph_gui"]


def scratch():
    """A temporary folder that also stands in for the user's data folder."""
    folder = tempfile.TemporaryDirectory()
    os.environ["GALMORPH_HOME"] = folder.name
    return folder


def median_seconds(work, repeats):
    work()
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def many_images(folder, count, sources=IMAGES):
    """A folder of `count` links to real images."""
    folder.mkdir()
    for number, image in enumerate(islice(cycle(sources), count)):
        (folder / f"{number}.jpg").symlink_to(image)
    return folder


def large_catalogue(path, rows):
    """The real galaxies, repeated with scatter and at new places."""
    import numpy as np
    import pandas as pd

    random = np.random.default_rng(0)
    table = pd.read_csv(DATA / "photometry" / "sdss_gz1.csv").query("split != 'test'")
    table = table.sample(rows, replace=True, random_state=0)
    for name in table.filter(regex="modelMag|petro"):
        table[name] = (table[name] + random.normal(0, 0.02, rows)).round(6)
    table["ra"], table["objid"] = (
        random.uniform(0, 360, rows).round(6),
        table["objid"] + np.arange(rows),
    )
    table.to_csv(path, index=False)
    return path


def megabytes(process):
    """The resident memory of a process and of each of its children."""
    try:
        return [each.memory_info().rss / 1e6 for each in (process, *process.children())]
    except psutil.Error:
        return [0]


def run_watched(*arguments):
    """Run a command; give its seconds, its largest process's memory, and that of all together."""
    started, largest, together = time.perf_counter(), 0, 0
    with psutil.Popen([*GALMORPH, *map(str, arguments)], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            sizes = megabytes(process)
            largest, together = max(largest, *sizes), max(together, sum(sizes))
            time.sleep(0.1)
    assert process.returncode == 0
    return time.perf_counter() - started, largest, together


def watch(window, title, action, is_done=None):
    """Time an action until the window is idle, and the longest that it kept the window waiting."""
    from PySide6.QtWidgets import QApplication

    started = turn = busy_until = time.perf_counter()
    action()
    worst = 0
    while turn - busy_until < 0.3:
        QApplication.processEvents()
        worst, turn = max(worst, time.perf_counter() - turn), time.perf_counter()
        if not (is_done() if is_done else window.session.is_idle):
            busy_until = turn
        time.sleep(0.001)
    print(f"{title}: done in {busy_until - started:.2f} s; worst stall {worst * 1e3:.0f} ms")
