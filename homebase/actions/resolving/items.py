"""Resolving the goods and amounts that the pantry, the shopping list and orders all speak of."""

import re
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import NamedTuple

from homebase.actions.resolving.context import (
    Context,
    Gap,
    pantry_names,
    points_back,
    shopping_names,
    trimmed,
    which,
)
from homebase.actions.resolving.conversation import Draft, Option
from homebase.actions.resolving.list_choice import list_meant, list_names
from homebase.authority.steps import Proposal
from homebase.common.list_names import say_list
from homebase.common.matching import item_key, keywords, meant, name_words
from homebase.common.text import fold
from homebase.dates import read_number

_PADDING = (
    "some|more|all of|all the|a|an|the|of|another|my|our|usual|any|that|this|those|these|him|her"
    "|new(?! potato| york| england| zealand| balance)"
)
_WHOLE_LIST = re.compile(
    r"(?=.*\b(everything|all|list|lot|rest)\b)"
    r"((everything|all|list|lot|rest|else|of|it|them|the|my|our|on|in|from|whole|entire|shopping|grocery"
    r"|groceries|items?|things?|stuff|other|that'?s?|is|left|we need)\b ?)+"
)
_A_NAMED_LIST = re.compile(
    r"(?i)(?P<all>(?:everything|all|the (?:stuff|things|rest|whole|entire)|what)\b"
    r"(?:.*? (?:on|from|in|off) )?)?(?P<name>.+ list)"
)
_AROUND_AN_AMOUNT = re.compile(r"(?i)\s+(of|more|each)$|^([x×~+]|qty:?) ?(?=\d)|(?<=\d) ?[x×]$|^\(|\)$")
_NO_ITEM = re.compile(r"something|anything|stuff|things?|items?|groceries|list|ones?")


class Wanted(NamedTuple):
    name: str
    amount: str | None = None
    slot: str = "quantity"  # the one that gave the amount


def items_wanted(
    draft: Draft, context: Context, slot: str = "item", amounts: tuple[str, ...] = ("quantity",)
) -> list[Wanted]:
    """Each item under its plain name, with the amount that was said beside it."""
    if "total" in draft.chosen and "item" in draft.chosen:  # its name and amount are settled
        return [Wanted(draft.chosen["item"][0], draft.get("quantity"))]
    said = draft.every(slot)
    if len(said) == 1 and (points_back(said[0]) or points_back(trimmed(said[0], _PADDING))):
        said = context.focus.items
    items = []
    for item in _with_amounts(
        said, [(one, name) for name in amounts for one in draft.every(name)], draft.text
    ):
        name = trimmed(item.name, _PADDING)
        if name and not _NO_ITEM.fullmatch(fold(name)):
            items.append(item._replace(name=name))
            context.ledger.note("Item", name, "you said")
    context.focus.items = [item.name for item in items] or context.focus.items
    return items


def _with_amounts(names: list[str], amounts: list[tuple[str, str]], text: str) -> list[Wanted]:
    """A draft does not keep the order between its slots, so the text shows which item an amount is beside."""
    items, free = [Wanted(name) for name in names], list(range(len(names)))
    places = [_places(name, text) for name in names]
    in_step = len(amounts) == len(names) and len({slot for _, slot in amounts}) == 1
    taken = [place for found in places for place in found]  # the 2 of "2% milk" is no amount
    for words, slot in amounts if names else ():
        spots = [
            (start, end)
            for start, end in _places(words, text)
            if all(end <= other[0] or other[1] <= start for other in taken)
        ]
        pairs = [
            (_distance(spot, place, text), at, spot)
            for at in (free[:1] if in_step else free or range(len(names)))
            for place in places[at]
            for spot in spots
        ]
        _, at, spot = min(pairs, default=(0, (free or [-1])[0], (0, 0)))
        sign = "-" if re.search(r"\s(?:[-−]|minus )$", text[: spot[0]]) else ""
        amount = sign + trimmed(_AROUND_AN_AMOUNT.sub("", words))
        items[at] = Wanted(names[at], " of ".join(filter(None, (items[at].amount, amount))), slot)
        free, taken = [one for one in free if one != at], [*taken, spot]
    if len(amounts) == 1 and items and re.search(r"(?i)\beach\b", text):
        return [Wanted(name, amount, slot) for name in names]
    return items


def _places(words: str, text: str) -> list[tuple[int, int]]:
    return [found.span() for found in re.finditer(rf"(?i)(?<![^\W_x]){re.escape(words)}(?![^\W_x])", text)]


