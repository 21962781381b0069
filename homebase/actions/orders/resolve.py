"""Resolving orders: what, how many and for how much."""

import re

from homebase.actions.resolving.context import Context, Gap, pantry_names
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.items import WHOLE_LIST, items_wanted, known_as, money_in, number_in
from homebase.authority.steps import Proposal
from homebase.common.text import fold

_A_PRESENT = re.compile(r"(?i)(?:\w+ )?(?:present|gift)(?: for .+)?")


def order(draft: Draft, context: Context) -> list[Proposal]:
    items: list[tuple[str, str | None]]
    if WHOLE_LIST.search(fold(draft.get("item") or draft.text)):
        items = [(item.name, item.quantity) for item in context.shopping]
        context.ledger.note("Items", "the whole shopping list", "the lists")
    else:
        items = items_wanted(draft, context)
    if not items:
        raise Gap("item", "What should be ordered?")
    described = len(items) == 2 and _A_PRESENT.fullmatch(items[0][0]) and f"{items[0][0]}, " in draft.text
    if described and draft.get("amount"):  # "a present for Mia, a Lego set, $40" is one thing
        items = items[1:]
    amount = money_in(draft.get("amount") or "") if len(items) == 1 else None
    proposals = []
    for words, quantity in items:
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
