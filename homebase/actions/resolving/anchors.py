"""Times that count from an event on the calendar: "an hour before soccer"."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import Any, NamedTuple

from homebase.actions.resolving.context import Context, points_back
from homebase.common.matching import keywords, meant, score
from homebase.common.records import Event
from homebase.common.times import DAY, after, day_of, instant, say_time
from homebase.dates import FromEvent, UnclearWhen, When
from homebase.household.event_people import whose_is
from homebase.household.names import candidates
from homebase.storage.task_events import edge_of

FOLLOWS = "follows"  # where a draft keeps the event that its time was counted from
_EVERY = re.compile(r"(?i)\b(?:every|each|all)\b")
_EDGE = re.compile(r"(?i)\s*\b(?:(?P<start>starts|begins|comes|arrives)|ends|finishes|is (?:over|done))\b")
_POSSESSIVE = re.compile(r"(?i)\b(?:(\w+)['’]s|(my))\b")


class Anchored(NamedTuple):
    event: Event
    when: When
    follows: dict[str, Any]  # as a task's argument


def fitting(phrase: FromEvent, clause: str, read: Callable[..., When], context: Context) -> list[Anchored]:
    """The events that the phrase may mean, each with its time. A series gives its first that has not gone."""
    every = bool(_EVERY.search(" ".join(phrase)))
    edge = _EDGE.search(f"{phrase.event} {phrase.rest}")
    from_end = not edge["start"] if edge else phrase.relation.lower().endswith("after")
    name, rest = (_EVERY.sub("", _EDGE.sub("", words)).strip() for words in (phrase.event, phrase.rest))
    said = read(rest) if rest else When()
    if said.repeat or said.shift or said.duration or said.end_time or said.all_day:
        return []
    events = _pointed_to(clause, context) if not name or points_back(name) else _named(name, context)
    if every and not (len({event.uid for event in events}) == 1 and events[0].repeat):
        return []  # only a series has a next one to go on to
    found: dict[str, Anchored] = {}
    for event in events:
        on_the_day = not said.day or said.day <= day_of(event.start) <= (said.last_day or said.day)
        if on_the_day and event.uid not in found:
            when, timed = _counted(event, from_end, phrase.relation, said, read, context)
            if _is_ahead(when, context.lookup.now):
                at = edge_of(event, from_end=from_end, timed=timed).isoformat()
                follows = {"uid": event.uid, "occurrence": event.occurrence, "at": at}
                found[event.uid] = Anchored(event, when, follows | {"from_end": from_end, "every": every})
    return list(found.values())


def _named(name: str, context: Context) -> list[Event]:
    """ "Leo's dentist" may be an event called "Dentist" that is Leo's, or that is nobody's in particular."""
    events, household = context.events, context.household
    said = ("me" if mine else one for one, mine in _POSSESSIVE.findall(name))
    owners = {one for words in said for one in candidates(household, words, context.person)}
    bare = _POSSESSIVE.sub("", name)
    for at_least in (0.9, 0.7):  # the second forgives a slip
        if owners and keywords(bare):
            titles = {title for title in {one.title for one in events} if score(bare, title) >= at_least}
            alike = [event for event in events if event.title in titles]
            theirs = [event for event in alike if owners & set(whose_is(event, household))]
            nobodys = [
                one for one in alike if not whose_is(one, household) and score(one.title, bare) >= at_least
            ]
            if found := meant(bare, theirs or nobodys, lambda event: event.title, at_least=at_least):
                return found
        found = meant(name, events, lambda event: event.title, at_least=at_least)
        if found := found or meant(
            name, events, lambda event: f"{event.title} {event.location}", at_least=0.9
        ):
            return found
    return []


def _pointed_to(clause: str, context: Context) -> list[Event]:
    """ "Two days before it": the event that the clause names, or else the one just talked about."""
    people = set(keywords(" ".join((*context.household.members, *context.household.pets))))
    said, titles = set(keywords(clause)), {event.title for event in context.events}
    named = {title for title in titles if set() < set(keywords(title)) - people <= said}
    focus = context.focus.event or {}
    return [event for event in context.events if event.title in named] or [
        event
        for event in context.events
        if event.uid == focus.get("uid") and focus.get("occurrence") in (None, event.occurrence)
    ]


def _counted(
    event: Event, from_end: bool, relation: str, said: When, read: Callable[..., When], context: Context
) -> tuple[When, bool]:
    """The time, and whether it is counted from the event's hour and not only from its day."""
    zone, timed = context.household.zone, isinstance(event.start, datetime)
    start = instant(event.start, zone)
    origin = instant(event.end, zone) - DAY * (not timed) if from_end else start
    word = relation.lower()
    if word == "of":
        return replace(said, day=start.date(), last_day=None, period=False), False
    bare = word in ("before", "after")
    if bare and not timed and not (said.time or said.part):
        return When(day=origin.date() + DAY * (1 if word == "after" else -1)), False
    offset = When(shift=timedelta()) if bare else read(relation, anchor=origin.date())
    if offset.shift is None:
        hour = said.time and (say_time(said.time)[:-2] if said.guessed_meridiem else say_time(said.time))
        offset = read(f"at {hour} {relation}", anchor=origin.date()) if hour else offset
        return replace(offset, part=None if hour else said.part or offset.part), False
    # In "an hour before soccer at 4", the time can only be the event's own.
    own = start.time(), *([(start + DAY / 2).time()] if said.guessed_meridiem else [])
    if not timed or said.time not in (None, *own):
        raise UnclearWhen(f"I can't count “{relation}” from “{event.title}”. What time do you mean?")
    at = after(origin, offset.shift)
    return When(day=at.date(), time=at.time()), True


def _is_ahead(when: When, now: datetime) -> bool:
    clock = when.time or (when.part[1] if when.part else time.max)
    return datetime.combine(when.last_day or when.day or now.date(), clock, now.tzinfo) > now
