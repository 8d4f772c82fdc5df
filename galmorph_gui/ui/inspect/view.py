"""How the Inspect view's panes are laid out and joined."""

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.gallery.grid import Grid
from galmorph_gui.ui.inspect.classification_pane import ClassificationPane
from galmorph_gui.ui.inspect.image_pane import ImagePane
from galmorph_gui.ui.inspect.match_pane import MatchPane
from galmorph_gui.ui.inspect.reconstruction import Reconstruction
from galmorph_gui.ui.inspect.shape_pane import ShapePane
from galmorph_gui.ui.inspect.spectrum import Spectrum
from galmorph_gui.ui.inspect.viewer import Viewer
from galmorph_gui.ui.inspect.votes_pane import VotesPane
from galmorph_gui.ui.label_pane import LabelPane
from galmorph_gui.ui.state.session import Session


class InspectView(widgets.View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._inspector = session.inspector
        self.filmstrip = Grid(session, side=104, columns=1)
        self.viewer = Viewer(session, actions)
        self.spectrum, self.reconstruction = Spectrum(), Reconstruction()
        self.classification = ClassificationPane(session)
        self.photometry = MatchPane(session)
        self.labels = LabelPane(session, actions)
        self.votes = VotesPane(session)
        self.shape = ShapePane(session)
        self.image = ImagePane(session, actions)

        moments = QWidget()
        moments.setLayout(below := widgets.row(self.spectrum, self.reconstruction))
        below.setStretch(0, 1)
        below.setStretch(1, 1)
        self.measurements = widgets.sidebar(self.image, self.shape, lines=18)
        (upper := QWidget()).setLayout(widgets.row(self.viewer, self.measurements))
        self.splitter = widgets.splitter(upper, moments)
        side = widgets.sidebar(self.classification, self.photometry, self.labels, self.votes, None)
        self.setLayout(widgets.row(self.filmstrip, self.splitter, side))
        self.main = self.filmstrip

        session.settings.keep("inspect_splitter", self.splitter)
        actions["measurements"].toggled.connect(self.measurements.setVisible)
        slider = self.reconstruction.slider
        slider.valueChanged.connect(self.spectrum.set_order)
        actions.on("lower_order", lambda: slider.setValue(slider.value() - 1))
        actions.on("higher_order", lambda: slider.setValue(slider.value() + 1))
        session.inspector.inspected.connect(self._show_moments)
        session.inspector.opinions_changed.connect(self._lay_out)

    def _lay_out(self) -> None:
        """At once, so that a new image takes fewer paintings."""
        for _ in range(3):  # each level of layouts asks the one above it
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        for plot in (self.viewer.canvas, self.spectrum.plot):
            plot.scene().prepareForPaint()
            QCoreApplication.sendPostedEvents(plot.scene(), QEvent.Type.MetaCall)

    def showEvent(self, event: QShowEvent) -> None:
        self._inspector.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._inspector.watch(False)

    def _show_moments(self) -> None:
        inspection = self._inspector.inspection
        analysis = inspection.analysis if inspection else None
        self.spectrum.set_moments(analysis.moments if analysis else None)
        self.reconstruction.set_analysis(analysis)
