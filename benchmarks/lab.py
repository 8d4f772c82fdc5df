"""How quickly the Lab follows its sliders, and how long it takes to measure 2,000 images."""

import time
from pathlib import Path

import numpy as np
from common import many_images, scratch
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from window import report, rest, until

from galmorph_gui.ui.application import open_window


def nudging(title, window, slider):
    """From one move of a slider to the painted picture, the chosen model's answer, and all."""
    bench, pictures, answers, opinions = window.lab.bench, [], [], []
    for _ in range(30):
        specimen, verdict, started = bench.specimen, bench.verdict, time.perf_counter()
        slider.setValue(slider.value() + 1)
        until(lambda before=specimen: bench.specimen is not before)
        pictures.append(time.perf_counter() - started)
        until(lambda before=verdict: bench.verdict is not before)
        answers.append(time.perf_counter() - started)
        until(lambda: window.session.is_idle)
        opinions.append(time.perf_counter() - started)
    report(f"{title}, slider to picture", pictures)
    report(f"{title}, slider to the chosen model", answers)
    report(f"{title}, slider to every model", opinions)


def dragging(title, window, slider):
    """The gaps between pictures while a slider moves 60 times a second."""
    frames, timer = [], QTimer(interval=16)
    timer.timeout.connect(lambda: slider.setValue((slider.value() + 1) % slider.maximum()))
    link = window.lab.bench.changed.connect(lambda: frames.append(time.perf_counter()))
    timer.start()
    rest(2)
    timer.stop()
    window.lab.bench.disconnect(link)
    report(f"{title}, between pictures in a drag", np.diff(frames))
    until(lambda: window.session.is_idle)


def measuring(window, folder):
    window.session.open([str(folder)])
    until(lambda: window.session.is_idle)
    page = window.lab.classes
    for title in ("Measuring 2,000 images", "Again, from the cache"):
        window.commands["lab_measure"].trigger()
        print(f"{title}: {until(lambda: window.session.is_idle):.1f} s")
    times = []
    for order in range(10, 30):
        started, before = time.perf_counter(), page.tally
        page.order.setValue(order)
        until(lambda before=before: page.tally is not before)
        times.append(time.perf_counter() - started)
    report("Order slider to densities", times)


if __name__ == "__main__":
    with scratch() as home:
        application = QApplication([])
        window = open_window([], None)
        until(lambda: window.session.manifest and window.session.is_idle)
        started = time.perf_counter()
        window.commands["lab"].trigger()
        until(lambda: window.lab.bench.specimen)
        print(f"Opening the Lab: {time.perf_counter() - started:.2f} s")
        until(lambda: window.session.is_idle)
        rotation = window.lab.controls.simulator.sliders["rotation"]
        for title, command in (
            ("Simulator", "lab_simulator"),
            ("Basis", "lab_basis"),
            ("Compare", "lab_pin"),
        ):
            window.commands[command].trigger()
            nudging(title, window, rotation)
            dragging(title, window, rotation)
        measuring(window, many_images(Path(home, "many"), 2000))
        window.close()
