"""From a step's arguments to the facts that the house rules look at."""

from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice, takewhile
from typing import Any

from homebase.actions.calendar import PickEvent
from homebase.actions.calendar.events import guests, pick, span
from homebase.actions.orders.prices import counted_price
from homebase.actions.settings.tools import setting_key
from homebase.actions.shopping.tools import lowers
from homebase.actions.tool import Call
from homebase.authority.facts import Facts, Spend
from homebase.common.errors import HomebaseError
from homebase.common.matching import spelling
from homebase.common.records import Event
from homebase.common.repeats import occurrences
from homebase.common.times import Moment, day_of, instant
from homebase.gate.assessing.readers import with_readers

# Far enough for a series to have met every weekday and every date of the year.
_HORIZON = timedelta(days=7 * 366)
_MOST_OCCURRENCES = 400
_BUDGET_REACH = timedelta(days=40)


def facts_of(action: str, args: dict[str, Any], call: Call) -> Facts:
    """`args` are parsed values. Any may be absent, and what they name need not exist."""
    zone, event = call.household.zone, _event(args, call)
    others = [guest.name for guest in guests(event, call)] if event else []
    key = args.get("key")
    delivery = instant(args["at"], zone) if args.get("at") else call.now
    paths = [*(args.get("paths") or []), *([args["path"]] if args.get("path") else [])]
    facts = Facts(
        action="shopping.remove" if action == "shopping.add" and lowers(args, call) else action,
        person=call.person,
        now=max(delivery, call.now),
        recipients=tuple(args.get("to") or args.get("people") or others),
        item=args.get("item"),
        paths=tuple(map(call.file_store.resolve, paths)),
        key=setting_key(key, call.household) if key and action == "config.set" else key,
        title=args.get("title") or args.get("event"),
        assignee=args.get("assignee") or (_owner(args, call) if action == "task.done" else None),
        amount=counted_price(args, call).counted if action == "purchase.order" else args.get("amount"),
        occurrences=tuple(_due(args, call) if action == "task.add" else _booked(action, args, event, call)),
        spending=_spending(call) if action == "purchase.order" else (),
        shared_event=bool(others),
        new_title=args.get("new_title"),
    )
    return with_readers(facts, args, call)


def _owner(args: dict[str, Any], call: Call) -> str | None:
    """Ticking off a task may name only its title."""
    tasks = (task for task in call.store.tasks.open() if args.get("id") in (None, task.id))
    return next(
        (task.assignee for task in tasks if spelling(task.title) == spelling(args.get("title") or "")), None
    )


def _event(args: dict[str, Any], call: Call) -> Event | None:
    if args.get("event"):
        with suppress(HomebaseError):
            return pick(
                PickEvent(event=args["event"], uid=args.get("uid"), occurrence=args.get("occurrence")), call
            )
    return None


def _booked(
    action: str, args: dict[str, Any], event: Event | None, call: Call
) -> list[tuple[Moment, Moment]]:
    if action == "calendar.cancel" and event:
        return [(event.start, event.end)]
    if action == "calendar.rename" and event:
        others = _rest_of_the_series(args, event, call)
        return [(one.start, one.end) for one in (event, *others)]
    if action not in ("calendar.add", "calendar.move") or not args.get("start"):
        return []
    zone, kept_length = call.household.zone, None
    if event and isinstance(args["start"], datetime) != event.all_day:
        kept_length = instant(event.end, zone) - instant(event.start, zone)
    start, end = span(args["start"], args.get("end"), call, kept_length)
    starts = [start]
    if args.get("repeat"):
        starts += _repeats(args["repeat"], start)
    elif event:
        others = _rest_of_the_series(args, event, call)
        starts += [start + (day_of(other.start) - day_of(event.start)) for other in others]
    length = instant(end, zone) - instant(start, zone)
    return [(moment, moment + length) for moment in dict.fromkeys(starts)]


def _due(args: dict[str, Any], call: Call) -> list[tuple[Moment, Moment]]:
    """Each time that a new task falls due. None, for one that has no date."""
    dues = [call.local(args["due"])] if args.get("due") else []
    if args.get("repeat"):
        dues += _repeats(args["repeat"], dues[0] if dues else call.now.date())
    return [(due, due) for due in dict.fromkeys(dues)]


def _repeats(rule: str, start: Moment) -> list[Moment]:
    within = takewhile(lambda moment: day_of(moment) - day_of(start) < _HORIZON, occurrences(rule, start))
    return list(islice(within, _MOST_OCCURRENCES))


def _rest_of_the_series(args: dict[str, Any], event: Event, call: Call) -> list[Event]:
    """The coming year's occurrences, if the whole series is meant."""
    if not (event.repeat and args.get("uid")) or args.get("occurrence"):
        return []
    ahead = call.calendar.between(call.now, call.now + timedelta(days=366))
    return [other for other in ahead if other.uid == event.uid]


def _spending(call: Call) -> tuple[Spend, ...]:
    return tuple(
        Spend(order.ordered_at.astimezone(call.household.zone), order.person, order.item, order.amount)
        for order in call.store.orders.placed_since(call.now - _BUDGET_REACH)
        if order.state in ("ordered", "arrived") and order.amount and order.ordered_at
    )
