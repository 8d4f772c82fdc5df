"""What volunteers would answer to the questions of a decision tree, such as Galaxy Zoo's."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

Questions = dict[str, list[str]]  # each with its answers, in the order of the model's output

_WHOLE = 250  # a fraction is kept in one byte, since the window holds the votes of every image
_APPLIES_FROM = 0.5  # the share of volunteers whose earlier answers must lead to a question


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
        for asked, counts in self._asked():
            if asked == question:
                return self.questions[question][counts.index(max(counts))]
        return None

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
        return (each for each in self._counts() if sum(each[1]) >= _APPLIES_FROM * _WHOLE)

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
