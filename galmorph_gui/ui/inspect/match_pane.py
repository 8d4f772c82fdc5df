"""What the open catalogue says about the image on screen."""

from galmorph_gui.ui.photometry_pane import PhotometryPane
from galmorph_gui.ui.state.session import Session


class MatchPane(PhotometryPane):
    """Hidden while the image has no row, and in blind mode."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.hide()
        session.inspector.inspected.connect(self._show)
        session.catalogue.reviewed.connect(self._show)
        session.collection.query_changed.connect(self._show)

    def _show(self) -> None:
        review, inspection = self._session.catalogue.review, self._session.inspector.inspection
        row = review.rows_of.get(inspection.item) if review and inspection else None
        self.setVisible(row is not None and not self._session.collection.query.blind)
        if review and inspection:
            remark = "This disagrees with the image." * inspection.item.photometry_disagrees
            self.show_row(review.answers, row, remark)
