"""Resolving orders: what, how many and for how much."""

import re

from homebase.actions.resolving.context import Context, Gap, pantry_names
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.items import items_or_whole_list, known_as, money_in, number_in
from homebase.authority.steps import Proposal
from homebase.common.list_names import is_for_packing, say_list
from homebase.common.text import capitalised, fold


def order(draft: Draft, context: Context) -> list[Proposal]:
    items, place = items_or_whole_list(draft, context)
    if is_for_packing(place):
        raise Gap(
            "item", f"{capitalised(say_list(place))} is things to pack, not to buy. What should be ordered?"
        )
    if not items:
        raise Gap("item", "What should be ordered?")
    prices = draft.every("amount")[-len(items) :]
    prices = prices if len(prices) == len(items) else [""] * len(items)  # one sum for all is no item's price
    proposals = []
    for (words, quantity, _), price in zip(items, prices, strict=True):
        amount = money_in(price)
        number = number_in(quantity or "")
        count = int(number) if number and number >= 1 else None
        total = (
            amount * count
            if amount and count and re.search(r"\b(each|apiece)\b", fold(draft.text))
            else amount
        )
        name = known_as(words, pantry_names(context), draft, context)
        proposals.append(context.propose("purchase.order", item=name, quantity=count, amount=total))
    return proposals
