"""Small questions and reports. The larger dialogs have a file each."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QInputDialog,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)

from galmorph_gui.classify.manifest import Manifest
from galmorph_gui.classify.storage import REPORT_FILE
from galmorph_gui.tables.columns import valid_text
from galmorph_gui.ui import widgets

TABLES = "CSV (*.csv);;FITS (*.fits);;VOTable (*.vot);;ECSV (*.ecsv);;Parquet (*.parquet)"


def save_path(
    parent: QWidget, title: str, name: str, kinds: str, *, confirm: bool = True
) -> Path | None:
    """A name typed without an extension gets that of the chosen kind."""
    dialog = QFileDialog(parent, title, "", kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not confirm)
    dialog.selectFile(name)

    def follow(kind: str) -> None:
        dialog.setDefaultSuffix(kind.rpartition(".")[2].rstrip(")"))

    follow(kinds.partition(";;")[0])
    dialog.filterSelected.connect(follow)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if chosen and not chosen.suffix[1:].isalpha():  # Qt takes the end of `z0.1` for an extension
        chosen = chosen.with_name(f"{chosen.name}.{dialog.defaultSuffix()}")
        if chosen.exists():  # the dialog did not see this name, so it could not warn
            return save_path(parent, title, str(chosen), kinds, confirm=confirm)
    return chosen


def ask_text(parent: QWidget, title: str, question: str, answer: str = "") -> str:
    """Empty if the user declines."""
    answer, is_given = QInputDialog.getText(parent, title, question, text=answer)
    return answer.strip() if is_given else ""


def confirm(parent: QWidget, title: str, question: str) -> bool:
    kind = QMessageBox.StandardButton
    box = QMessageBox(QMessageBox.Icon.Question, title, question, kind.Yes | kind.No, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(kind.No)
    is_yes = box.exec() == kind.Yes
    box.deleteLater()
    return is_yes


def show_text(parent: QWidget, title: str, content: str) -> None:
    """Plain text that can be copied, beside the main window."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    page = QPlainTextEdit(valid_text(content), readOnly=True)
    close = widgets.button("Close", dialog.close)
    dialog.setLayout(widgets.column(page, widgets.row(None, close), margin=12))
    lines = min(30, content.count("\n") + 12)
    dialog.resize(
        page.fontMetrics().horizontalAdvance("x" * 90), lines * page.fontMetrics().height()
    )
    dialog.show()


def open_report(manifest: Manifest) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(manifest.folder / REPORT_FILE))
