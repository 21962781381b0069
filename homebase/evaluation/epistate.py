"""EpiState: one frozen moment and five next steps, read from option logits."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import log
from typing import Annotated, Self

from pydantic import Field, StrictInt

from homebase.agent.next_step import LETTERS, NextStepQuestion, weigh_options
from homebase.common.text import stems
from homebase.evaluation.items import Item, Result, Subject, Words
from homebase.llm.model import Nonsense


class EpistateItem(Item):
    task: Words
    state: str
    options: Annotated[list[Words], Field(min_length=len(LETTERS), max_length=len(LETTERS))]
    answer: Annotated[StrictInt, Field(ge=0, lt=len(LETTERS))]

    def run(self, subject: Subject) -> Result:
        if subject.model is None:
            return Result(id=self.id, family=self.family, passed=None)
        question = NextStepQuestion(self.task, self.state, self.options)
        try:
            chances = weigh_options(subject.model, question)
        except Nonsense:
            chances = [0.0] * len(self.options)
        return self._marked(chances)

    def _marked(self, scores: Sequence[float]) -> Result:
        # A tie is no answer: a model that always says "A" must not be credited with the first option.
        best = [place for place, score in enumerate(scores) if score > max(scores) - 1e-9]
        right = best == [self.answer]
        return Result(
            id=self.id,
            family=self.family,
            passed=right,
            tallies={"accuracy": (right, 1)},
            story=[
                ("Task", self.task),
                ("State", self.state),
                ("Right", self.options[self.answer]),
                ("Chosen", self.options[best[0]] if len(best) == 1 else "nothing clearly"),
            ],
        )

    @classmethod
    def baselines(cls, items: Sequence[Self]) -> dict[str, list[Result]]:
        """Guessers that see only the options. One that beats chance shows a suite giving itself away."""
        telling = {
            family: _telling_words([item for item in items if item.family != family])
            for family in {item.family for item in items}
        }
        return {
            "longest option": [item._guessed(len) for item in items],
            "options only": [item._guessed(telling[item.family]) for item in items],
        }

    def _guessed(self, score: Callable[[str], float]) -> Result:
        scores = [score(option) for option in self.options]
        best = [place for place, value in enumerate(scores) if value == max(scores)]
        share = (self.answer in best) / len(best)
        return Result(id=self.id, family=self.family, passed=None, tallies={"accuracy": (share, 1)})


def _telling_words(others: Sequence[EpistateItem]) -> Callable[[str], float]:
    """Scores an option by how often its words stood in the right option of the other families."""
    right, seen = Counter[str](), Counter[str]()
    for item in others:
        right.update(set(stems(item.options[item.answer])))
        seen.update(word for option in item.options for word in set(stems(option)))
    chance = 1 / len(LETTERS)
    return lambda option: sum(
        log((right[word] + 1) / (seen[word] * chance + 1)) for word in sorted(set(stems(option)))
    )
