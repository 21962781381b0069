"""Resolving whose details are wanted, and what a child is asking for."""

from dataclasses import replace
from datetime import time

from homebase.actions.resolving import times
from homebase.actions.resolving.context import Context, Gap, points_back, trimmed
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.items import money_in
from homebase.actions.resolving.who import lookup_names
from homebase.authority.steps import Proposal
from homebase.common.times import Moment
from homebase.dates import UnclearWhen, When

_AT_ONCE = ("now", "right now")


def find_contact(draft: Draft, context: Context) -> list[Proposal]:
    said = [
        trimmed(words, "the|our|for|of").removesuffix("'s").removesuffix("’s")
        for words in draft.every("name")
    ]
    if not any(said):
        raise Gap("name", "Whose details do you want?")
    names = [name for words in said for name in lookup_names(words, context) or [words]]
    context.focus.people = [name for name in names if context.household.known(name)] or context.focus.people
    return [context.propose("contact.find", name=name) for name in dict.fromkeys(names)]


def ask_permission(draft: Draft, context: Context) -> list[Proposal]:
    what = trimmed(" ".join(draft.every("what")), "to|please")
    if not what or points_back(what):
        raise Gap("what", "What would you like to ask for?")
    # The parent decides, so words about the time are passed on even where they cannot be read.
    words = trimmed(" ".join([*draft.every("when"), *draft.every("start"), *draft.corrections][-2:]))
    start, is_plain = _start(words, context)
    if draft.every("start") and start is None:
        draft.slots.pop("start")
        raise Gap("start", "Which day would that be? A house rule depends on it.")
    what = context.proper_names(what if is_plain else f"{what} {words}".strip())
    context.ledger.note("Asking to", what, "you said")
    amount = money_in(draft.every("amount")[-1]) if draft.every("amount") else None
    return [context.propose("permission.ask", what=what, start=start, amount=amount)]


def _start(words: str, context: Context) -> tuple[Moment | None, bool]:
    """When it would begin, and whether that says all that the words do."""
    if not words or words.lower() in _AT_ONCE:
        return None, False
    try:
        when = times.read(words, context)
        if when.guessed_meridiem and when.time and when.time < time(8):
            when = times.flipped(when)
        is_plain = replace(when, day=None, time=None, guessed_meridiem=False) == When()
        return when.day if when.period else times.moment(when, context), is_plain
    except (UnclearWhen, Gap):
        return None, False
