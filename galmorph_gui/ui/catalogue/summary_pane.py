"""The counts of each type, the sample cuts, and the three-way method's boundaries."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout

from galmorph_gui.photometry.diagram import Boundaries, Corner
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.bars import Bars, count_bars
from galmorph_gui.ui.facts import Facts
from galmorph_gui.ui.state.catalogue import OpenCatalogue

_WHERE_FROM = (
    "The early corner is fitted to Galaxy Zoo 1. Those labels name no late spirals, so that "
    "corner gives them 35% of the late types, as Vavilova et al. found."
)


class SummaryPane(widgets.Card):
    def __init__(self, catalogue: OpenCatalogue) -> None:
        super().__init__()
        self._catalogue = catalogue
        self.total, self.counts, self.dropped = widgets.text(role="muted"), Bars(), Facts()
        top = widgets.row(widgets.text("Sample", "heading"), None, self.total)
        self.setLayout(widgets.column(top, self.counts, self.dropped, margin=10, spacing=5))
        catalogue.reviewed.connect(self._show)

    def _show(self) -> None:
        if review := self._catalogue.review:
            kept = int(review.is_kept.sum())
            self.total.setText(f"{kept:,} rows")
            self.counts.set_bars(count_bars(review.counts))
            others = {"Not classified": kept - sum(review.counts.values())}
            others["With an open image"] = len(review.images)
            facts = {name: count for name, count in others.items() if count}
            facts |= {f"Cut: {reason}": count for reason, count in review.dropped.items()}
            self.dropped.set_facts({name: f"{count:,}" for name, count in facts.items()})


class BoundariesPane(widgets.Card):
    def __init__(self, catalogue: OpenCatalogue, actions: Actions) -> None:
        super().__init__()
        self._catalogue = catalogue
        self.counts, grid = Bars(), QGridLayout()
        self.fields = [
            QDoubleSpinBox(prefix=prefix, decimals=3, minimum=-9, maximum=9, singleStep=0.01)
            for prefix in ("> ", "< ", "< ", "> ")
        ]
        for column, title in enumerate(("g − i", "R50/R90"), 1):
            grid.addWidget(widgets.text(title, "muted"), 0, column)
        for number, field in enumerate(self.fields):
            line, column = divmod(number, 2)
            name = ("early", "late-spiral")[line]
            if column == 0:
                grid.addWidget(widgets.text(name), line + 1, 0)
            field.setAccessibleName(f"{name}: {('colour', 'R50/R90')[column]}")
            field.setKeyboardTracking(False)
            field.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
            field.setMinimumWidth(60)
            field.valueChanged.connect(self._apply)
            grid.addWidget(field, line + 1, column + 1)
        heading = widgets.text("Diagram method", "heading")
        heading.setToolTip(widgets.tooltip(_WHERE_FROM))
        fit = widgets.button("Fit to a table…", actions["fit_boundaries"].trigger)
        reset = widgets.button("Reset", actions["reset_boundaries"].trigger)
        parts = heading, self.counts, grid, widgets.row(fit, reset, spacing=4), None
        self.setLayout(widgets.column(*parts, margin=10, spacing=5))
        catalogue.reviewed.connect(self._show)

    def _apply(self) -> None:
        values = [field.value() for field in self.fields]
        self._catalogue.set_boundaries(Boundaries(Corner(*values[:2]), Corner(*values[2:])))

    def _show(self) -> None:
        if review := self._catalogue.review:
            self.counts.set_bars(count_bars(review.diagram_counts))
        boundaries = self._catalogue.boundaries
        for field, value in zip(
            self.fields, (*boundaries.early, *boundaries.late_spiral), strict=True
        ):
            with QSignalBlocker(field):
                field.setValue(value)
