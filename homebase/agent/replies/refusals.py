"""Saying no well: what Homebase won't do, one clause of why, the smallest alternative, and a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from homebase.authority.steps import Step
from homebase.common.text import listed
from homebase.gate.assessing.assessor import PAUSED

_FIRST_SENTENCE = re.compile(r"(?:“[^”]*”|'[^']*'|.)*?(?:[.!?]”?(?=\s|$)|”(?=\s+[A-Z])|$)", re.DOTALL)
_ORDINARY_OPENING = re.compile(r"(A|An|The|It|That|There|This|Only|Nobody|People|Other|Part)\b")


@dataclass(frozen=True)
class Refusal:
    wont: str
    why: str
    alternative: str
    question: str
    link: str | None = None

    @property
    def statement(self) -> str:
        stop = "" if self.why.endswith((".”", "!”", "?”")) else "."
        return f"I won't {self.wont}, because {self.why}{stop} {self.alternative}"

    def __str__(self) -> str:
        return " ".join(filter(None, (self.statement, self.link, self.question)))


def _clause(because: str) -> tuple[str, str]:
    """The first sentence, fit to follow "because"; and whatever came after it."""
    match = _FIRST_SENTENCE.match(because)
    first = match[0] if match else because
    rest, first = because[len(first) :].strip(), first.removesuffix(".")
    if first.startswith("House rule:"):
        return "a house rule says" + first.removeprefix("House rule:"), rest
    return first[0].lower() + first[1:] if _ORDINARY_OPENING.match(first) else first, rest


def refusal_of(step: Step, elders: Sequence[str] = ()) -> Refusal | None:
    """How Homebase declines or pauses this step, if it does. A child is pointed to their `elders`."""
    if step.outcome == "suggested" and step.result:
        action = step.declared
        why, question = action.why_not or _clause(step.because)[0], action.then_ask
        for concern in step.concerns[:1]:
            why, question = concern.fact, "Do you still need more?" if concern.kind == "ordered" else question
        wont = action.wont.format_map(step.args) or step.summary
        alternative, an_elder = step.result.text, listed(elders, "or")
        if elders and action.spends:
            why, question = "paying is for an adult to do", f"Will you ask {an_elder}?"
        elif elders and action.pinned and not action.pinned_for_the_hand:
            alternative += f" That takes a yes from {an_elder}."
        return Refusal(wont, why, alternative, question, step.result.link)
    if step.outcome == "refused":
        return _prohibited(step, elders)
    if step.outcome == "waiting" and step.concerns and not (step.approvals or step.would_show):
        return _paused_over(step)
    return None


def _prohibited(step: Step, elders: Sequence[str]) -> Refusal:
    why, rest = _clause(step.because)
    if step.preview is None:
        wont = f"{step.declared.doing} that way"
        return Refusal(wont, why, f"{rest} I can try again then.".strip(), "What should I use instead?")
    if step.because.startswith(PAUSED):
        return Refusal(
            step.summary, "I am paused", "An adult can resume me.", "Can I look something up meanwhile?"
        )
    if step.widening:
        return Refusal(
            step.summary, why, f"I can if an adult adds {step.widening}.", "Shall I widen the grant?"
        )
    beyond = "No grant would be enough. " if "No grant" in rest else ""
    if "start" in step.args or "at" in step.args:
        return Refusal(
            step.summary, why, f"{beyond}We could try another time instead.", "Would one suit you?"
        )
    recourse = (
        f"You could ask {listed(elders, 'or')} about it."
        if elders
        else "An adult can change that if it no longer fits."
    )
    return Refusal(step.summary, why, f"{beyond}{recourse}", "Is there another way I can help?")


def _paused_over(step: Step) -> Refusal:
    concern = step.concerns[0]
    if concern.kind == "late" and concern.instead:
        hour = concern.instead.label.removeprefix("Send at ")
        wont = f"message {listed(step.args['to'])} just yet"
        return Refusal(wont, concern.fact, f"I can send it at {hour} instead.", f"{hour}, or now anyway?")
    if concern.kind == "clash":
        return Refusal(
            f"{step.summary} just yet", concern.fact, "We could pick another time instead.", "Or keep both?"
        )
    return Refusal(
        f"{step.summary} just yet", concern.fact, "I can leave things as they are.", "Or go ahead anyway?"
    )


def late_hour_refusal(to: list[str], question: str) -> Refusal:
    """For a message whose words have not been given yet."""
    return Refusal(
        f"message {listed(to)} just yet",
        "you told me you regret messages at this hour",
        "I can hold it.",
        question,
    )
