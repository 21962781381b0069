"""Times that count from an event on the calendar: "an hour before soccer"."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, time, timedelta

from homebase.actions.resolving.context import Context
from homebase.common.matching import meant
from homebase.common.records import Event
from homebase.common.times import DAY, after, day_of, instant, say_time
from homebase.dates import FromEvent, UnclearWhen, When

# One time is not what "before every game" asks for.
_EVERY = re.compile(r"(?i)\b(?:every|each|all)\b")
_EDGE = re.compile(r"(?i)\s*\b(?:(?P<start>starts|begins)|ends|finishes|is (?:over|done))\b")


def fitting(phrase: FromEvent, read: Callable[..., When], context: Context) -> list[tuple[Event, When]]:
    """The events that the phrase may mean, each with its time. A series gives its first that has not gone."""
    if _EVERY.search(" ".join(phrase)):
        return []
    edge = _EDGE.search(f"{phrase.event} {phrase.rest}")
    from_end = not edge["start"] if edge else phrase.relation.lower().endswith("after")
    name, rest = _EDGE.sub("", phrase.event), _EDGE.sub("", phrase.rest).strip()
    said = read(rest) if rest else When()
    if said.repeat or said.shift or said.duration or said.end_time or said.all_day:
        return []
    found: dict[str, tuple[Event, When]] = {}
    for event in meant(name, context.events, lambda event: event.title, at_least=0.9):
        on_the_day = not said.day or said.day <= day_of(event.start) <= (said.last_day or said.day)
        if on_the_day and event.uid not in found:
            when = _counted(event, from_end, phrase.relation, said, read, context)
            if _is_ahead(when, context.lookup.now):
                found[event.uid] = event, when
    return list(found.values())


def _counted(
    event: Event, from_end: bool, relation: str, said: When, read: Callable[..., When], context: Context
) -> When:
    zone, timed = context.household.zone, isinstance(event.start, datetime)
    start = instant(event.start, zone)
    origin = instant(event.end, zone) - DAY * (not timed) if from_end else start
    word = relation.lower()
    if word == "of":
        return replace(said, day=start.date(), last_day=None, period=False)
    bare = word in ("before", "after")
    offset = When(shift=timedelta()) if bare else read(relation, anchor=origin.date())
    if offset.shift is None:
        hour = said.time and (say_time(said.time)[:-2] if said.guessed_meridiem else say_time(said.time))
        offset = read(f"at {hour} {relation}", anchor=origin.date()) if hour else offset
        return replace(offset, part=None if hour else said.part or offset.part)
    # In "an hour before soccer at 4", the time can only be the event's own.
    own = start.time(), *([(start + DAY / 2).time()] if said.guessed_meridiem else [])
    if not timed or said.time not in (None, *own):
        raise UnclearWhen(f"I can't count “{relation}” from “{event.title}”. What time do you mean?")
    at = after(origin, offset.shift)
    return When(day=at.date(), time=at.time())


def _is_ahead(when: When, now: datetime) -> bool:
    clock = when.time or (when.part[1] if when.part else time.max)
    return datetime.combine(when.last_day or when.day or now.date(), clock, now.tzinfo) > now
