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

_PADDING = "on|for|at|to|the|a|an|some|our|my"
_EVERYTHING = re.compile(
    r"(it |in )?(all|total)|every ?thing|any ?thing|stuff|things|money|spending|expenses"
)
_TO_DATE = re.compile(r"(?i)\b(so far|thus far|in (total|all)|altogether)\b")
_UNITS = re.compile(
    r"(?:(?P<whole>.+) (?:dollars?|bucks|pounds?|euros?) (?:and )?)?(?P<cents>[^.]+?) ?(?:cents?|¢|p|pence)"
)
_BELOW_ZERO = re.compile(r"[$€£]?[-−] ?[$€£]?\d|(minus|negative)\b")
_THOUSANDS = re.compile(r"\d ?(k|grand)\b")


def _amount(words: str) -> Decimal | None:
    """Also "75 cents", "4 dollars and 50 cents" and "1.2k". None unless it is above zero."""
    words = re.sub(r"(?<![\w.])\.(?=\d)", "0.", fold(words))
    amount = money_in(words)
    if units := _UNITS.fullmatch(words):
        amount = (money_in(units["whole"] or "") or 0) + (money_in(units["cents"]) or Decimal(0)) / 100
    if amount and _THOUSANDS.search(words):
        amount *= 1000
    return round(amount, 2) if amount and not _BELOW_ZERO.match(words) else None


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
