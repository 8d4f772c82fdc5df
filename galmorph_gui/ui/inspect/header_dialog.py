"""A FITS header that can be searched."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from galmorph_gui.ui import widgets


class HeaderDialog(QDialog):
    def __init__(self, title: str, cards: list[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._cards = cards
        self.search, self.count = (
            widgets.field("Keyword, value or comment"),
            widgets.text(role="muted"),
        )
        self.page = QPlainTextEdit(readOnly=True)
        self.page.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        foot = widgets.row(self.count, None, widgets.button("Close", self.close))
        self.setLayout(widgets.column(self.search, self.page, foot, margin=12))
        self.resize(self.page.fontMetrics().horizontalAdvance("x" * 90), 520)
        self.search.textChanged.connect(self._filter)
        self._filter("")

    def _filter(self, text: str) -> None:
        found = [card for card in self._cards if text.strip().casefold() in card.casefold()]
        self.page.setPlainText("\n".join(found))
        self.count.setText(f"{len(found):,} of {len(self._cards):,} cards")
