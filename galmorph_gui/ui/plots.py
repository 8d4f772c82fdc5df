"""The look that all plots share."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtGui import QColor, QGuiApplication, QPen

from galmorph_gui.ui.theme import theme


def style_plot(plot: pg.PlotWidget, x_title: str, y_title: str) -> None:
    colours = theme.colours
    plot.setBackground(colours.panel)
    plot.hideButtons()
    for side, title in (("bottom", x_title), ("left", y_title)):
        axis = plot.getAxis(side)
        axis.setLabel(title, siPrefixEnableRanges=())  # or 0.4 would read 400 (×0.001)
        axis.updateAutoSIPrefix()
        axis.setPen(pen(colours.line))
        axis.setTextPen(colours.muted)


def pen(colour: str | QColor, width: float = 1, **style: Any) -> QPen:
    """In points: pyqtgraph's own are in pixels, and so fade away on a dense screen."""
    made: QPen = pg.mkPen(
        colour, width=width * QGuiApplication.primaryScreen().devicePixelRatio(), **style
    )
    return made
