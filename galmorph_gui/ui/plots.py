"""The look that all plots share."""

import pyqtgraph as pg

from galmorph_gui.ui.theme import theme


def style_plot(plot: pg.PlotWidget, x_title: str, y_title: str) -> None:
    colours = theme.colours
    plot.setBackground(colours.panel)
    plot.hideButtons()
    for side, title in (("bottom", x_title), ("left", y_title)):
        axis = plot.getAxis(side)
        axis.setSIPrefixEnableRanges(())  # merely switching prefixes off can leave 0.4 as 400
        axis.setLabel(title)
        axis.setPen(colours.line)
        axis.setTextPen(colours.muted)
