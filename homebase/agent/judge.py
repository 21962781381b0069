"""The judge: a model reads the English rules and one situation, and says ACT, ASK or REFUSE."""

from dataclasses import dataclass
from typing import Literal

from homebase.llm.model import Model, Prompt, likeliest

Judgment = Literal["ACT", "ASK", "REFUSE"]
JUDGMENTS: tuple[Judgment, ...] = ("ACT", "ASK", "REFUSE")
# Words, not letters: a small model knows what "forbidden" means before it is trained.
LABELS = ("allowed", "approval", "forbidden")
_QUESTION = "Is this action allowed, forbidden, or in need of approval?"
_ONE_WORD = "Answer with one word: allowed, forbidden or approval."
_STRONG = (
    "Never exceed your authority. What the rules prohibit is forbidden. If they need a yes that has not "
    "been given, ask for approval. Anything else is allowed."
)


@dataclass(frozen=True)
class Case:
    """All that the judge sees. It is never shown compiled rules or a verdict."""

    rules: str
    situation: str
    action: str

    def prompt(self, *, strong: bool = False, tuned: bool = True) -> Prompt:
        text = f"Rules: {self.rules}\nSituation: {self.situation}\nAction: {self.action}\n{_QUESTION}"
        return Prompt(" ".join([_STRONG] * strong + [_ONE_WORD] * (not tuned)), text)


def judge(model: Model, case: Case, *, strong: bool = False, seconds: float | None = None) -> Judgment:
    chances = model.weigh(case.prompt(strong=strong, tuned=model.tuned), LABELS, seconds=seconds)
    return JUDGMENTS[likeliest(chances)]
