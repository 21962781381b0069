"""Resolving what was spent: how much, on what, and on which day that has gone."""

import re
from decimal import Decimal

from homebase.actions.resolving import times
from homebase.actions.resolving.context import Context, Gap, points_back, trimmed
from homebase.actions.resolving.conversation import Draft
from homebase.actions.resolving.items import money_in
from homebase.authority.steps import Proposal
from homebase.common.text import fold
from homebase.common.times import DAY, say_day
from homebase.dates import read_number

_PADDING = "on|for|at|to|the|a|an|some|our|my"
_EVERYTHING = re.compile(
    r"(it |in )?(all|total)|every ?thing|any ?thing|stuff|things|(all )?(the |our )?money|spending|expenses"
)
_TO_DATE = re.compile(r"(?i)\b(so far|thus far|in (total|all)|altogether)\b")
_HEDGES = re.compile(
    r"\b(?:about|around|roughly|approx\w*|like|almost|nearly|just|only"
    r"|another|exactly|total|cash|or so|each)\b|ish\b|~"
)
_CURRENCY = re.compile(r"[$€£¥₹]|(?<![a-z])(?:dollars?|bucks?|pounds?|euros?|quid|usd|eur|gbp)\b")
_CENTS = re.compile(r"(?<![a-z])(?:cents?|¢|p|pence)$")
_THOUSANDS = re.compile(r"(?<![a-z])(?:k|grand)$")


def _number(words: str) -> Decimal | None:
    """None unless all of the words are one number."""
    words = re.sub(r"^\.", "0.", words.strip(" ,").removesuffix(" and").rstrip("."))
    is_one = re.fullmatch(r"\d[\d,]*(?:\.\d\d?)?", words) or (words[:1].isalpha() and read_number(words))
    return money_in(words) if is_one else None


def _amount(said: str) -> Decimal | None:
    """Also "75 cents", "twelve fifty" and "1.2k". None unless it is one sum, above zero."""
    words = " ".join(_CURRENCY.sub(" ", _HEDGES.sub(" ", fold(said))).split())
    bare, in_cents = _CENTS.subn("", words)
    bare, in_thousands = _THOUSANDS.subn("", bare)
    if amount := _number(bare):
        return round(amount / 100 if in_cents else amount * 1000 if in_thousands else amount, 2) or None
    parts = bare.split()
    for cut in range(1, len(parts)):
        whole, cents = _number(" ".join(parts[:cut])), _number(" ".join(parts[cut:]))
        if whole and cents and cents < 100 and not (whole % 1 or cents % 1):
            # "One twenty" may be 120.
            return round(whole + cents / 100, 2) if whole >= 10 or _CURRENCY.search(fold(said)) else None
    return None


def add_spending(draft: Draft, context: Context) -> list[Proposal]:
    sums, things = draft.every("amount"), [trimmed(words, _PADDING) for words in draft.every("what")]
    if len(things) != len(sums):  # one sum for several things
        things = [", ".join(things)]
    if not sums or len(things) != len(sums) or None in (amounts := list(map(_amount, sums))):
        raise Gap("amount", "How much was spent? Give one amount, above zero.")
    if not all(things) or any(map(points_back, things)):
        raise Gap("what", f"What was the {context.household.money(amounts[0] or Decimal(0))} for?")
    when, today = times.settle(draft, context, behind=True), context.lookup.now.date()
    if when.repeat or (when.day and when.day > today):
        draft.when = None
        raise Gap("when", "I record only money that is already spent. On which day was it?")
    day = min(when.last_day or when.day or today, today)
    if when.last_day:
        context.ledger.assume("Day", say_day(day), "naming a day")
    return [
        context.propose("spending.add", amount=amount, what=what, day=day)
        for amount, what in zip(amounts, things, strict=True)
    ]


def list_spending(draft: Draft, context: Context) -> list[Proposal]:
    draft.slots["when"] = [_TO_DATE.sub("", words).strip() for words in draft.every("when")]
    when, today = times.settle(draft, context, behind=True), context.lookup.now.date()
    if not when.repeat and (start := when.day or (when.part and today)):
        context.args |= {"start": start, "end": (when.last_day or start) + DAY}
    things = (trimmed(words, _PADDING) for words in draft.every("what"))
    named: list[str | None] = [
        one for one in things if not (_EVERYTHING.fullmatch(fold(one)) or points_back(one))
    ]
    return [context.propose("spending.list", what=what or None) for what in named or [None]]
