"""One catalogue row's type, with the values that it rests on and its flags in plain words."""

from typing import TYPE_CHECKING

from galmorph_gui.photometry.flags import FLAGS
from galmorph_gui.photometry.types import EARLY, LATE, TYPES
from galmorph_gui.ui import widgets
from galmorph_gui.ui.bars import Bars, share_bars
from galmorph_gui.ui.facts import Facts

if TYPE_CHECKING:
    from galmorph_gui.classify.photometric import Answers

_FACTS = {
    "M_r": ("M_r", "{:.2f}"),
    "g-i": ("g − i, rest frame", "{:.2f}"),
    "R50/R90": ("R50/R90", "{:.3f}"),
    "redshift": ("Redshift", "{:.4f}"),
}


class PhotometryPane(widgets.Card):
    def __init__(self, *below: widgets.Part) -> None:
        super().__init__()
        self.verdict, self.bars, self.facts = widgets.text(role="strong"), Bars(), Facts()
        self.flags = widgets.text(role="warning", wrap=True)
        top = widgets.row(widgets.text("Photometry", "heading"), None, self.verdict)
        parts = top, self.bars, self.facts, self.flags, *below
        self.setLayout(widgets.column(*parts, margin=10, spacing=5))
        self.show_row(None, None)

    def show_row(self, answers: Answers | None, row: int | None, remark: str = "") -> None:
        shares, facts, warnings, verdict = {}, {}, [remark], ""
        if answers and row is not None:
            catalogue, p_early = answers.catalogue, answers.p_early[row]
            warnings += [catalogue.errors[row], *(FLAGS[name] for name in answers.flags_of(row))]
            verdict = "Not classified"
            if catalogue.is_usable[row]:
                verdict = "Early type" if p_early > 0.5 else "Late type"
                shares = {EARLY: p_early, LATE: 1 - p_early}
                facts = {
                    title: form.format(catalogue.quantities[name][row]).replace("-", "−")
                    for name, (title, form) in _FACTS.items()
                    if name in catalogue.quantities
                }
                facts["Model"] = answers.model.partition("@")[0]
        self.verdict.setText(verdict)
        self.bars.set_bars(share_bars(TYPES, shares))
        self.facts.set_facts(facts)
        self.flags.setText("\n".join(filter(None, warnings)))
        self.flags.setVisible(bool(self.flags.text()))
