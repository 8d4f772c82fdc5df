"""The image's histogram, with the black and white limits to drag."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt, Signal

from galmorph_gui.arrays import Array
from galmorph_gui.ui.plots import pen, style_plot
from galmorph_gui.ui.theme import theme


class Histogram(pg.PlotWidget):  # type: ignore[misc]
    dragged = Signal(tuple)

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedHeight(104)
        self.setMouseEnabled(x=True, y=False)
        self._counts = self.plot(stepMode="center", fillLevel=0, pen=None)
        self.region = pg.LinearRegionItem()
        self.addItem(self.region, ignoreBounds=True)
        self.region.sigRegionChanged.connect(self._report)
        theme.changed.connect(self._restyle)
        self._restyle()

    def show_values(self, edges: Array, counts: Array, limits: tuple[float, float]) -> None:
        self._counts.setData(edges, np.log10(counts + 1))
        with QSignalBlocker(self.region):
            self.region.setRegion(limits)
        self.setXRange(min(edges[0], limits[0]), max(edges[-1], limits[1]), 0.04)

    def _report(self) -> None:
        low, high = self.region.getRegion()
        if high > low:
            self.dragged.emit((low, high))

    def _restyle(self) -> None:
        style_plot(self, "pixel value", "lg count")
        colours = theme.colours
        self._counts.setFillBrush(colours.muted)
        self.region.setBrush(pg.mkBrush(colours.accent + "30"))
        self.region.setHoverBrush(pg.mkBrush(colours.accent + "48"))
        for line in self.region.lines:
            line.setPen(pen(colours.accent, width=2))
            line.setHoverPen(pen(colours.text, width=3))
