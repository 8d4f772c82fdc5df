"""How well one order's moments tell the open images' classes apart."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from galmorph_gui.morphology.zernike import DEFAULT_ORDER
from galmorph_gui.ui import widgets
from galmorph_gui.ui.actions import Actions
from galmorph_gui.ui.bars import Bars, share_bars
from galmorph_gui.ui.facts import Facts
from galmorph_gui.ui.lab.bench import HIDDEN, Bench
from galmorph_gui.ui.lab.census import GROUPINGS, LEAST_PER_CLASS, Census, Question, Tally
from galmorph_gui.ui.lab.density_charts import DensityCharts
from galmorph_gui.ui.lab.page import Page, shared, titled
from galmorph_gui.ui.theme import theme


class ClassesPage(Page):
    lesson = (
        "One number can already sort galaxies, roughly. Where two classes’ densities cross lies a "
        "boundary, and a class’s share of the total density is its probability (Figures 7 and 8)."
    )

    def __init__(self, bench: Bench, actions: Actions) -> None:
        session = bench.session
        super().__init__(session.collection.summary_changed, session.errand.changed, theme.changed)
        self._bench, self._session, self._actions = bench, session, actions
        self.census, self.tally = Census(session, self), Tally(None, 0, [])
        self._shown_order = 0
        self.order = widgets.slider("The order whose moments are summed", 0, DEFAULT_ORDER, 3)
        self._order_name = widgets.text(role="strong")
        self._order_name.setFixedWidth(self.fontMetrics().horizontalAdvance("Order 400"))
        self.grouping = widgets.choice(GROUPINGS, "Which classes to compare")
        self.people_only = QCheckBox("Only people’s labels")
        self.by_counts = QCheckBox("Priors from class sizes")
        options = self._order_name, self.order, self.grouping, self.people_only, self.by_counts
        top = widgets.card(widgets.row(*options, margin=10, spacing=12))
        self.charts, self.bars, self.boundaries = DensityCharts(), Bars(), Facts()
        self.value, self.summary = (widgets.text(role="muted", wrap=True) for _ in range(2))
        key = "Dashed lines change the likeliest class. Dotted ones part two less likely classes."
        side = widgets.sidebar(
            titled("This galaxy", self.value, self.bars),
            titled("Boundaries", self.boundaries, widgets.text(key, "muted", wrap=True)),
            titled("This order alone", self.summary, None),
        )
        self._results = QWidget()
        self._results.setLayout(widgets.row(self.charts, side))
        self.notice = widgets.text(role="notice", wrap=True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.proceed = widgets.button("", self._proceed, "primary")
        prompt = widgets.column(None, self.notice, widgets.row(None, self.proceed, None), None)
        self._body = QStackedWidget()
        self._body.addWidget(widgets.card(prompt))
        self._body.addWidget(self._results)
        self.setLayout(shared(widgets.column(top, self._body), 0, 1))
        for signal in (
            self.census.changed,
            self.order.valueChanged,
            self.grouping.currentIndexChanged,
            self.people_only.toggled,
            self.by_counts.toggled,
            session.collection.query_changed,
        ):
            signal.connect(self.refresh_if_visible)
        bench.judged.connect(self._mark)

    def measure(self) -> None:
        if self._session.collection.items:
            self._bench.use_open_image(True)
        self.census.measure()

    def refresh(self) -> None:
        session = self._session
        self.people_only.setEnabled(not session.collection.query.blind)
        self._order_name.setText(f"Order {self.order.value()}")
        question = Question(
            self.order.value(),
            self.grouping.currentText(),
            self._trusts_only_people,
            self.by_counts.isChecked(),
        )
        if question.people_only and self.tally.model_labelled:
            self._prompt("")  # at once, since it may be blind mode that asks
        count = self.census.unmeasured
        if not session.collection.items:
            self._prompt(
                "Open a folder of galaxies to see how their classes differ.", "Open a folder…"
            )
        elif count and session.errand.is_running:
            self._prompt("Working. The status bar shows how far it has come, and can cancel it.")
        elif count:
            self._prompt(
                "Measure the open images’ moments to see how their classes differ.\n"
                "They are kept, so this is slow only the first time.",
                f"Measure {count:,} image{'s' * (count > 1)}",
            )
        else:
            tally = partial(self.census.tally, question)
            session.inspector.opinion_lane.stream(
                "lab classes", tally, partial(self._show, question)
            )

    @property
    def _trusts_only_people(self) -> bool:
        return self._session.collection.query.blind or self.people_only.isChecked()

    def _proceed(self) -> None:
        self.measure() if self._session.collection.items else self._actions["open_folder"].trigger()

    def _prompt(self, words: str, offer: str = "") -> None:
        self.tally = Tally(None, 0, [])
        self.notice.setText(words)
        self.proceed.setText(offer)
        self.proceed.setVisible(bool(offer))
        self._body.setCurrentIndex(0)

    def _show(self, question: Question, tally: Tally) -> None:
        if question.people_only != self._trusts_only_people or not self.census.is_complete:
            return  # overtaken
        if (densities := tally.densities) is None:
            only = "Only people’s labels count now. " if question.people_only else ""
            self._prompt(
                f"This needs two classes with {LEAST_PER_CLASS} images each. {only}\n"
                "Label more in Inspect or Gallery, open more images, or choose other classes above."
            )
            return
        self.tally, self._shown_order = tally, question.order
        self.charts.draw(densities, question.order, by_counts=question.by_counts)
        places: dict[str, list[str]] = {}
        for each in densities.boundaries():
            places.setdefault(f"{each.below} → {each.above}", []).append(f"{each.value:.3f}")
        self.boundaries.set_facts({pair: ", ".join(values) for pair, values in places.items()})
        lines = [
            f"It sorts {densities.recall:.0%} of these same images rightly, with every class "
            f"weighted alike. A guess would get {1 / len(densities.counts):.0%}.",
            f"Model-labelled: {tally.model_labelled:,} of {sum(densities.counts.values()):,}.",
        ]
        if tally.left_out:
            lines += [f"Too few to draw: {', '.join(tally.left_out)}."]
        self.summary.setText("\n\n".join(lines))
        self._body.setCurrentWidget(self._results)
        self._mark()

    def _mark(self) -> None:
        bench, densities = self._bench, self.tally.densities
        if densities is None:
            return
        strengths = None if bench.is_blind else bench.verdict.strengths
        value = None if strengths is None else float(strengths[self._shown_order])
        shares = {} if value is None else densities.probabilities(value)
        self.charts.mark(value)
        self.bars.set_bars(share_bars(densities.counts, shares))
        if value is None:
            self.value.setText(HIDDEN if bench.is_blind else "No galaxy to mark")
        else:
            self.value.setText(f"√Σ|Z| = {value:.3f}" + ("" if shares else ", beyond every class"))
