"""What the calendar's look-ups share: the stretch of time, the people, and what could not be checked."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

from homebase.actions.calendar import CALENDAR
from homebase.actions.toolkit.tool import Call
from homebase.common.errors import BadInput
from homebase.common.times import DAY, instant, say_day, say_moment, say_span
from homebase.connectors.calendar_sync.status import sync_notices
from homebase.declarations import Action, Period
from homebase.household.names import candidates, group_named

_MOST_LINES = 25
_MOST_DAYS = 400


def stretch(args: Period, usual: timedelta, call: Call) -> tuple[datetime, datetime]:
    """A start alone means that day. With no start it is from today, for the `usual` length."""
    zone = call.household.zone
    start = instant(args.start or call.now.date(), zone)
    return start, instant(args.end or start.date() + (DAY if args.start else usual), zone)


def searched_stretch(args: Period, usual: timedelta, call: Call) -> tuple[datetime, datetime]:
    """For a look-up that works on every day of it."""
    start, end = stretch(args, usual, call)
    if end <= start:
        raise BadInput(f"It would end ({say_moment(end)}) before it starts ({say_moment(start)}).")
    if (end - start).days > _MOST_DAYS:
        raise BadInput(f"That is over {_MOST_DAYS} days. Ask about a shorter stretch.")
    return start, end


def require_the_listing(action: Action, call: Call) -> None:
    """Free times and clashes give the calendar away, so they are no freer to read than it is."""
    if call.may(action):
        call.require_reading(CALENDAR)


def people_called(said: Iterable[str], call: Call) -> list[str]:
    """Proper names for "mom", "the kids" or "Mia and Leo". Raises BadInput for a stranger."""
    household, names = call.household, list[str]()
    for words in said:
        for part in [words] if household.known(words) else filter(None, re.split(r", ?| and ", words)):
            found = candidates(household, part, call.person, typos=False)
            names += group_named(household, part, None) or (
                found if len(found) == 1 else [call.contact(part).name]
            )
    return list(dict.fromkeys(names))


def unchecked(call: Call) -> tuple[str, ...]:
    problems = (f"I couldn't check everything: {problem}" for problem in call.view.calendar_problems()[:3])
    return (*problems, *sync_notices(call.folder.root, call.now)[:3])


def at_most(lines: list[str]) -> list[str]:
    more = [f"and {len(lines) - _MOST_LINES} more"] if lines[_MOST_LINES:] else []
    return lines[:_MOST_LINES] + more


def say_period(start: datetime, end: datetime, call: Call) -> str:
    today, last = call.now.date(), (end - timedelta(seconds=1)).date()
    if last > start.date():
        return f"from {say_day(start, today)} to {say_day(last, today)}"
    if end - start < timedelta(hours=23):
        return f"for {say_span(start, end, today)}"
    return f"for {'today, ' if last == today else ''}{say_day(start, today)}"
