"""The look that all plots share."""

import pyqtgraph as pg

from galmorph_gui.ui.theme import theme


def style_plot(plot: pg.PlotWidget, x_title: str, y_title: str) -> None:
    colours = theme.colours
    plot.setBackground(colours.panel)
    plot.hideButtons()
    for side, title in (("bottom", x_title), ("left", y_title)):
        axis = plot.getAxis(side)
        axis.setLabel(title, siPrefixEnableRanges=())  # or 0.4 would read 400 (×0.001)
        axis.updateAutoSIPrefix()
        axis.setPen(colours.line)
        axis.setTextPen(colours.muted)
