"""Resolving the pantry's counts: “we have 6”, “used two”, “we're out”."""

import re

from homebase.actions.resolving.context import Context, Gap, pantry_names
from homebase.actions.resolving.conversation import Draft, Option
from homebase.actions.resolving.items import are_goods, items_wanted, known_as, number_in
from homebase.authority.steps import Proposal
from homebase.common.amounts import read_amount
from homebase.common.matching import item_key
from homebase.common.text import fold, stems

_NONE_LEFT = re.compile(r"\b(out|no|none|gone|empty|finished|last|used up|zero|all|any)\b")
_USED_UP = re.compile(
    r"\b(?:used|ate|drank|had|finished|was) (?:up )?(?:the last|all) of\b"
    r"|\b(?:used up|(?<!nearly )(?<!almost )gone)\b"
)
_OF_STOCK = re.compile(r"\b(pantry|fridge|freezer|cupboard|stock\w*|inventory|count\w*|left|down to)\b")


def _whole(number: float) -> int | float:
    return int(number) if number == int(number) else number


def _require_goods(name: str, said: str, draft: Draft, context: Context) -> None:
    """ "Leo's shoe size is 4" must not start a count. A unit, or a word like "left", means stock."""
    amount = read_amount(said)
    is_stock = (amount and amount.unit and amount.has_a_known_unit) or _OF_STOCK.search(fold(draft.text))
    is_plural = re.fullmatch(r"[^']*[^'su]s", fold(name))
    is_goods = is_plural or are_goods([name], context) or are_goods(name.split()[-1:], context)
    if not (is_stock or is_goods or name in draft.chosen.get("new", [])):
        start = Option(label="Start a count", value=name, hints="yes yeah yep sure ok okay please do")
        raise Gap("new", f"The pantry has no “{name}”. Shall I start a count of it?", [start])


def set_counts(draft: Draft, context: Context) -> list[Proposal]:
    items = items_wanted(draft, context, amounts=("count", "less", "more", "quantity"))
    if not items:
        raise Gap("item", "Which item is that?")
    proposals = []
    for position, (words, _, _) in enumerate(items):
        # A count of "pate" starts a row of its own, and does not overwrite that of pâté.
        kept = [
            one
            for one in pantry_names(context)
            if stems(one) != stems(words) or item_key(one) == item_key(words)
        ]
        context.args["item"] = name = known_as(words, kept, draft, context)
        # In "out of milk and eggs", an item with no amount shares its neighbour's.
        _, said, slot = next((one for one in (*items[position::-1], *items) if one.amount), items[0])
        said = said or " ".join(_USED_UP.findall(fold(draft.text)))
        if (
            _NONE_LEFT.search(fold(said))
            and slot != "more"
            and not re.search(r"\b(almost|nearly|down to)\b", fold(draft.text))
        ):
            number, slot = 0.0, "count"
        elif (counted := number_in(said.lstrip("-") if slot == "less" else said)) is not None:
            number = counted
        elif slot in ("less", "more") and fold(said) in ("a", "an", "another"):
            number = 1
        else:
            raise Gap("count", f"How many are left of {name}?")
        if number and name not in kept and slot not in ("less", "more"):
            _require_goods(name, said, draft, context)
        if slot in ("less", "more"):
            stock = next((item.count for item in context.pantry if item.name == name), None)
            if stock is None and (slot == "less" or name in kept):
                raise Gap("count", f"I had no count of {name}. How many are left?")
            context.ledger.note("Count before", f"{stock or 0:g}", "the lists")
            number = max((stock or 0) + (number if slot == "more" else -number), 0)
        proposals.append(context.propose("pantry.set", count=_whole(number)))
    return proposals
