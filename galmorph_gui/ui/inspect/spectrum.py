"""The Zernike spectrum: the magnitude of every moment, in order."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor

from galmorph_gui.arrays import Array
from galmorph_gui.ui import widgets
from galmorph_gui.ui.plots import style_plot
from galmorph_gui.ui.theme import theme

ORDER = 45
_P, _SLOT = np.tril_indices(ORDER + 1)
_X = _P + 0.9 * (_SLOT - _P / 2) / (_P + 1)  # each order gets the same width
_FLOOR = -4  # the axis runs from 10⁻⁴ to 1
_HINT = "hover to name a moment"


class Spectrum(widgets.Card):
    def __init__(self) -> None:
        super().__init__()
        self._magnitudes: Array | None = None
        self.readout = widgets.Elided("muted")
        self.plot = pg.PlotWidget(enableMenu=False)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(x=True, y=False)
        self.plot.setLimits(xMin=-1, xMax=ORDER + 1, minXRange=1)
        self.plot.setRange(xRange=(-1, ORDER + 1), yRange=(_FLOOR, 0.15), padding=0)
        self.plot.getAxis("bottom").setTickSpacing(5, 1)
        powers = ("10⁻⁴", "10⁻³", "10⁻²", "0.1", "1")
        self.plot.getAxis("left").setTicks([list(enumerate(powers, _FLOOR))])
        self.stems, self._tips = (pg.PlotCurveItem(connect="pairs") for _ in range(2))
        self._unused = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        self._marker = pg.ScatterPlotItem(size=7, pen=None)
        for item in (self.stems, self._tips, self._unused, self._marker):
            self.plot.addItem(item)
        top = widgets.row(widgets.text("Zernike spectrum", "heading"), None, self.readout)
        self.setLayout(widgets.column(top, self.plot, margin=10, spacing=4))
        self.plot.scene().sigMouseMoved.connect(self._hover)
        theme.changed.connect(self._recolour)
        self._recolour()
        self.set_order(ORDER)

    def set_moments(self, moments: Array | None) -> None:
        self._magnitudes = None if moments is None else np.abs(moments)
        self._marker.clear()
        self.readout.setText("" if moments is None else _HINT)
        if self._magnitudes is None:
            self.stems.setData([], [])
            self._tips.setData([], [])
            return
        ends = np.column_stack([np.full(len(_P), _FLOOR), _height(self._magnitudes)])
        self.stems.setData(_X.repeat(2), ends.ravel())
        self._tips.setData(_X.repeat(2), (ends[:, 1:] - [0.04, 0]).ravel())

    def set_order(self, order: int) -> None:
        """Fade the moments above an order."""
        self._unused.setRegion((order + 0.5, ORDER + 2))

    def _hover(self, position: QPointF) -> None:
        if self._magnitudes is None:
            return
        index = int(np.abs(_X - self.plot.getViewBox().mapSceneToView(position).x()).argmin())
        p, q = _P[index], 2 * _SLOT[index] - _P[index]
        self.readout.setText(f"p = {p}, q = {q}, |Z| = {self._magnitudes[index]:.3g}")
        self._marker.setData([_X[index]], _height(self._magnitudes[index : index + 1]))

    def _recolour(self) -> None:
        colours = theme.colours
        style_plot(self.plot, "order p", "|Z|")
        faint = QColor(colours.accent)
        faint.setAlpha(45)
        self.stems.setPen(faint)
        self._tips.setPen(colours.accent)
        self._marker.setBrush(colours.text)
        veil = QColor(colours.panel)
        veil.setAlpha(195)
        self._unused.setBrush(veil)


def _height(magnitudes: Array) -> Array:
    return np.asarray(np.log10(np.maximum(magnitudes, 10.0**_FLOOR)))
