"""The text form of a plan, which a tuned checkpoint learns, and the checks that a plan in any form gets.

    calendar.add; title: the vet; when: Thursday at 3 | defer; who: my wife

A ledger may come first. It names the slots that the request fills, and those that it leaves open:

    known: title; missing: when | calendar.add; title: the vet
"""

import re
from collections.abc import Collection, Sequence

from homebase.actions.resolving.clauses import Clause
from homebase.agent.labels import INTENTS, MODEL_SLOTS
from homebase.agent.modelled.words import Piece, Span, cut, pieces, places, shown
from homebase.common.text import listed, shorten
from homebase.llm.model import ModelError

MOST_CLAUSES, MOST_SLOTS = 6, 12
NOTHING = "nothing"

PlannedStep = tuple[str, list[tuple[str, str]]]  # an intent, and each slot with its value, not yet checked

# What only the person can supply. Any of the slots in one group will do.
_NEEDS = {label: intent.needs for label, intent in INTENTS.items()} | {"defer": "who"}
_LEDGER = re.compile(r"\s*known\s*:[^|]*\|")


class Malformed(ModelError):
    """A plan that cannot be used. The message is for the model, and quotes none but its own words."""


def written(clauses: Sequence[Clause], *, ledger: bool = False) -> str:
    plan = [
        "; ".join([clause.intent, *(f"{slot}: {shown(words)}" for slot, words in clause.slots)])
        for clause in clauses
    ]
    return " | ".join([_ledger(clauses), *plan] if ledger else plan)


def _ledger(clauses: Sequence[Clause]) -> str:
    known = [slot for clause in clauses for slot, _ in clause.slots]
    missing = [
        group.partition("/")[0]
        for clause in clauses
        for group in _NEEDS.get(clause.intent, "").split()
        if not any(map(clause.get, group.split("/")))
    ]
    have, lack = (", ".join(dict.fromkeys(slots)) or NOTHING for slots in (known, missing))
    return f"known: {have}; missing: {lack}"


def parse(answer: str, request: str, hints: Collection[int] = ()) -> list[Clause]:
    return clauses_of(steps_in(answer), request, hints)


def steps_in(answer: str) -> list[PlannedStep]:
    """A ledger is the model's own working, and is passed over."""
    ledger = _LEDGER.match(answer)
    steps = []
    for part in answer[ledger.end() if ledger else 0 :].split("|"):
        intent, *fields = part.split(";")
        values = (field.partition(":") for field in fields)
        steps.append((intent.strip(), [(slot.strip(), value.strip()) for slot, _, value in values]))
    return steps


def clauses_of(plan: Sequence[PlannedStep], request: str, hints: Collection[int] = ()) -> list[Clause]:
    """The clauses, whose texts cover `request` in order and whose values are as typed. Raises Malformed.

    `hints` are likely places for a clause to start.
    """
    if not 0 < len(plan) <= MOST_CLAUSES:
        raise Malformed("There are too many steps." if plan else "The plan is empty.")
    said, reached = pieces(request), 0
    steps, anchors = list[tuple[str, list[tuple[str, Span]]]](), list[Span | None]()
    for intent, values in plan:
        _check(intent, values)
        found: list[tuple[str, Span]] = []
        for slot, value in values:
            found.append((slot, _place(value, said, reached, [span for _, span in found])))
        steps.append((intent, found))
        anchor = (min(span[0] for _, span in found), max(span[1] for _, span in found)) if found else None
        anchors.append(anchor)
        reached = anchor[1] if anchor else reached
    texts = cut(request, anchors, hints)
    if texts is None:
        raise Malformed("There are too many steps.")
    return [
        Clause(intent, text, tuple((slot, request[slice(*span)]) for slot, span in found))
        for (intent, found), text in zip(steps, texts, strict=True)
    ]


def _check(intent: str, values: list[tuple[str, str]]) -> None:
    if intent not in MODEL_SLOTS:
        raise Malformed(f'There is no step "{shorten(intent, 30)}".' if intent else "A step is empty.")
    if len(values) > MOST_SLOTS:
        raise Malformed(f"{intent} has too many values.")
    for slot, value in values:
        if slot not in MODEL_SLOTS[intent]:
            takes = listed(MODEL_SLOTS[intent], "or") or NOTHING
            raise Malformed(f'{intent} takes {takes}, not "{shorten(slot, 30)}".')
        if not value:
            raise Malformed(f"{slot} is empty.")


def _place(value: str, said: list[Piece], reached: int, taken: list[Span]) -> Span:
    """Where a value was said: after the step before, and in words that no other value has."""
    everywhere = list(places(value, said))
    if not everywhere:
        raise Malformed(f'The request does not say "{shorten(value, 40)}".')
    free = [
        (start, end)
        for start, end in everywhere
        if start >= reached and all(end <= other[0] or other[1] <= start for other in taken)
    ]
    if not free:
        raise Malformed(f'"{shorten(value, 40)}" is used twice or out of order.')
    return next((span for span in free if not taken or span[0] >= taken[-1][1]), free[0])
