"""Conditions that are nobody's to approve, and that Homebase cannot check: "if Leo is ill"."""

import re

from homebase.actions.resolving.clauses import Clause
from homebase.actions.resolving.context import Context
from homebase.actions.resolving.who import lookup_names
from homebase.catalogue import ACTION_FOR

_CONDITION = re.compile(
    r"(?i)\W*(?:(?:and|also|oh|but|only)\W+)*"
    r"(?P<words>(?:if|unless|once|when|after|as soon as) "
    r"(?P<subject>(?:(?:my|our|the) )?\w+)(?P<rest>[^?]+?))[ ,.]*"
)
_CIRCUMSTANCE = re.compile(
    r"(?i)(?:['’]?s| is| are| gets?| comes?| feels?| stays?)(?:n['’]?t)?(?: (?:still|not|feeling|running))* "
    r"(?:ill|sick|unwell|better|worse|late|early|home|back|away|here|there|asleep|awake|tired|at|stuck)\b"
    r"| (?:still )?has an? (?:fever|temperature|cold|cough)| (?:arrives|lands|leaves|calls|finishes|wakes)\b"
)
_CONSENT = re.compile(
    r"(?i)\b(?:agree|approv|ok|al+ ?right|fine|cool|happy|good with|wants?|likes?|says?|said|mind|object"
    r"|board|up for|keen|game$|down|lets?|thinks?|consent|confirm|sign|allow|willing|interested|yes|ask"
    r"|check|permi|go ahead|green|nod|thumbs|problem|to (?:me|us|you))"
)


def with_conditions(clauses: list[Clause], context: Context) -> list[Clause]:
    """Each such condition as a `defer` clause with a `condition` in place of a person."""
    requests = [clause for clause in clauses if clause.intent in ACTION_FOR]
    if len(clauses) < 2 or not requests:
        return clauses
    doubted = not all(request.sure for request in requests)
    return [_as_condition(clause, context, doubted=doubted) for clause in clauses]


def _as_condition(clause: Clause, context: Context, *, doubted: bool) -> Clause:
    found = _CONDITION.fullmatch(clause.text)
    if not found or _CONSENT.search(found["rest"]):
        return clause
    names = lookup_names(clause.get("who") or found["subject"], context)
    circumstance = bool(_CIRCUMSTANCE.match(found["rest"]))
    if clause.intent == "defer":
        # Whether an adult is free or can drive is best put to them. Whether a child is ready is not.
        unknowable = circumstance or (bool(names) and set(names) <= set(context.household.children))
    elif clause.intent == "calendar.list":  # "when Leo gets home"
        unknowable = circumstance and bool(names)
    else:  # the backstop has already told "if it rains" from "if you can"
        unknowable = doubted and clause.intent in ("remark", "none")
    return Clause("defer", clause.text, (("condition", found["words"]),)) if unknowable else clause
