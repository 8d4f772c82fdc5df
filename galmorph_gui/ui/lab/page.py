"""What the Lab's pages share."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QBoxLayout, QButtonGroup, QPushButton, QWidget

from galmorph_gui.ui import widgets


class Page(QWidget):
    """Redraws on these signals, but only while it can be seen."""

    lesson = ""

    def __init__(self, *signals: SignalInstance) -> None:
        super().__init__()
        for signal in signals:
            signal.connect(self.refresh_if_visible)

    def refresh(self) -> None:
        raise NotImplementedError

    def refresh_if_visible(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()


def shared(layout: QBoxLayout, *shares: int) -> QBoxLayout:
    """Divide a row or a column among its parts."""
    for position, share in enumerate(shares):
        layout.setStretch(position, share)
    return layout


def unbroken(prose: str) -> str:
    """Keeps small formulae on one line."""
    return prose.replace(" = ", "\u00a0=\u00a0").replace("|Z|", "|\u2060Z|")


def titled(title: str, *parts: widgets.Part) -> widgets.Card:
    return widgets.card(
        widgets.column(widgets.text(title, "heading"), *parts, margin=10, spacing=5)
    )


def segments(
    owner: QWidget, titles: Iterable[str], chosen: Callable[[int], object]
) -> list[QPushButton]:
    """Buttons of which one is down, at first the first."""
    group = QButtonGroup(owner)
    buttons = [widgets.button(each, partial(chosen, n), "class") for n, each in enumerate(titles)]
    for button in buttons:
        button.setCheckable(True)
        button.setStyleSheet("text-align: center; padding: 5px 12px; font-weight: 400")
        group.addButton(button)
    buttons[0].setChecked(True)
    return buttons
