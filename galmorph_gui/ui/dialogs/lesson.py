"""How a head that learnt from the user's labels does, with the choice to use it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from galmorph_gui.ui import widgets
from galmorph_gui.ui.facts import Facts

if TYPE_CHECKING:
    from galmorph_gui.training.quick.lesson import Lesson

_FEW = 20
_ABOUT = (
    "Each label was predicted by a head that had not seen it. {caveat}"
    "It becomes a new model in the menu, and galmorph stays as it is."
)


class LessonDialog(QDialog):
    def __init__(self, lesson: Lesson, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Learn from my labels")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dataset = lesson.dataset
        self.before = widgets.text(
            "–" if lesson.before is None else f"{lesson.before:.0%}", "title"
        )
        self.after = widgets.text(f"{lesson.after:.0%}", "title")
        scores = [
            widgets.card(widgets.column(widgets.text(title, "muted"), figure, margin=12, spacing=0))
            for title, figure in (
                ("Right before, by galmorph", self.before),
                ("Right after", self.after),
            )
        ]
        (counts := Facts()).set_facts({n: f"{k:,}" for n, k in dataset.counts.most_common(12)})
        caveat = "So few give only a rough figure. " * (len(dataset.examples) < _FEW)
        about = widgets.text(
            " ".join([_ABOUT.format(caveat=caveat), *dataset.notes]), "muted", wrap=True
        )
        self.use = widgets.button("Use the new model", self.accept, "primary")
        buttons = widgets.row(None, widgets.button("Discard", self.reject), self.use)
        heading = widgets.text(f"On {len(dataset.examples):,} labelled images", "heading")
        self.setLayout(
            widgets.column(
                heading, widgets.row(*scores), counts, about, buttons, margin=16, spacing=10
            )
        )
        self.setFixedWidth(420)
