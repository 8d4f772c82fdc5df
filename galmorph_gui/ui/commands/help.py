"""The Help menu: the manual, the keys, and what GalMorph is made of."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, QUrl
from PySide6.QtGui import QImage, QKeySequence, QTextDocument
from PySide6.QtWidgets import (
    QDialog,
    QListWidget,
    QTextBrowser,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from galmorph_gui.locations import MANUAL
from galmorph_gui.ui import dialogs, widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.state.session import Session

_PICTURE_WIDTH = 720
_FIRST_PAGES = ("tour", "window")


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Pictures shrink to fit."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        picture = QImage(str(MANUAL / QUrl(name).fileName()))
        ratio, smooth = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
        picture = picture.scaledToWidth(round(_PICTURE_WIDTH * ratio), smooth)
        picture.setDevicePixelRatio(ratio)
        return picture


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("GalMorph manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.contents, self.page = QListWidget(), _Page()
        files = sorted(MANUAL.glob("*.md"), key=lambda file: (file.stem not in _FIRST_PAGES, file))
        self.contents.addItems([_title(file) for file in files])
        self.contents.setFixedWidth(220)
        self.contents.currentRowChanged.connect(
            lambda row: self.page.setSource(QUrl.fromLocalFile(files[row]))
        )
        self.page.document().setDocumentMargin(18)
        self.setLayout(widgets.row(self.contents, self.page, margin=10))
        self.resize(1080, 680)
        self.contents.ensurePolished()  # or its rows are laid out without the theme's padding
        self.contents.doItemsLayout()
        self.contents.setCurrentRow(0)


class Keys(QDialog):
    def __init__(self, actions: Actions, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        (bold := self.font()).setBold(True)
        for title, menu in actions.menus.items():
            group = QTreeWidgetItem(self.tree, [title])
            group.setFont(0, bold)
            for action in menu.actions():
                keys = [
                    key.toString(QKeySequence.SequenceFormat.NativeText)
                    for key in action.shortcuts()
                ]
                if keys:
                    QTreeWidgetItem(group, [action.text().replace("&&", "&"), "  or  ".join(keys)])
        self.tree.expandAll()
        self.tree.setColumnWidth(0, self.tree.sizeHintForColumn(0) + 32)
        self.setLayout(widgets.column(self.tree, margin=10))
        self.resize(520, 640)


class HelpCommands(QObject):
    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        actions.on("manual", lambda: Manual(window).show())
        actions.on("keys", lambda: Keys(actions, window).show())
        actions.on("about", self._about)

    def _about(self) -> None:
        from importlib.metadata import version

        session = self._session
        lines = [f"GalMorph {version('galmorph-gui')}, under the BSD 3-Clause licence."]
        lines += [f"Project: {session.store.path}"]
        if manifest := session.manifest:
            lines += ["", manifest.identity, manifest.description, manifest.training_data]
            lines += [f"It runs on: {session.inspector.device}", ""]
            lines += [f"{name}: {note}" for name, note in manifest.class_notes.items()]
            lines += ["", *manifest.credits]
        dialogs.show_text(self._window, "About GalMorph", "\n".join(lines))


def _title(page: Path) -> str:
    return page.read_text("utf-8").partition("\n")[0].removeprefix("# ")
