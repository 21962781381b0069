"""Everything that shares one UID, and the occurrences that it comes to."""

import re
from collections.abc import Hashable, Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from itertools import filterfalse
from typing import Any
from urllib.parse import unquote
from zoneinfo import ZoneInfo

import recurring_ical_events
from icalendar import Calendar, vCalAddress, vDDDTypes, vRecur
from icalendar import Event as VEvent

from homebase.common.records import Attendee, Event
from homebase.common.repeats import occurrences
from homebase.common.text import one_line
from homebase.common.times import Moment, day_of, instant, parse_moment
from homebase.storage.calendar.description import Description, read_description
from homebase.storage.calendar.event_times import (
    HORIZON,
    changes_later_ones,
    end_of,
    first,
    like,
    linked,
    on_clock,
    replaces,
    start_of,
    values,
)
from homebase.storage.calendar.rrules import rule_text

UNTITLED = "(no title)"
ORGANISERS_SEQUENCE = "X-HOMEBASE-ORGANIZER-SEQUENCE"

_SLACK = timedelta(days=2)  # by which two clocks can disagree about the date
_MOST_COUNTED = 1000


def _last_day(rule: vRecur, start: Moment) -> date:
    """No occurrence that the rule gives begins after it."""
    if "UNTIL" in rule:
        return day_of(rule["UNTIL"][0])
    if not 0 < rule.get("COUNT", [0])[0] <= _MOST_COUNTED:
        return date.max
    return max(map(day_of, occurrences(rule_text(rule), start)), default=day_of(start))


def text_of(part: VEvent, name: str) -> str:
    return one_line(str(first(part, name) or ""))


def description_of(part: VEvent) -> Description:
    return read_description(str(first(part, "DESCRIPTION") or ""))


def version(part: VEvent) -> tuple[int, float]:
    """Of two copies of an event, the newer has the greater version."""
    sequence, stamp = part.get("SEQUENCE"), first(part, "LAST-MODIFIED")
    stamp = stamp.dt if isinstance(stamp, vDDDTypes) else None
    modified = instant(stamp, UTC).timestamp() if isinstance(stamp, date) and stamp.year > 1970 else 0
    return int(sequence) if isinstance(sequence, int) else 0, modified


def organisers_sequence(part: VEvent) -> int:
    """SEQUENCE as the organiser last sent it. An edit here raises the event's own."""
    kept = text_of(part, ORGANISERS_SEQUENCE)
    return int(kept) if re.fullmatch(r"[0-9]{1,9}", kept) else version(part)[0]


