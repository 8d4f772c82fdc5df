"""The classes' densities above their probabilities, with the boundaries and one galaxy marked."""

from typing import TYPE_CHECKING

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from galmorph_gui.ui import widgets
from galmorph_gui.ui.lab.charts import Chart
from galmorph_gui.ui.lab.page import shared
from galmorph_gui.ui.plots import pen
from galmorph_gui.ui.theme import class_colour, theme

if TYPE_CHECKING:
    from galmorph_gui.training.densities import Densities


class DensityCharts(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.density = Chart("Density of each class", "", "")
        self.posterior = Chart("Probability by Bayes’ rule", "", "")
        self.density.note.setWordWrap(True)
        self.posterior.note.hide()
        self.marks = [pg.InfiniteLine(label="this galaxy"), pg.InfiniteLine()]
        self.marks[0].label.setPosition(0.96)
        self._lines: list[tuple[Chart, pg.InfiniteLine]] = []
        for chart, mark in zip(self._charts, self.marks, strict=True):
            mark.setZValue(1)
            chart.plot.addItem(mark, ignoreBounds=True)
            chart.plot.getAxis("left").setWidth(3.4 * self.fontMetrics().height())
        self.setLayout(shared(widgets.column(*self._charts), 3, 2))

    @property
    def _charts(self) -> tuple[Chart, Chart]:
        return self.density, self.posterior

    def draw(self, densities: Densities, order: int, *, by_counts: bool) -> None:
        for chart, line in self._lines:
            chart.plot.removeItem(line)
        self._lines = []
        grid, boundaries = densities.grid, densities.boundaries()
        for chart, rows, y_title in (
            (self.density, densities.curves, "density × prior" if by_counts else "density"),
            (self.posterior, densities.posteriors, "probability"),
        ):
            lines = {
                f"{name} ({count:,})": (row, class_colour(name))
                for (name, count), row in zip(densities.counts.items(), rows, strict=True)
            }
            chart.draw(grid, lines, fill=chart is self.density)
            chart.name_axes(f"√Σ|Z| over the moments of order {order}", y_title)
            top = 1.12 * rows.max() if chart is self.density else 1.05
            chart.plot.setRange(xRange=grid[[0, -1]], yRange=(0, top), padding=0)
            for boundary in boundaries:
                style = Qt.PenStyle.DashLine if boundary.decides else Qt.PenStyle.DotLine
                colour = theme.colours.warning if boundary.decides else theme.colours.muted
                line = pg.InfiniteLine(boundary.value, pen=pen(colour, style=style))
                chart.plot.addItem(line, ignoreBounds=True)
                self._lines.append((chart, line))

    def mark(self, value: float | None) -> None:
        self.marks[0].label.setColor(theme.colours.text)
        self.marks[0].label.fill = pg.mkBrush(theme.colours.raised)
        for mark in self.marks:
            mark.setVisible(value is not None)
            mark.setPen(pen(theme.colours.text, width=2))
            mark.setValue(value or 0)
