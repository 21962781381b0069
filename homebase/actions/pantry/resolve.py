"""Resolving the pantry's counts: “we have 6”, “used two”, “we're out”."""

import re

from homebase.actions.resolving.context import Context, Gap, pantry_names
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.items import items_wanted, known_as, number_in, with_grades
from homebase.authority.steps import Proposal
from homebase.common.matching import item_key
from homebase.common.text import fold, stems

_NONE_LEFT = re.compile(r"\b(out|no|none|gone|empty|finished|last|used up|zero|all)\b")
_USED_UP = re.compile(
    r"\b(?:used|ate|drank|had|finished|was) (?:up )?(?:the last|all) of\b"
    r"|\b(?:used up|(?<!nearly )(?<!almost )gone)\b"
)
# "We got more coffee, 3 bags" adds to the count, unless it goes on to give the total.
_RESTOCKED = re.compile(
    r"(?<!n't )(?<!nt )(?<!not )\b(?:got|bought|picked up) more\b"
    r"(?!.*\b(?:now|have|total|all|left|makes|to|are|than)\b)"
)


def _whole(number: float) -> int | float:
    return int(number) if number == int(number) else number


def set_counts(draft: Draft, context: Context) -> list[Proposal]:
    items = items_wanted(draft, context)
    if not items:
        raise Gap("item", "Which item is that?")
    if _RESTOCKED.search(fold(draft.text)) and "count" in draft.slots and draft.asking is None:
        draft.slots["more"] = draft.slots.pop("count")
    proposals, graded = [], with_grades(draft, "item")
    for position, (words, quantity) in enumerate(items):
        # A count of "pate" starts a row of its own, and does not overwrite that of pâté.
        kept = [
            one
            for one in pantry_names(context)
            if stems(one) != stems(words) or item_key(one) == item_key(words)
        ]
        context.args["item"] = name = known_as(words, kept, draft, context)
        slot = next((slot for slot in ("count", "less", "more") if graded.every(slot)), "count")
        amounts = graded.every(slot) or [quantity or ""]
        said = amounts[min(position, len(amounts) - 1)] or " ".join(_USED_UP.findall(fold(draft.text)))
        if (
            _NONE_LEFT.search(fold(said))
            and slot != "more"
            and not re.search(r"\b(almost|nearly|down to)\b", fold(draft.text))
        ):
            number, slot = 0.0, "count"
        elif (counted := number_in(said)) is not None:
            number = counted
        elif slot != "count" and fold(said) in ("a", "an", "another"):
            number = 1
        else:
            raise Gap("count", f"How many are left of {name}?")
        if slot != "count":
            stock = next((item.count for item in context.pantry if item.name == name), None)
            if stock is None and (slot == "less" or name in kept):
                raise Gap("count", f"I had no count of {name}. How many are left?")
            context.ledger.note("Count before", f"{stock or 0:g}", "the lists")
            number = max((stock or 0) + (number if slot == "more" else -number), 0)
        proposals.append(context.propose("pantry.set", count=_whole(number)))
    return proposals