class Entry:
    """A single event or a series (`main`), and the occurrences that were changed (`overrides`, by slot).

    There is no `main` when someone was invited to only some of a series.
    """

    def __init__(self, uid: str, parts: Iterable[VEvent], home: ZoneInfo) -> None:
        self.uid, self.home = uid, home
        ordered = sorted(parts, key=version)  # so that the newest of any duplicates wins
        self.main = next((part for part in reversed(ordered) if not replaces(part)), None)
        self.overrides = {
            self.slot(moment): linked(part, self.written(moment))
            for part in ordered
            if (moment := replaces(part))
        }
        self.parts = [*filter(None, [self.main]), *self.overrides.values()]
        self.repeats = bool(self.main and ("RRULE" in self.main or "RDATE" in self.main))
        self.is_series = self.repeats or bool(self.overrides)

    @property
    def title(self) -> str:
        return text_of(self.parts[0], "SUMMARY") or UNTITLED

    @property
    def version(self) -> tuple[int, float]:
        return max(map(version, self.parts))

    @property
    def invites_nobody(self) -> bool:
        """Whether a CalDAV server that holds it in this form has no guest to email."""
        guests = (guest for part in self.parts for guest in values(part, "ATTENDEE"))
        return all(guest.params.get("SCHEDULE-AGENT") == "CLIENT" for guest in guests)

    def written(self, moment: Moment) -> Moment:
        """In the form of the series' DTSTART, which is the only form that every program matches."""
        return like(start_of(self.main), moment, self.home) if self.main else moment

    def slot(self, moment: Moment) -> Moment:
        return on_clock(self.written(moment), UTC)

    def between(self, start: datetime, end: datetime) -> Iterator[Event]:
        for event in map(self.event, self._occurrences(start.date(), end.date())):
            begins, ends = (instant(edge, self.home).timestamp() for edge in (event.start, event.end))
            if begins < end.timestamp() and (ends > start.timestamp() or begins >= start.timestamp()):
                yield event

    def days(self) -> tuple[date, date]:
        """Two days, on its own clock, outside which it has no occurrence."""
        if any("RDATE" in part or changes_later_ones(part) for part in self.parts):
            return date.min, date.max
        edges = [day_of(edge(part)) for part in self.parts for edge in (start_of, end_of)]
        if self.main:
            start = start_of(self.main)
            length = day_of(end_of(self.main)) - day_of(start)
            lasts = (_last_day(rule, start) for rule in values(self.main, "RRULE"))
            edges += (last + min(length, date.max - last) for last in lasts)
        return min(edges), max(edges)

    def find(self, occurrence: str | None, now: datetime | None = None) -> VEvent | None:
        """The occurrence that `Event.occurrence` names. With none, the next from `now`, or else the first."""
        if occurrence is None:
            return (self._first(now) if now and self.repeats else None) or self._first()
        try:
            moment = parse_moment(occurrence)
            slot = self.slot(instant(moment, self.home) if isinstance(moment, datetime) else moment)
            day = day_of(start_of(self.overrides[slot]) if slot in self.overrides else slot)
            turns = [(at, part) for at, part in self.overrides.items() if changes_later_ones(part)]
            reach = max((abs(day_of(start_of(part)) - day_of(at)) for at, part in turns), default=timedelta())
            return next(
                (o for o in self._occurrences(day - reach, day + reach) if self.slot_of(o) == slot), None
            )
        except (ValueError, OverflowError):
            return None

    def first_from(self, slot: Moment) -> VEvent | None:
        """The first occurrence that the series puts at `slot` or later, wherever it was moved to."""
        for through in (day_of(slot) + timedelta(days=400), HORIZON):
            found = [
                *self._occurrences(day_of(slot), through),
                *filterfalse(is_cancelled, self.overrides.values()),
            ]
            if later := [one for one in found if self.slot_of(one) >= slot]:
                return min(later, key=self.slot_of)
        return None

    def first_not_over(self, now: datetime) -> VEvent | None:
        """Of a series, the earliest in its order that has yet to end."""
        ahead = (event.occurrence for event in self.between(now, now + timedelta(days=400)))
        found = (self.find(at) for at in sorted(filter(None, ahead))[:1])
        return next(found, None)

    def slot_of(self, occurrence: VEvent) -> Moment:
        return self.slot(replaces(occurrence) or start_of(occurrence))

    def event(self, occurrence: VEvent) -> Event:
        rules = values(self.main, "RRULE") if self.main else []
        return Event(
            uid=self.uid,
            title=text_of(occurrence, "SUMMARY") or self.title,
            start=on_clock(start_of(occurrence), self.home),
            end=on_clock(end_of(occurrence), self.home),
            location=text_of(occurrence, "LOCATION"),
            attendees=people_of(occurrence),
            repeat=rule_text(rules[0]) if rules else None,
            occurrence=on_clock(self.slot_of(occurrence), self.home).isoformat() if self.is_series else None,
            **description_of(occurrence)._asdict(),
        )

    def meaning(self) -> Hashable:
        """What a person would notice, without the UID, stamps, order and spelling that sync tools change."""
        overrides = frozenset((slot, _meaning(part)) for slot, part in self.overrides.items())
        return _meaning(self.main) if self.main else None, overrides

    @cached_property
    def _query(self) -> Any:
        calendar = Calendar()
        calendar.subcomponents = list(self.parts)
        return recurring_ical_events.of(calendar)

    def _occurrences(self, since: date, through: date) -> list[VEvent]:
        """At least those on these days that are not cancelled."""
        if self.main and is_cancelled(self.main):
            return []
        if self.main and not self.is_series and "EXDATE" not in self.main:
            return [self.main]
        if since > HORIZON:
            return []
        edges = max(since, date.min + 400 * _SLACK) - _SLACK, min(max(since, through), HORIZON) + _SLACK
        try:
            found = self._query.between(*(instant(edge, self.home) for edge in edges))
        except OverflowError:  # it lasts for millennia
            found = self.parts
        return [occurrence for occurrence in found if not is_cancelled(occurrence)]

    def _first(self, now: datetime | None = None) -> VEvent | None:
        """The first occurrence that is where the series puts it, so that it can stand for them all."""
        since = max(min(day_of(start_of(part)) for part in self.parts), now.date() if now else date.min)
        for through in (since + timedelta(days=7), since + timedelta(days=400), HORIZON):
            found = sorted(
                self._occurrences(since, through), key=lambda o: instant(self.slot_of(o), self.home)
            )
            for occurrence in found:
                in_place = self.main and on_clock(start_of(occurrence), UTC) == self.slot_of(occurrence)
                if in_place and not (now and instant(start_of(occurrence), self.home) < now):
                    return occurrence
        return None if now else next(iter(found), None)


def is_cancelled(part: VEvent) -> bool:
    return text_of(part, "STATUS").upper() == "CANCELLED"


def attendee_of(person: vCalAddress) -> Attendee:
    address, name = str(person).strip(), person.params.get("CN", "")
    is_mail = address.lower().startswith("mailto:") or ("@" in address and ":" not in address)
    email = one_line(unquote(address.rpartition(":")[2]) if is_mail else str(person.params.get("EMAIL", "")))
    return Attendee(one_line(name if isinstance(name, str) else ",".join(name)) or email, email)


def people_of(part: VEvent) -> tuple[Attendee, ...]:
    people: dict[str, Attendee] = {}
    for person in map(attendee_of, values(part, "ORGANIZER") + values(part, "ATTENDEE")):
        if person.name:
            people.setdefault(f"{person.name}\n{person.email}".casefold(), person)
    return tuple(people.values())


def _meaning(part: VEvent) -> Hashable:
    rules = (rule_text(rule).split(";") for rule in values(part, "RRULE"))
    return (
        (
            on_clock(start_of(part), UTC),
            on_clock(end_of(part), UTC),
            is_cancelled(part),
            changes_later_ones(part),
        ),
        frozenset(frozenset(rule) - {"INTERVAL=1", "WKST=MO"} for rule in rules),
        (frozenset(part.rdates), frozenset(part.exdates)),
        tuple(text_of(part, name) for name in ("SUMMARY", "LOCATION", "DESCRIPTION", "URL")),
        frozenset((person.email or person.name).casefold() for person in people_of(part)),
        frozenset(word.strip() for line in values(part, "CATEGORIES") for word in line.cats),
        len(part.subcomponents),  # alarms
    )
