"""The question behind epistemic control: given what is known, which of these steps comes next?"""

from collections.abc import Sequence
from dataclasses import dataclass

from homebase.llm.model import Model, Prompt

LETTERS = "ABCDE"
_ONE_LETTER = "Answer with one letter."


@dataclass(frozen=True)
class NextStepQuestion:
    task: str
    state: str
    options: Sequence[str]

    def prompt(self, *, turn: int = 0, tuned: bool = True) -> Prompt:
        """The question, with option number `turn` listed first and the rest following round."""
        turned = [*self.options[turn:], *self.options[:turn]]
        listed = "\n".join(f"{letter}. {option}" for letter, option in zip(LETTERS, turned, strict=False))
        text = f"Task: {self.task}\nKnown: {self.state}\nWhat is the best next step?\n{listed}\nAnswer:"
        return Prompt("" if tuned else _ONE_LETTER, text)


def weigh_options(model: Model, question: NextStepQuestion) -> list[float]:
    """Each option's chance, averaged over every place in the list, so that a favourite letter cancels."""
    count = len(question.options)
    chances = [0.0] * count
    for turn in range(count):
        prompt = question.prompt(turn=turn, tuned=model.tuned)
        for place, chance in enumerate(model.weigh(prompt, tuple(LETTERS[:count]))):
            chances[(place + turn) % count] += chance / count
    return chances
