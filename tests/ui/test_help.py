from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from galmorph_gui.ui.application import report_surprise
from galmorph_gui.ui.commands.help import Keys, Manual
from galmorph_gui.ui.dialogs.surprises import SurpriseDialog


def test_the_manual_the_keys_and_an_unexpected_error(launch, samples, home):
    user = launch(samples)
    user.press("F1")
    manual = user.window.findChild(Manual)
    assert (
        manual.page.toPlainText().startswith("A five-minute tour") and manual.contents.count() > 10
    )
    user.press("Ctrl+/")
    tree = user.window.findChild(Keys).tree
    assert tree.findItems("spiral", Qt.MatchFlag.MatchRecursive)[0].text(1) == "1"

    for _ in range(3):
        report_surprise(user.window, ValueError("<b>100%s</b>"))
    (dialog,) = user.window.findChildren(SurpriseDialog)
    dialog._copy()
    assert "ValueError: <b>100%s</b>" in QApplication.clipboard().text()
    assert (home / "errors.log").read_text().count("<b>100%s</b>") == 1
    user.press("2")
    assert user.labels[0] == "elliptical"
