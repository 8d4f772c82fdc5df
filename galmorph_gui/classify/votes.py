"""What volunteers would answer to the questions of a decision tree, such as Galaxy Zoo's."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

Questions = dict[str, list[str]]  # each with its answers, in the order of the model's output

_WHOLE = 250  # a fraction is kept in one byte, since the window holds the votes of every image
_APPLIES_FROM = 0.5  # the share of volunteers whose earlier answers must lead to a question
# In Galaxy Zoo 2's tree: the question and answer that lead to each.
_FOLLOWS = {
    "roundness": ("appearance", "smooth"),
    "edge-on": ("appearance", "features or disc"),
    "bulge shape": ("edge-on", "yes"),
    **dict.fromkeys(("bar", "spiral arms", "bulge"), ("edge-on", "no")),
    **dict.fromkeys(("arm winding", "arm count"), ("spiral arms", "yes")),
    "odd feature": ("anything odd", "yes"),
}


@dataclass(frozen=True, slots=True)
class Votes:
    questions: Questions = field(default_factory=dict, repr=False)
    packed: bytes = b""

    @classmethod
    def of(cls, questions: Questions, fractions: Iterable[float]) -> Votes:
        return cls(questions, bytes(round(_WHOLE * min(max(each, 0), 1)) for each in fractions))

    @property
    def fractions(self) -> list[float]:
        """For every answer, the share of all volunteers who reach its question and give it."""
        return [count / _WHOLE for count in self.packed]

    def shares(self) -> dict[str, dict[str, float]]:
        """The questions that apply, each with its answers' shares of those who were asked."""
        return {
            question: {
                answer: round(count / sum(counts), 2)
                for answer, count in zip(self.questions[question], counts, strict=True)
            }
            for question, counts in self._asked()
        }

    def answer(self, question: str) -> str | None:
        """The likeliest answer, if the question applies: `votes.answer("bar") == "yes"`."""
        counts = dict(self._counts())
        if not self._applies(question, counts):
            return None
        return self.questions[question][counts[question].index(max(counts[question]))]

    def of_everyone(self, question: str) -> dict[str, float]:
        """Each answer's share of all volunteers, whether or not the question applies."""
        counts = dict(self._counts()).get(question, b"")
        answers = self.questions.get(question, ())
        return {answer: count / _WHOLE for answer, count in zip(answers, counts, strict=True)}

    def cells(self, questions: Questions) -> list[float | None]:
        """The values of `vote_columns`, empty where a question does not apply."""
        shares = self.shares()
        return [shares.get(name, {}).get(each) for name in questions for each in questions[name]]

    def _asked(self) -> Iterator[tuple[str, bytes]]:
        counts = dict(self._counts())
        return (each for each in counts.items() if self._applies(each[0], counts))

    def _applies(self, question: str, counts: dict[str, bytes]) -> bool:
        return any(counts.get(question, b"")) and self._reach(question, counts) >= _APPLIES_FROM

    def _reach(self, question: str, counts: dict[str, bytes]) -> float:
        """By the answers that lead to it, since each question's own total is predicted apart."""
        earlier, answer = _FOLLOWS.get(question, ("", ""))
        if answer not in self.questions.get(earlier, ()):
            return float(sum(counts[question]) >= _APPLIES_FROM * _WHOLE)
        share = counts[earlier][self.questions[earlier].index(answer)] / max(
            1, sum(counts[earlier])
        )
        return share * self._reach(earlier, counts)

    def _counts(self) -> Iterator[tuple[str, bytes]]:
        end = 0
        for question, answers in self.questions.items():
            yield question, self.packed[end : (end := end + len(answers))]


NO_VOTES = Votes()


def vote_columns(questions: Questions) -> list[str]:
    """A name for each answer, such as `vote_bar_yes`."""
    return [
        re.sub(r"\W+", "_", f"vote {question} {answer}")
        for question, answers in questions.items()
        for answer in answers
    ]
