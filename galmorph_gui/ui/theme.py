"""Colours, icons and the style sheet of the dark and the light theme."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QImage, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from galmorph_gui.class_colours import class_colour_code
from galmorph_gui.locations import RESOURCES


@dataclass(frozen=True)
class Colours:
    window: str
    panel: str
    raised: str
    line: str
    text: str
    muted: str
    accent: str
    warning: str
    edge: str  # of buttons and boxes
    chosen: str  # behind the selection that the keys act on


DARK = Colours(
    "#101218",
    "#181b23",
    "#252a36",
    "#303646",
    "#e7eaf0",
    "#959db0",
    "#6ea8ff",
    "#f2c261",
    "#252a36",
    "#2b4570",
)
LIGHT = Colours(
    "#e9ecf1",
    "#fbfcfd",
    "#e6eaf0",
    "#cbd1dc",
    "#1a1e27",
    "#596273",
    "#1f62d0",
    "#8a5a00",
    "#cbd1dc",
    "#c3d7f7",
)
SKY = "#06070a"  # behind images, in both themes


class _Theme(QObject):
    changed = Signal()
    colours = DARK

    def apply(self, *, dark: bool) -> None:
        self.colours = colours = DARK if dark else LIGHT
        role = QPalette.ColorRole
        palette = QPalette(QColor(colours.raised), QColor(colours.window))
        for roles, colour in {
            (role.WindowText, role.Text, role.ButtonText, role.ToolTipText): colours.text,
            (role.Base, role.HighlightedText, role.ToolTipBase): colours.panel,
            (role.Highlight, role.Accent, role.Link): colours.accent,
            (role.PlaceholderText,): colours.muted,
        }.items():
            for each in roles:
                palette.setColor(each, QColor(colour))
        QApplication.setStyle("Fusion")
        QApplication.setPalette(palette)
        sheet = Template((RESOURCES / "theme.qss").read_text("utf-8"))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setStyleSheet(sheet.substitute(asdict(colours), icons=_ICONS.as_posix()))
        self.changed.emit()


_ICONS = RESOURCES / "icons"
theme = _Theme()


@cache
def class_colour(name: str) -> QColor:
    return QColor(class_colour_code(name))


@cache
def icon(name: str, colour: str = "#8590a6") -> QIcon:
    """By default in a grey that suits both themes."""
    return QIcon(_drawn(name, colour))


def switch_icon(name: str) -> QIcon:
    """Blue while the switch is on."""
    made = QIcon(icon(name))
    made.addPixmap(_drawn(name, "#3f83ee"), state=QIcon.State.On)
    return made


def _drawn(name: str, colour: str) -> QPixmap:
    svg = (_ICONS / f"{name}.svg").read_text("utf-8").replace("#8590a6", colour)
    return QPixmap.fromImage(QImage.fromData(svg.encode()))


def class_dot(name: str) -> QIcon:
    return icon("dot", class_colour_code(name))


NO_PEN = Qt.PenStyle.NoPen
