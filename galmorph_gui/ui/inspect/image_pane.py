"""Facts about the image and its source, and the FITS header."""

from galmorph_gui.tables.columns import valid_text
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.facts import Facts
from galmorph_gui.ui.inspect.header_dialog import HeaderDialog
from galmorph_gui.ui.state.session import Session


class ImagePane(widgets.Card):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._inspector, self._header = session.inspector, actions["header"]
        self.facts = Facts()
        top = widgets.row(widgets.text("Image", "heading"), None, widgets.tool(self._header))
        self.setLayout(layout := widgets.column(top, self.facts, spacing=0))
        layout.setContentsMargins(10, 6, 10, 8)
        actions.on("header", self._show_header)
        session.inspector.inspected.connect(self._show)

    def _show(self) -> None:
        inspection = self._inspector.inspection
        image = inspection and inspection.image
        self._header.setEnabled(bool(image and image.is_fits))
        facts = dict.fromkeys(("Size", "Source radius", "RA, Dec"), "–")  # so that nothing jumps
        if inspection and image:
            height, width = image.pixels.shape[:2]
            kind = "colour" if image.pixels.ndim == 3 else "grey"
            hdu = f", HDU {image.hdu}" if image.is_fits else ""
            facts["Size"] = f"{width:,} × {height:,}, {kind}{hdu}"
            if inspection.analysis:
                facts["Source radius"] = f"{inspection.analysis.source.radius:.0f} pixels"
            if inspection.result.ra is not None:
                facts["RA, Dec"] = f"{inspection.result.ra:.5f}°, {inspection.result.dec:+.5f}°"
        self.facts.set_facts(facts)

    def _show_header(self) -> None:
        inspection = self._inspector.inspection
        if inspection and inspection.image and inspection.image.header is not None:
            cards = [card.image.rstrip() for card in inspection.image.valid_header().cards]
            HeaderDialog(valid_text(inspection.item.name), cards, self).show()
