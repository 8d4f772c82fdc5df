"""The model's answer: its label, a bar for each class, and its flags in plain words."""

from galmorph_gui.classify.prediction import FLAGS, OPINION_FLAGS, Prediction
from galmorph_gui.ui import widgets
from galmorph_gui.ui.bars import Bars, in_brief, percent, share_bars
from galmorph_gui.ui.facts import Facts
from galmorph_gui.ui.state.session import Session
from galmorph_gui.ui.theme import class_dot


class ClassificationPane(widgets.Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._dot = widgets.text()
        self.label, self.confidence = widgets.Elided("title"), widgets.text(role="title")
        self.meaning = widgets.text(role="muted", wrap=True)
        self.meaning.setAlignment(widgets.TOP)
        self.meaning.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.bars = Bars()
        self.flags = widgets.text(role="warning", wrap=True)
        self.opinions = Facts()
        headline = widgets.row(self._dot, self.label, None, self.confidence)
        parts = headline, self.meaning, self.bars, self.opinions, self.flags
        self.setLayout(widgets.column(*parts, margin=10, spacing=5))
        session.inspector.opinions_changed.connect(self._show)
        session.collection.query_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        session = self._session
        inspection, manifest = session.inspector.inspection, session.manifest
        prediction = inspection.result.prediction if inspection else Prediction()
        flags, label = prediction.flags, prediction.label
        if session.collection.query.blind:
            flags = tuple(flag for flag in flags if flag not in OPINION_FLAGS)
            prediction, title = Prediction(), "Hidden"
            meaning = "Blind mode hides the model’s answer. Press B to show it."
        elif label and manifest:
            title, meaning = label[0].upper() + label[1:], manifest.class_notes.get(label, "")
        elif inspection:
            title = "Not classified"
            meaning = (
                "The file cannot be read."
                if inspection.result.error
                else "There is nothing here to judge."
            )
        else:
            title = meaning = ""
        self.label.setText(title)
        self.meaning.setText(meaning)
        self.confidence.setText(percent(prediction.confidence) if prediction.confidence else "")
        self._dot.setVisible(bool(prediction.label))
        self._dot.setPixmap(class_dot(label or "").pixmap(16, 16))
        self.bars.set_bars(
            share_bars(manifest.classes if manifest else (), prediction.probabilities)
        )
        self.flags.setText("\n".join(FLAGS[flag] for flag in flags))
        self.flags.setVisible(bool(flags))
        # Every row is always there, so that nothing jumps when the answers arrive.
        facts = {
            name.capitalize(): prediction.details.get(name, "") if prediction.may_be_galaxy else "–"
            for name in (manifest.details if manifest else ())
        }
        for other in session.shelf.others():
            opinion = session.inspector.opinions.get(other.name) if prediction.label else None
            facts[other.name] = in_brief(opinion)
        self.opinions.set_facts(facts)
