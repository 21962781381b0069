"""Resolving the goods and amounts that the pantry, the shopping list and orders all speak of."""

import re
from decimal import Decimal

from homebase.actions.resolving.context import (
    Context,
    pantry_names,
    points_back,
    shopping_names,
    trimmed,
    which,
)
from homebase.actions.resolving.conversation import Draft, Option
from homebase.authority.steps import Proposal
from homebase.common.matching import item_key, keywords, meant, name_words
from homebase.common.text import fold
from homebase.dates import read_number

_PADDING = (
    "some|more|a|an|the|of|another|my|our|usual|new|any|extra|that|this|those|these|on|and|also|him|her"
)
WHOLE_LIST = re.compile(
    r"\b(everything|all( of)? (it|the|my|items|things)|(whole|entire|my|the|shopping|grocery) list)\b|^all$"
)
_NO_ITEM = re.compile(r"something|anything|stuff|things?|items?|groceries|list|ones?")
_LEADING_AMOUNT = re.compile(
    r"(?i)((?:\d+|an?|two|three|four|five|six)\s+(?:dozen|(?:\w+\s+)?(?:bag|box|pack|bottle|can|jar|gallon|carton|roll|loaf"
    r"|loave|pound|lb|bunch|case|tub)e?s?\s+of)|\d+(?= [a-z]+s\b)|[\d.]+(?:k?g|lbs?))\s+(.+)"
)

_LEADING_UNIT = re.compile(r"(?i)(k?g|lbs?|oz|ml|grams|pounds|gallons?|liters|litres) (.+)")
# Numbers that say which thing, and not how many of it: "2% milk", "#2 pencils", "diapers size 4".
_GRADE = r"(?<![\w.,])(?:\d+(?:[.,]\d+)? ?%|#\d+|0\d+|\d+(?= (?:percent|volt|watt|inch)\b))"
_SIZE = r"\b(?:size|stage) \d+\w*"


def with_grades(draft: Draft, slot: str) -> Draft:
    """The draft with each such number in the name that it stands beside, and in no amount."""
    names, grades, position = [], [], 0
    for words in draft.every(slot):
        pattern = rf"(?i)({_GRADE} )?{re.escape(words)}( {_SIZE})?"
        if found := re.compile(pattern).search(draft.text, position):
            position = found.end()
            grades += [grade.split()[-1].lstrip("#") for grade in found.groups() if grade]
        names.append(found[0] if found else words)
    slots = {name: list(draft.every(name)) for name in ("quantity", "count", "more", "less")}
    for grade in grades:
        for amounts in slots.values():
            if ending := [one for one in amounts if one.split()[-1:] == [grade]]:
                amounts[amounts.index(ending[0])] = ending[0].removesuffix(grade).strip()
                break
    slots = {name: list(filter(None, amounts)) for name, amounts in slots.items()}
    return draft.model_copy(update={"slots": draft.slots | slots | {slot: names}})


def items_wanted(draft: Draft, context: Context, slot: str = "item") -> list[tuple[str, str | None]]:
    """Each item under its plain name, with the quantity said nearest to it."""
    if "total" in draft.chosen and "item" in draft.chosen:  # its name and amount are settled
        return [(draft.chosen["item"][0], draft.get("quantity"))]
    draft = with_grades(draft, slot)
    said = [part for words in draft.every(slot) for part in words.split(", ")]
    said = [part for words in said for part in _each_item(words, context)]
    if len(said) == 1 and (points_back(said[0]) or points_back(trimmed(said[0], _PADDING))):
        said = context.focus.items
    text, quantities = fold(draft.text), {}
    for quantity in draft.every("quantity") if said else []:
        at = re.search(rf"(?<!\w){re.escape(fold(quantity))}(?!\w)", text)
        following = [
            words
            for words in said
            if at and text.find(fold(words), at.end()) >= 0 and words not in quantities
        ]
        sign = "-" if at and following and re.search(r"\s(?:[-−]|minus )$", text[: at.start()]) else ""
        quantities[following[0] if following else said[-1]] = sign + trimmed(
            re.sub(r"(?i)\s+(of|more)$", "", quantity)
        )
    items = []
    for words in said:
        if (unit := _LEADING_UNIT.fullmatch(words)) and read_number(quantities.get(words, "")):
            quantities[unit[2]], words = f"{quantities[words]} {unit[1]}", unit[2]
        amount = None if re.match(_GRADE, words) else _LEADING_AMOUNT.fullmatch(words)
        name = trimmed(amount[2] if amount else words, _PADDING)
        if name and not _NO_ITEM.fullmatch(fold(name)):
            items.append((name, quantities.get(words) or (amount[1].removesuffix(" of") if amount else None)))
            context.ledger.note("Item", name, "you said")
    if items:
        context.focus.items = [name for name, _ in items]
    return items


def _each_item(words: str, context: Context) -> list[str]:
    """ "Coffee and dish soap" is two things to a home that keeps coffee. "Mac and cheese" is one."""
    first, joined, rest = words.partition(" and ")
    if not joined:
        # "Milk eggs bread" is a list. In one name, such as "banana bread", only the last word is plural.
        run = words.split()
        return run if any(word.endswith("s") for word in run[:-1]) and are_goods(run, context) else [words]
    kept = [keywords(name) for name in (*pantry_names(context), *shopping_names(context))]
    return [first, rest] if keywords(first) in kept and keywords(words) not in kept else [words]


def are_goods(names: list[str], context: Context) -> bool:
    """Whether each is an everyday grocery, or something that this home keeps."""
    from homebase.agent.builtin.lexicon import kinds_in  # commands that plan nothing never load it

    known = (*kinds_in("home")["item"], *pantry_names(context), *shopping_names(context))
    goods = [keywords(name) for name in known]
    return all(keywords(name) in goods for name in names)


def known_as(name: str, among: list[str], draft: Draft, context: Context) -> str:
    """The household's own name for an item, if it has one."""
    found = (
        [one for one in among if item_key(one) == item_key(name)]
        or [one for one in among if name_words(one) == name_words(name)]
        or meant(name, among, str, at_least=0.7)
    )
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
    names: list[str | None] = [name for name, _ in items_wanted(draft, context)]
    return [context.propose(draft.intent, item=name) for name in names or [None]]


def money_in(words: str) -> Decimal | None:
    if digits := re.search(r"\d[\d,]*(?:\.\d{1,2})?", words):
        return Decimal(re.sub(r",(\d{2})$", r".\1", digits[0]).replace(",", ""))
    number = number_in(re.sub(r"(?i)\b(dollars?|bucks|pounds|euros?|quid)\b", "", words))
    return None if number is None else Decimal(str(number))
