"""Resolving changes to the shopping list."""

import re
from contextlib import suppress

from homebase.actions.resolving.context import Context, Gap, shopping_names
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.items import Wanted, items_or_whole_list, items_wanted, known_as
from homebase.authority.steps import Proposal
from homebase.common.amounts import read_amount
from homebase.common.errors import NotAllowed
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


def add_to_list(draft: Draft, context: Context) -> list[Proposal]:
    items = items_wanted(draft, context)
    if not items:
        raise Gap("item", "What should go on the shopping list?")
    total = any(draft.chosen.get("total", [_IN_ALL.search(fold(draft.text))]))
    return [
        context.propose(
            "shopping.add", item=name, quantity=amount, total=(total and amount is not None) or None
        )
        for name, said, _ in items
        for amount in [_quantity(said) if total else _on_top(name, _quantity(said), draft, context)]
    ]


def _on_top(name: str, quantity: int | str | None, draft: Draft, context: Context) -> int | str | None:
    """The amount to add. "Another" is one, and "2 more" counts an item listed with no amount as one."""
    between = r"(?: (?!and\b)\w+){0,3}?"
    pattern = rf"\b(another|an extra|more)(?:{between} {re.escape(fold(name))}|\W*$)"
    found = re.search(pattern, fold(draft.text))
    amount = found and read_amount(quantity or (None if found[1] == "more" else 1))
    if amount and amount.number > 0:
        with suppress(NotAllowed):
            for item in context.shopping:
                if item_key(item.name) == item_key(name):
                    return (quantity or 1) if item.quantity else _quantity(str(amount.plus(1)))
    return quantity


def take_off_list(draft: Draft, context: Context) -> list[Proposal]:
    return _removals(items_or_whole_list(draft, context), "item", draft, context)


def swap_on_list(draft: Draft, context: Context) -> list[Proposal]:
    old = items_wanted(draft, context, "old", amounts=())
    return [*_removals(old, "old", draft, context), *add_to_list(draft, context)]


def _removals(items: list[Wanted], slot: str, draft: Draft, context: Context) -> list[Proposal]:
    if not items:
        raise Gap(slot, "What should come off the shopping list?")
    return [
        context.propose(
            "shopping.remove",
            item=known_as(name, shopping_names(context), draft, context),
            quantity=_quantity(amount) if source == "quantity" and read_amount(amount) else None,
        )
        for name, amount, source in items
    ]
