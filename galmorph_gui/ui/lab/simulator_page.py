"""The galaxy, its reconstruction, its spectrum and the models' answers."""

from galmorph_gui.classify.prediction import FLAGS, Prediction
from galmorph_gui.morphology.cutout import CUTOUT_SIZE
from galmorph_gui.morphology.scene import magnitude
from galmorph_gui.morphology.spectra import Q, power_share
from galmorph_gui.ui import widgets
from galmorph_gui.ui.bars import Bars, in_brief, share_bars
from galmorph_gui.ui.facts import Facts
from galmorph_gui.ui.inspect.reconstruction import Reconstruction
from galmorph_gui.ui.inspect.spectrum import Spectrum
from galmorph_gui.ui.lab.bench import HIDDEN, Bench
from galmorph_gui.ui.lab.page import Page, shared, titled
from galmorph_gui.ui.lab.specimen import Specimen


class Answers(widgets.Card):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.label, self.bars, self.others = widgets.Elided("heading"), Bars(), Facts()
        self.others.setToolTip("The paper’s models have learnt only from real survey pictures")
        self.warning = widgets.Elided("warning")
        parts = self.label, self.bars, self.others, self.warning, None
        self.setLayout(widgets.column(*parts, margin=10, spacing=4))
        bench.judged.connect(self._show)

    def _show(self) -> None:
        bench, manifest = self._bench, self._bench.session.manifest
        if manifest is None:
            return
        predictions = {} if bench.is_blind else bench.verdict.predictions
        chosen = predictions.get(manifest.name, Prediction())
        is_coming = bench.specimen and not predictions
        answer = f"{manifest.name}: {chosen.label or ('…' if is_coming else 'no answer')}"
        self.label.setText(HIDDEN if bench.is_blind else answer)
        self.bars.set_bars(share_bars(manifest.classes, chosen.probabilities))
        others = [each.name for each in bench.session.shelf.others()]
        self.others.set_facts({name: in_brief(predictions.get(name)) for name in others})
        self.warning.setText(", ".join(chosen.flags))
        self.warning.setToolTip("\n".join(FLAGS[flag] for flag in chosen.flags))


class SimulatorPage(Page):
    lesson = (
        "Zernike moments describe an image as a sum of patterns on a disc. The order p says how "
        "fine a pattern is, and the repetition q how often it repeats around the centre."
    )

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench.changed)
        self._bench = bench
        self.reconstruction, self.spectrum = Reconstruction(), Spectrum(top=1)
        self.reconstruction.cutout.title = "Galaxy"
        self.reconstruction.cutout.setToolTip("The image that the moments describe")
        self.reconstruction.slider.valueChanged.connect(self.spectrum.set_order)
        self.answers, self.physics = Answers(bench), Facts()
        physics = titled("What the moments hold", self.physics, None)
        physics.setToolTip(
            "πZ₀⁰ is the light inside the disc. Sérsic’s formula gives it without the image.\n"
            "Magnitudes have a zero point of 25."
        )
        for card in (self.answers, physics):
            card.setFixedWidth(16 * self.fontMetrics().height())
        below = widgets.row(self.spectrum, physics, self.answers)
        self.setLayout(shared(widgets.column(self.reconstruction, below), 9, 5))

    def refresh(self) -> None:
        specimen = self._bench.specimen
        if specimen:
            self.reconstruction.set_galaxy(specimen.grey, specimen.moments, specimen.tone)
        else:
            self.reconstruction.set_analysis(None)
        self.spectrum.set_moments(specimen.moments if specimen else None)
        self.physics.set_facts(_physics(specimen) if specimen else {})


def _physics(specimen: Specimen) -> dict[str, str]:
    kinds = {
        "Power in q = 0": Q == 0,
        "in other even q": (Q != 0) & (Q % 2 == 0),
        "in odd q": Q % 2 == 1,
    }
    facts = {name: f"{power_share(specimen.moments, kind):.1%}" for name, kind in kinds.items()}
    if scene := specimen.scene:
        inside = scene.flux(CUTOUT_SIZE / 2)
        facts |= {
            "Flux from πZ₀⁰": f"{specimen.flux:,.0f}",
            "by Sérsic, in the disc": f"{inside:,.0f}",
            "by Sérsic, in all": f"{scene.flux():,.0f}",
            "Magnitude from πZ₀⁰": f"{magnitude(specimen.flux):.3f}" if specimen.flux > 0 else "",
            "by Sérsic": f"{magnitude(inside):.3f}",
        }
    return facts
