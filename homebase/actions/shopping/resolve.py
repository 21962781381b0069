"""Resolving questions about the lists, and changes to them."""

import re

from homebase.actions.files import FIND_FILES
from homebase.actions.resolving.context import Context, Gap, which
from homebase.actions.resolving.conversation import Draft, Option
from homebase.actions.resolving.items import (
    Wanted,
    items_or_whole_list,
    items_wanted,
    known_as,
    look_at,
    names_like,
)
from homebase.actions.resolving.list_choice import every_item, list_meant, list_names
from homebase.authority.steps import Proposal
from homebase.common.amounts import read_amount
from homebase.common.list_names import list_key, say_list
from homebase.common.matching import item_key
from homebase.common.text import fold
from homebase.dates import read_number

_IN_ALL = re.compile(r"\b(?:in total|in all|altogether|a total of)\b")


def _quantity(words: str | None) -> int | str | None:
    words = words and re.sub(r"(?i)^another\b(?= (?!one|two|three)[a-z]|$)", "1", words)
    number = read_number(words) if words and "dozen" not in words else None
    if number and number == int(number):
        return int(number)
    return None if fold(words or "") in ("some", "more") else words


def read_list(draft: Draft, context: Context) -> list[Proposal]:
    proposals = []
    for words in draft.every("list") or [""]:
        context.args["list"] = name = list_meant(words, draft, context)
        if name and name not in list_names(context) and context.names_a_file(f"{name} list"):
            proposals.append(context.propose(FIND_FILES.name, list=None, query=f"{name} list"))
        else:
            proposals += look_at(draft, context)
    return proposals


def _with_their_lists(items: list[Wanted], draft: Draft, context: Context) -> list[tuple[Wanted, str | None]]:
    """Several lists take an item each if there are as many, and otherwise all take the only item."""
    lists = [list_meant(words, draft, context) for words in draft.every("list") or [""]]
    if len(lists) == len(items):
        return list(zip(items, lists, strict=True))
    if len(set(lists)) > 1 and len(items) > 1:
        raise Gap("list", "I can't tell which goes on which list. Which one list are they all for?")
    return [(item, name) for item in items for name in dict.fromkeys(lists)]


def add_to_list(draft: Draft, context: Context) -> list[Proposal]:
    items = items_wanted(draft, context)
    if not items:
        raise Gap("item", f"What should go on {say_list(list_meant(draft.get('list'), draft, context))}?")
    total = any(draft.chosen.get("total", [_IN_ALL.search(fold(draft.text))]))
    return [
        context.propose(
            "shopping.add",
            item=name,
            quantity=amount,
            total=(total and amount is not None) or None,
            list=place,
        )
        for (name, said, _), place in _with_their_lists(items, draft, context)
        for amount in [_quantity(said) if total else _on_top(name, place, _quantity(said), draft, context)]
    ]


def _on_top(
    name: str, place: str | None, quantity: int | str | None, draft: Draft, context: Context
) -> int | str | None:
    """The amount to add. "Another" is one, and "2 more" counts an item listed with no amount as one."""
    between = r"(?: (?!and\b)\w+){0,3}?"
    pattern = rf"\b(another|an extra|more)(?:{between} {re.escape(fold(name))}|\W*$)"
    found = re.search(pattern, fold(draft.text))
    amount = found and read_amount(quantity or (None if found[1] == "more" else 1))
    if amount and amount.number > 0:
        for item in every_item(context):
            if (item_key(item.name), list_key(item.list_name)) == (item_key(name), list_key(place)):
                return (quantity or 1) if item.quantity else _quantity(str(amount.plus(1)))
    return quantity


def take_off_list(draft: Draft, context: Context) -> list[Proposal]:
    items, place = items_or_whole_list(draft, context)
    if not items:
        raise Gap("item", f"What should come off {say_list(place)}?")
    placed = (
        _with_their_lists(items, draft, context)
        if draft.every("list")[1:]
        else [(one, place) for one in items]
    )
    return [_removal(item, name, draft, context) for item, name in placed]


def swap_on_list(draft: Draft, context: Context) -> list[Proposal]:
    """The new item goes on the list that the old one was on."""
    old = items_wanted(draft, context, "old", amounts=())
    if not old:
        raise Gap("old", "What should come off the shopping list?")
    removals = [_removal(item, None, draft, context) for item in old]
    placed = draft.model_copy(update={"slots": draft.slots | {"list": [removals[0].args.get("list", "")]}})
    return [*removals, *add_to_list(placed, context)]


def _removal(item: Wanted, place: str | None, draft: Draft, context: Context) -> Proposal:
    """With no list named, the item comes off the main list, or else off whichever has it."""
    there = [one for one in every_item(context) if not place or list_key(one.list_name) == list_key(place)]
    alike = names_like(item.name, [one.name for one in there])
    found = [one for one in there if one.name in alike]
    found = [one for one in found if not one.list_name] or found
    name = known_as(item.name, list(dict.fromkeys(one.name for one in found)), draft, context)
    holders = [one.list_name for one in found if item_key(one.name) == item_key(name)]
    holders = [one for one in holders if one in draft.chosen.get("list", [])] or holders
    if len(holders) > 1:
        raise which("list", [Option(label=say_list(one), value=one) for one in holders])
    is_a_part = item.slot == "quantity" and read_amount(item.amount)
    context.focus.list_name = place = holders[0] if holders else place
    return context.propose(
        "shopping.remove", item=name, quantity=_quantity(item.amount) if is_a_part else None, list=place
    )
