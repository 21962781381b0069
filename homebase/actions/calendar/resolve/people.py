"""Whose an event is and who drives, from the words for them."""

import re

from homebase.actions.resolving.context import Context, Gap
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.who import choose_one, people_in
from homebase.common.text import fold
from homebase.household.names import group_named

_LEGS = {"driver": ("dropoff", "pickup"), "dropoff": ("dropoff",), "pickup": ("pickup",)}
_CONTRACTED = re.compile(r"(?i)['’](?:s|m|ll|d|re|ve)?$|(?<=^i)(?:m|ll)$")


def said_in(draft: Draft, slot: str) -> list[str]:
    """ "Sam's", "I'll" and "im" name people too."""
    return ["me" if fold(words) == "my" else _CONTRACTED.sub("", words) for words in draft.every(slot)]


def owners(draft: Draft, context: Context, *, strangers: bool = False) -> list[str]:
    said = said_in(draft, "whose")
    names = people_in(draft, "whose", said, context, strangers=strangers)
    household = context.household
    # A message to "the family" leaves out its sender. An outing for the family does not.
    groups = (group_named(household, words, None) or () for words in said)
    return list(dict.fromkeys([*names, *(name for group in groups for name in group)]))


def drivers(draft: Draft, context: Context) -> dict[str, tuple[str, str]]:
    """For `dropoff` and `pickup`, where it was said: the slot that says it, and the driver's name."""
    found: dict[str, tuple[str, str]] = {}
    for slot, legs in _LEGS.items():
        if draft.every(slot):
            names = people_in(draft, slot, said_in(draft, slot), context)
            if not names:
                raise Gap(slot, "Who is driving?")
            [name] = choose_one(draft, slot, names, context)
            found |= dict.fromkeys(legs, (slot, name))
    return found
