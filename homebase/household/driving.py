"""Who drives, who is missing, and who is needed in two places: in the words that every listing uses."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from itertools import takewhile
from typing import NamedTuple

from homebase.common.records import Event
from homebase.common.text import fold, listed
from homebase.common.times import HOUR, say_day, say_time
from homebase.household.event_people import Clash, clash, drives, going_to, kept_busy
from homebase.household.model import Household

_NO_TRIP = re.compile(r"(at )?home|online|zoom|https?://.*")


class Conflict(NamedTuple):
    first: Event
    second: Event
    clash: Clash


def needs_a_driver(event: Event, household: Household) -> bool:
    """Whether children go to it without an adult, and a drop-off or a pick-up is nobody's yet."""
    if event.all_day or (event.dropoff and event.pickup) or _NO_TRIP.fullmatch(fold(event.location)):
        return False
    going = going_to(event, household)
    return bool(going) and set(going) <= set(household.children)


def say_drivers(event: Event) -> str:
    """ "Sam drives", or "Sam drops off, Dana picks up". Empty if it has no driver."""
    if event.dropoff and event.dropoff == event.pickup:
        return f"{event.dropoff} drives"
    legs = (event.dropoff, "drops off"), (event.pickup, "picks up")
    return ", ".join(f"{driver} {does}" for driver, does in legs if driver)


def say_missing(event: Event) -> str:
    return "no pick-up yet" if event.dropoff else "no drop-off yet" if event.pickup else "no driver yet"


def say_whose(event: Event) -> str:
    """Its title, with whom it is for where the title does not say."""
    unsaid = [name for name in event.whose if fold(name.split()[0]) not in fold(event.title)]
    return f"{event.title} for {listed(unsaid)}" if unsaid else event.title


def conflicts(
    events: Iterable[Event], household: Household, unowned: Iterable[str] = ()
) -> Iterator[Conflict]:
    """Each pair that clashes, among events in order of their start. `unowned` is as for `clash`."""
    timed = [event for event in events if not event.all_day]
    for position, first in enumerate(timed, start=1):
        reach = first.end + HOUR  # a pick-up can clash with a drop-off soon after it
        for second in takewhile(lambda other: other.start <= reach, timed[position:]):  # noqa: B023
            if found := clash(first, second, household, unowned):
                yield Conflict(first, second, found)


def say_conflict(conflict: Conflict, household: Household, today: date) -> str:
    first, second, (name, driving) = conflict
    day, both = say_day(second.start, today), [_part(event, name, driving) for event in (first, second)]
    if driving:
        return f"{day}: {name} is needed in two places: {listed(both)}"
    if unmarked := [f"“{event.title}”" for event in (first, second) if not kept_busy(event, household)]:
        return f"{day}: {listed(both)} overlap. I can't tell who goes to {listed(unmarked, 'or')}"
    return f"{day}: {name} has both {listed(both)}"


def _part(event: Event, name: str, driving: bool) -> str:
    legs = [f"{leg} at {say_time(at)}" for driver, leg, at in drives(event) if driving and driver == name]
    hours = (say_time(edge) for edge in (event.start, event.end) if isinstance(edge, datetime))
    return f"“{event.title}” ({', '.join(legs) or '–'.join(hours)})"
