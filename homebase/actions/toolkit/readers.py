"""When a task or an event comes round, and whom its words then reach. Rules about messages apply to those."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, time, timedelta
from itertools import islice, takewhile

from homebase.actions.toolkit.tool import Call
from homebase.authority.facts import Facts
from homebase.common.repeats import occurrences
from homebase.common.times import Moment, day_of, instant

# Nobody chose an hour for what is due on a day, so no rule about early or late messages should meet it.
_MIDDAY = time(12)


def repeats(rule: str, start: Moment, *, days: int = 7 * 366, most: int = 400) -> list[Moment]:
    """By default, far enough for a series to have met every weekday and every date of the year."""
    reach = timedelta(days=days)
    within = takewhile(lambda moment: day_of(moment) - day_of(start) < reach, occurrences(rule, start))
    return list(islice(within, most))


def with_readers(facts: Facts, readers: Iterable[str], reminders: Iterable[Moment], call: Call) -> Facts:
    """Words arrive with each reminder. A child's also count at once, when they appear on the list."""
    moments = [max(call.now, _on_the_clock(moment, call)) for moment in reminders]
    at_once = [call.now] if call.person not in call.household.adults or not moments else []
    return replace(
        facts,
        readers=tuple(name for name in readers if name != call.person),
        read_at=tuple(dict.fromkeys([*at_once, *moments])),
        vetters=() if facts.assignee else call.household.adults,
    )


def _on_the_clock(moment: Moment, call: Call) -> datetime:
    timed = moment if isinstance(moment, datetime) else datetime.combine(moment, _MIDDAY)
    return instant(timed, call.household.zone)
