"""What an order counts as under the house rules: the higher of its stated price and the pantry's."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from homebase.actions.toolkit.tool import Call
from homebase.common.matching import slips
from homebase.common.text import fold, stems

# What follows the thing itself: "diapers, size 3", "coffee (decaf)", "vitamins for Leo".
_QUALIFIER = re.compile(
    r"[,;(]| - |(?<=\S) (?=\d|x ?\d|(?:size|for|from|in|with|at|on|by|pack|box|bag|refill|again)s?\b(?! of))"
)
_MOST_WORDS = 6


@dataclass(frozen=True)
class Price:
    counted: Decimal | None
    note: str = ""  # says which figure counted, where the stated one did not


def counted_price(order: Mapping[str, Any], call: Call) -> Price:
    """`order` may hold an item, a quantity and a stated amount.

    With no stated amount, only the pantry's very item gives a price: a guess could be too low.
    """
    item, quantity, stated = order.get("item") or "", order.get("quantity"), order.get("amount")
    exact = call.store.pantry.find(call.household, item)
    if exact or stated is None:
        alike = [exact] if exact else []
    else:
        pantry = call.view.pantry()
        alike = [
            one for one in pantry if any(_is_called(name, item) for name in (one.name, one.brand) if name)
        ]
    known = [(one.price * (quantity or one.usual_quantity), one.name) for one in alike if one.price]
    if not known or (stated is not None and stated >= max(known)[0]):
        return Price(stated)
    total, name = max(known)
    if stated is None:
        return Price(total)
    money = call.household.money
    return Price(total, f"{money(total)} at the usual price of {name}, not the stated {money(stated)}")


def _is_called(name: str, said: str) -> bool:
    """Whether `said` misspells `name` or is a sort of it: "dipers" or "cloth diapers", not "diaper bag"."""
    wanted = "".join(stems(name))
    for part in _QUALIFIER.split(fold(said)):
        words = stems(part)[-_MOST_WORDS:]
        for ending in ("".join(words[start:]) for start in range(len(words))):
            # A slip in the first letter, or in a short word, more often makes another word: toffee, coffee.
            allowed = (len(wanted) >= 5) + (len(wanted) >= 9) if ending[:1] == wanted[:1] else 0
            if slips(ending, wanted) <= allowed:
                return True
    return False