def _distance(amount: tuple[int, int], item: tuple[int, int], text: str) -> float:
    """A comma or an "and" parts them. Between two items, "2" is the next one's and "x2" the last one's."""
    follows = item[0] < amount[0]
    gap = text[item[1] : amount[0]] if follows else text[amount[1] : item[0]]
    trails = re.search(r"(?i)(\bx|[×(]|qty:?) ?\d", text[max(amount[0] - 2, 0) : amount[1]])
    breaks, words = re.findall(r"(?i)[,;.&+\n]|\band\b", gap), re.findall(r"\b(?!of\b|x\b)\w+", gap)
    return 10 * len(breaks) + len(words) + 0.5 * (follows != bool(trails))


def items_or_whole_list(draft: Draft, context: Context) -> tuple[list[Wanted], str | None]:
    """The items that were named, or all those on a list, less the exceptions; and which list."""
    said, place = (
        trimmed(draft.get("item") or ""),
        list_meant(next(iter(draft.every("list")), None), draft, context),
    )
    is_whole = bool(
        _WHOLE_LIST.fullmatch(fold(said))
        if said
        else draft.every("except") or re.search(r"\b(clear|empty|wipe|everything)\b", fold(draft.text))
    )
    if not is_whole and (named := _A_NAMED_LIST.fullmatch(said)):  # "everything on the Costco list"
        other = list_meant(named["name"], draft, context)
        is_whole = bool(named["all"]) or other in list_names(context)
        place = other if is_whole else place
    if is_whole:
        items = [Wanted(item.name, item.quantity, "list") for item in context.lookup.shopping(place)]
        context.ledger.note("Items", f"the whole {place or 'shopping'} list", "the lists")
    else:
        items = items_wanted(draft, context)
    for words in draft.every("except"):
        name, known = trimmed(words, _PADDING), [*(item.name for item in items), *shopping_names(context)]
        if not (kept := names_like(name, known)):
            draft.chosen["except_known"] = [other for other in draft.every("except") if other != words]
            raise Gap("except", f"I can't find “{name}” on {say_list(place)}. What should be left out?")
        items = [item for item in items if item.name not in kept]
        context.ledger.note("Left out", name, "you said")
    return items, place


@cache
def _everyday_goods() -> list[list[str]]:
    return [keywords(name) for name in Path(__file__).with_name("goods.txt").read_text("utf-8").split()]


def are_goods(names: list[str], context: Context) -> bool:
    """Whether each is an everyday grocery, or something that this home keeps."""
    goods = [*_everyday_goods(), *map(keywords, (*pantry_names(context), *shopping_names(context)))]
    return all(keywords(name) in goods for name in names)


def names_like(name: str, among: list[str]) -> list[str]:
    return (
        [one for one in among if item_key(one) == item_key(name)]
        or [one for one in among if name_words(one) == name_words(name)]
        or meant(name, among, str, at_least=0.7)
    )


def known_as(name: str, among: list[str], draft: Draft, context: Context) -> str:
    """The household's own name for an item, if it has one."""
    found = names_like(name, among)
    found = [one for one in found if one in draft.chosen.get("item", [])] or found
    if len(found) > 1:
        raise which("item", [Option(label=one, value=one) for one in found])
    if found and found[0] != name:
        context.ledger.note(f"“{name}”", found[0], "the lists")
    return found[0] if found else name


def number_in(words: str) -> float | None:
    """The count in "about 3 boxes"."""
    tokens = fold(words).split()
    spans = (tokens[start:end] for start in range(len(tokens)) for end in range(len(tokens), start, -1))
    return next((number for span in spans if (number := read_number(" ".join(span))) is not None), None)


def look_at(draft: Draft, context: Context) -> list[Proposal]:
    """Resolves a question about a list: one step for each item asked after, or one for all of it."""
    names: list[str | None] = [item.name for item in items_wanted(draft, context)]
    return [context.propose(draft.intent, item=name) for name in names or [None]]


def money_in(words: str) -> Decimal | None:
    if digits := re.search(r"\d[\d,]*(?:\.\d{1,2})?", words):
        return Decimal(re.sub(r",(\d{2})$", r".\1", digits[0]).replace(",", ""))
    number = number_in(re.sub(r"(?i)\b(dollars?|bucks|pounds|euros?|quid)\b", "", words))
    return None if number is None else Decimal(str(number))
