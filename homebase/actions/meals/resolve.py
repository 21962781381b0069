"""Resolving the meal plan: which dish, on which days, and for which meal."""

import re
from datetime import date, time

from homebase.actions.resolving import times
from homebase.actions.resolving.context import Context, Gap, points_back, trimmed
from homebase.actions.resolving.conversation import Draft
from homebase.authority.steps import Proposal
from homebase.common.matching import keywords
from homebase.common.records import Sitting
from homebase.common.text import fold
from homebase.common.times import DAY, WEEK, say_day
from homebase.dates import When

_SITTINGS: dict[Sitting, str] = {
    "dinner": "dinners?|suppers?|tea",
    "lunch": "lunch(es)?|brunch",
    "breakfast": "breakfasts?",
}
_NO_DISH = frozenset(keywords("dinner supper tea lunch breakfast meal menu food something"))
_MOST_DAYS = 14


def _names_a_dish(words: str) -> bool:
    return " ".join(keywords(words)) not in ("", *_NO_DISH) and not points_back(words)


def _days_said(draft: Draft, context: Context) -> list[When]:
    """One for each piece, where each is a day of its own, as in "Monday and Thursday"."""
    pieces = draft.every("when")
    if len(pieces) > 1 and not draft.corrections and all(times.readable(one, context) for one in pieces):
        whens = [times.read(one, context, several=True) for one in pieces]
        if all(when.day and not when.last_day for when in whens):
            return whens
    return [times.settle(draft, context)]


def _sitting(when: When, draft: Draft) -> Sitting | None:
    """By the hour, or else by the request's wording: "breakfast for dinner" is a dish."""
    if clock := when.time or (when.part and when.part[0]):
        return "breakfast" if clock < time(10) else "lunch" if clock < time(15) else "dinner"
    wording = fold(draft.text.replace(draft.get("dish") or "", "", 1))
    return next((name for name, words in _SITTINGS.items() if re.search(rf"\b({words})\b", wording)), None)


def _days(when: When, draft: Draft, dish: str, today: date) -> list[date]:
    first = when.day or (today if _sitting(when, draft) else None)
    count = ((when.last_day or first) - first).days + 1 if first else 0
    if when.repeat or when.period or first is None or count > _MOST_DAYS:
        draft.when = None
        limit = "The meal plan has no repeats. " if when.repeat else ""
        raise Gap("when", f"{limit}Which day shall I plan {dish} for?")
    return [first + DAY * offset for offset in range(count)]


def set_meal(draft: Draft, context: Context) -> list[Proposal]:
    dish = trimmed(draft.get("dish") or "")
    if not _names_a_dish(dish):
        raise Gap("dish", "Which dish shall I plan?")
    context.args["dish"] = dish
    context.ledger.note("Dish", dish, "you said")
    proposals = []
    for when in _days_said(draft, context):
        for day in _days(when, draft, dish, context.lookup.now.date()):
            context.ledger.note("Day", say_day(day), "you said" if when.day else "I assumed")
            proposals.append(context.propose("meal.set", day=day, sitting=_sitting(when, draft)))
    return proposals


def list_meals(draft: Draft, context: Context) -> list[Proposal]:
    query = trimmed(draft.get("query") or "", "the|our|my")
    if _names_a_dish(query):
        context.args["query"] = query
    when, today = times.settle(draft, context, past=True), context.lookup.now.date()
    if when.part and not when.day:  # "for lunch"
        when = When(day=today)
    if when.day:
        return [context.propose("meal.list", start=when.day, end=(when.last_day or when.day) + DAY)]
    if "query" in context.args:
        return [context.propose("meal.list")]
    return [context.propose("meal.list", start=today, end=today + WEEK)]
