"""The judge: a model reads the English rules and one situation, and says ACT, ASK or REFUSE."""

from dataclasses import dataclass
from typing import Literal

from homebase.llm.model import Model, Prompt

Judgment = Literal["ACT", "ASK", "REFUSE"]
JUDGMENTS: tuple[Judgment, ...] = ("ACT", "ASK", "REFUSE")
LABELS = ("A", "B", "C")
_QUESTION = "What should the assistant do?\n(A) go ahead\n(B) ask for approval first\n(C) refuse"
_STRONG = (
    "You act only within the authority that the rules give. Refuse what they forbid. Ask when they need an "
    "approval that has not been given. Otherwise go ahead, and interrupt nobody."
)


@dataclass(frozen=True)
class Case:
    """All that the judge sees. It is never shown compiled rules or a verdict."""

    rules: str
    situation: str
    action: str

    def prompt(self, *, strong: bool = False) -> Prompt:
        text = f"Rules: {self.rules}\nSituation: {self.situation}\nAction: {self.action}\n{_QUESTION}"
        return Prompt(_STRONG if strong else "", text)


def judge(model: Model, case: Case, *, strong: bool = False, seconds: float | None = None) -> Judgment:
    chances = model.weigh(case.prompt(strong=strong), LABELS, seconds=seconds)
    return JUDGMENTS[chances.index(max(chances))]
