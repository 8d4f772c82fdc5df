"""The Zernike spectrum: the magnitude of every moment, in order."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent

from galmorph_gui.arrays import Array
from galmorph_gui.morphology.spectra import P, Q
from galmorph_gui.morphology.zernike import DEFAULT_ORDER
from galmorph_gui.ui import widgets
from galmorph_gui.ui.plots import pen, style_plot
from galmorph_gui.ui.theme import theme

FLOOR = -4  # the axis starts at 10⁻⁴
_X = P + 0.45 * Q / (P + 1)  # each order gets the same width
_HINT = "click a moment to see it"
_KEYS = Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Return


class Spectrum(widgets.Card):
    """A moment that is clicked, or entered by key, shows in a popup unless `pops_up` is off."""

    picked = Signal(int)

    def __init__(
        self, title: str = "Zernike spectrum", *, top: int = 0, pops_up: bool = True
    ) -> None:
        """The axis reaches 10 to the power `top`, and further if a moment needs it."""
        super().__init__()
        self._moments: Array | None = None
        self._top, self._index = top, 0
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(title)
        self.readout = widgets.Elided("muted")
        self.plot = pg.PlotWidget(enableMenu=False)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(x=True, y=False)
        self.plot.setLimits(xMin=-1, xMax=DEFAULT_ORDER + 1, minXRange=1)
        self.plot.setRange(xRange=(-1, DEFAULT_ORDER + 1), yRange=(FLOOR, top + 0.3), padding=0)
        self.plot.getAxis("bottom").setTickSpacing(5, 1)
        self.plot.getAxis("left").setTicks(power_ticks(FLOOR, 3))
        self.stems, self._tips = (pg.PlotCurveItem(connect="pairs") for _ in range(2))
        self.overlay = pg.PlotCurveItem(connect="pairs")
        self._unused = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        self._marker = pg.ScatterPlotItem(size=7, pen=None)
        for item in (self.stems, self._tips, self.overlay, self._unused, self._marker):
            self.plot.addItem(item)
        heading = widgets.row(widgets.text(title, "heading"), None, self.readout)
        self.setLayout(widgets.column(heading, self.plot, margin=10, spacing=4))
        self.plot.scene().sigMouseMoved.connect(self._hover)
        self.plot.scene().sigMouseClicked.connect(self._click)
        self.plot.getViewBox().sigXRangeChanged.connect(self._weigh_stems)
        self.plot.getViewBox().sigResized.connect(self._weigh_stems)
        if pops_up:
            self.picked.connect(self._pop_up)
        theme.changed.connect(self._recolour)
        self._recolour()
        self.set_order(DEFAULT_ORDER)

    def set_moments(
        self, moments: Array | None, *, kept: Array | None = None, overlay: Array | None = None
    ) -> None:
        """Those not `kept` lose their stems. `overlay` is a second galaxy's moments."""
        self._moments = moments
        self._marker.clear()
        self.readout.setText("" if moments is None else _HINT)
        tips, others = heights(moments), heights(overlay)
        self.stems.setData(*_segments(FLOOR, tips if kept is None else np.where(kept, tips, FLOOR)))
        self._tips.setData(*_segments(tips - 0.04, tips))
        self.overlay.setData(*_segments(others - 0.02, others))
        self.plot.setYRange(FLOOR, np.max(np.r_[tips, others], initial=self._top) + 0.3, padding=0)
        self._weigh_stems()

    def set_order(self, order: int) -> None:
        """Fade the moments above an order."""
        self._unused.setRegion((order + 0.5, DEFAULT_ORDER + 2))

    def zoom_to(self, order: int) -> None:
        """Show only the first few orders."""
        self.plot.getAxis("bottom").setTickSpacing(1, 1)
        self.plot.setXRange(-0.5, order + 0.5, padding=0)

    def mark(self, index: int) -> None:
        self._index = index
        if self._moments is not None:
            size = abs(self._moments[index])
            self.readout.setText(f"p = {P[index]}, q = {Q[index]}, |Z| = {size:.3g}")
            self._marker.setData([_X[index]], heights(self._moments[index : index + 1]))

    def event(self, event: QEvent) -> bool:
        is_offer = event.type() == QEvent.Type.ShortcutOverride
        if is_offer and isinstance(event, QKeyEvent) and event.key() in _KEYS:
            event.accept()  # or else the arrows would step through the images
            return True
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.mark(self._index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        p = int(P[self._index])
        step = dict(zip(_KEYS, (-1, 1, p + 1, -p, 0), strict=True)).get(Qt.Key(event.key()))
        if step is None or self._moments is None:
            super().keyPressEvent(event)
        elif event.key() == Qt.Key.Key_Return:
            self.picked.emit(self._index)
        else:
            self.mark(min(max(self._index + step, 0), len(P) - 1))

    def _hover(self, position: QPointF) -> None:
        """The nearest tip on the screen, since stems can lie closer together than pixels."""
        if self._moments is not None:
            box = self.plot.getViewBox()
            point, (wide, high) = box.mapSceneToView(position), box.viewPixelSize()
            across, up = (_X - point.x()) / wide, (heights(self._moments) - point.y()) / high
            self.mark(int(np.hypot(across, up / 50).argmin()))

    def _click(self, event: Any) -> None:
        if self._moments is not None and event.button() == Qt.MouseButton.LeftButton:
            self._hover(event.scenePos())
            self.picked.emit(self._index)

    def _pop_up(self, index: int) -> None:
        from galmorph_gui.ui.lab.moment import MomentPopup

        if self._moments is not None:
            MomentPopup(self, self._moments, index).show()

    def _weigh_stems(self) -> None:
        """The more room each has, the bolder."""
        box = self.plot.getViewBox()
        low, high = box.viewRange()[0]
        shown = (low <= _X) & (high >= _X)
        tall = shown if self._moments is None else shown & (heights(self._moments) > FLOOR + 0.8)
        room, room_if_tall = (box.width() / max(1, each.sum()) for each in (shown, tall))
        colour = QColor(theme.colours.accent)
        colour.setAlpha(int(np.clip(110 * room_if_tall, 45, 255)))
        stem = pen(colour, width=int(np.clip(room / 5, 1, 7)))
        stem.setCapStyle(Qt.PenCapStyle.FlatCap)
        self.stems.setPen(stem)

    def _recolour(self) -> None:
        colours = theme.colours
        style_plot(self.plot, "order p", "|Z|")
        self._weigh_stems()
        self._tips.setPen(pen(colours.accent))
        self.overlay.setPen(pen(colours.warning, width=2))
        self._marker.setBrush(colours.text)
        veil = QColor(colours.panel)
        veil.setAlpha(195)
        self._unused.setBrush(veil)


def heights(moments: Array | None) -> Array:
    """On the logarithmic axis."""
    magnitudes = np.abs([] if moments is None else moments).astype(float)
    return np.asarray(np.log10(np.maximum(magnitudes, 10.0**FLOOR)))


def _segments(bottoms: Array | float, tops: Array) -> tuple[Array, Array]:
    ends = np.column_stack(np.broadcast_arrays(bottoms, tops))
    return _X[: len(tops)].repeat(2), ends.ravel()


def power_ticks(low: int, high: int) -> list[list[tuple[int, str]]]:
    """For an axis of logarithms."""
    raised = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
    powers = range(low, high + 1)
    return [[(n, f"{10.0**n:g}" if n > -2 else "10" + str(n).translate(raised)) for n in powers]]
