"""The Lab's plots."""

import html
from collections.abc import Mapping

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QSizePolicy

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.spectra import likeness
from galmorph_gui.ui import widgets
from galmorph_gui.ui.inspect.spectrum import FLOOR, heights, power_ticks
from galmorph_gui.ui.lab.page import shared
from galmorph_gui.ui.plots import pen, style_plot
from galmorph_gui.ui.theme import theme


class Chart(widgets.Card):
    """A titled plot with a line of text, which may be a legend, above it."""

    def __init__(self, title: str, x_title: str, y_title: str) -> None:
        super().__init__()
        self._axes = x_title, y_title
        self.title, self.note = widgets.text(title, "heading"), QLabel()
        self.note.setProperty("role", "muted")
        self.plot = pg.PlotWidget(enableMenu=False)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(x=False, y=False)
        self.plot.setMinimumSize(120, 80)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for side in ("left", "bottom"):
            self.plot.getAxis(side).setStyle(maxTickLevel=1, maxTextLevel=0)
        self.curves: list[pg.PlotCurveItem] = []
        layout = widgets.column(self.title, self.note, self.plot, margin=10, spacing=2)
        self.setLayout(shared(layout, 0, 0, 1))
        theme.changed.connect(self._restyle)
        self._restyle()

    def name_axes(self, x_title: str, y_title: str) -> None:
        if self._axes != (x_title, y_title):
            self._axes = x_title, y_title
            self._restyle()

    def draw(
        self, x: Array, lines: Mapping[str, tuple[Array, QColor]], *, fill: bool = False
    ) -> None:
        """Each line's values and colour, by its name in the legend."""
        while len(self.curves) > len(lines):
            self.plot.removeItem(self.curves.pop())
        while len(self.curves) < len(lines):
            self.curves.append(pg.PlotCurveItem(antialias=True))
            self.plot.addItem(self.curves[-1])
        for curve, (y, colour) in zip(self.curves, lines.values(), strict=True):
            wash = QColor(colour)
            wash.setAlpha(28)
            level = 0 if fill else None
            curve.setData(x, y, pen=pen(colour, width=2), fillLevel=level, brush=wash)
        self.note.setText(legend({name: colour for name, (_, colour) in lines.items()}))

    def _restyle(self) -> None:
        style_plot(self.plot, *self._axes)


class Agreement(Chart):
    """Each moment of one galaxy against the same moment of another."""

    def __init__(self, title: str, first: str, second: str) -> None:
        super().__init__(title, f"|Z| {first}", f"|Z| {second}")
        for side in ("left", "bottom"):
            self.plot.getAxis(side).setTicks(power_ticks(FLOOR, 3))
        self.points = pg.ScatterPlotItem(size=4, pen=None)
        self._equal = pg.InfiniteLine(angle=45)
        self.plot.addItem(self._equal)
        self.plot.addItem(self.points)
        self.plot.setRange(xRange=(FLOOR, 0), yRange=(FLOOR, 0), padding=0.04)

    def compare(self, first: Array | None, second: Array | None) -> None:
        self._equal.setPen(pen(theme.colours.muted, style=Qt.PenStyle.DotLine))
        if first is None or second is None:
            self.points.clear()
            self.note.setText("It needs two galaxies.")
            return
        x, y = heights(first), heights(second)
        seen = (x > FLOOR) | (y > FLOOR)
        self.points.setData(x[seen], y[seen], brush=theme.colours.accent)
        span = FLOOR, max(0, x.max(), y.max())
        self.plot.setRange(xRange=span, yRange=span, padding=0.04)
        correlation, change = likeness(first, second)
        self.note.setText(f"r = {correlation:.4f}; |Z| differs by {change:.2%}")


def legend(colours: Mapping[str, QColor]) -> str:
    return " &nbsp; ".join(
        f"<nobr><span style='color:{colour.name()}'>●</span>&nbsp;{html.escape(name)}</nobr>"
        for name, colour in colours.items()
    )
