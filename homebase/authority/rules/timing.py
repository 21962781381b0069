"""Conditions on days, hours and dates. Hours are minutes after local midnight.

A family's day does not end at midnight. Each test of a day or a date has an `eve_until`: the last minute
that it counts with the day before. The hours that a rule names decide it (`with_family_days`).
"""

import calendar
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, time, timedelta
from typing import Literal, Self

from homebase.authority.rules.conditions import Condition, Group, any_of, cedar_set, guarded
from homebase.common.text import listed
from homebase.common.times import say_day, say_time
from homebase.household.model import Household

DAY = 24 * 60
NOON = 12 * 60
DAWN = 5 * 60  # "after 9pm" does not stop at midnight
EVENING = 17 * 60
BY_THE_CALENDAR = -1  # an `eve_until` that counts nothing with the day before
EVERY_DAY = frozenset(range(7))
DAY_CODES = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def day_number(day: date) -> int:
    """20270320: it sorts, and a person can read it in a policy."""
    return day.year * 10_000 + day.month * 100 + day.day


def clock(minute: int) -> str:
    return say_time(time(*divmod(minute % DAY, 60))) if minute % DAY else "midnight"


@dataclass(frozen=True)
class Hours:
    """A stretch of the day. With no `start` it begins with the day; with no `end` it lasts the night."""

    start: int | None
    end: int | None
    # Moves an open stretch's boundary on by a minute: "after 9pm" leaves out 9:00, "by 9pm" takes it in.
    past: bool = False
    # What of an event is tested: its start, any part of it, or the whole.
    # A "night" is tested by the start too, but also holds an overnight event that began earlier.
    edge: Literal["start", "part", "whole", "night"] = "start"
    night_ends: int | None = field(default=None, compare=False)  # where the hours alone would mislead

    def opposite(self) -> "Hours":
        # "Only after 9am" still permits 9:00 sharp.
        edge = "part" if self.edge == "whole" else self.edge
        if self.start == 0 and self.end is None:
            return Hours(DAWN, DAY, edge=edge)
        start = None if self.end is None else self.end % DAY
        rest = Hours(start, DAY if self.start == 0 else self.start, self.past and self.start is None, edge)
        # "Outside 9am to 5pm on Mondays" takes in Monday's own morning.
        return replace(rest, night_ends=DAWN) if self.start and start and self.start < start else rest

    def spans(self) -> list[tuple[int, int]]:
        """Each from and until. There are two if it runs past midnight."""
        if self.start is not None:
            start = self.start + self.past
        else:  # 1am is "before 9am", but it is not "before 9pm"
            start = DAWN if (self.end or 0) >= EVENING else 0
        if self.end is not None:
            end = self.end + (self.past and self.start is None)
        else:
            end = DAWN if start >= NOON or start < DAWN else DAY
        return [(start, end)] if start < end else [(start, DAY), (0, end)]

    @property
    def eve_until(self) -> int:
        """Hours of the night go with the evening's day. Those of the morning keep their own."""
        *evening, (start, end) = self.spans()
        is_small = self.start is not None and (end <= DAWN or (start == 0 and end < NOON))
        if self.night_ends is None and (evening or is_small):
            return end if end < NOON else DAWN
        return self.night_ends or BY_THE_CALENDAR

    def at_night(self) -> "Hours":
        """As said of a night: "before 7am on school nights" is the morning after each."""
        end = self.spans()[-1][1]
        return replace(self, night_ends=end) if end < NOON else self

    def say(self) -> str:
        if self.start is None:
            since = self.spans()[0][0]
            words = f"{'by' if self.past else 'before'} {clock(self.end or 0)}"
            return f"{words} (from {clock(since)})" if since else words
        if self.end is not None:
            return f"between {clock(self.start)} and {clock(self.end)}"
        return f"{'after' if self.past else 'from'} {clock(self.start)} (until {clock(self.spans()[-1][1])})"

    def cedar(self) -> str:
        template = {
            "part": "context.until > {0} && context.since < {1}",
            "whole": "context.since >= {0} && context.until <= {1}",
        }.get(self.edge, "context.starts >= {0} && context.starts < {1}")
        test = " || ".join(template.format(*span) for span in self.spans())
        if self.edge == "night":
            test += " && !context.overnight" if self.start is None else " || context.overnight"
        return f"({test})"


def _on_the_day(test: Callable[[int], str], eve_until: int | None) -> str:
    """`test` is given how many days the calendar is ahead of the day that the family means."""
    if eve_until is None or eve_until == BY_THE_CALENDAR:
        return f"({test(0)})"
    return f"(if context.reckoned <= {eve_until} then {test(1)} else {test(0)})"


@dataclass(frozen=True)
class When(Condition):
    days: frozenset[int] = EVERY_DAY  # Monday is 0
    hours: Hours | None = None
    eve_until: int | None = field(default=None, compare=False)

    def negated(self) -> Condition:
        eve_until = self.hours.eve_until if self.hours else self.eve_until
        other_days = [When(EVERY_DAY - self.days, None, eve_until)] if self.days != EVERY_DAY else []
        other_hours = [When(hours=self.hours.opposite())] if self.hours else []
        return any_of([*other_days, *other_hours])

    def say(self, household: Household) -> str:
        days = f"on a {listed((calendar.day_name[day] for day in sorted(self.days)), 'or')}"
        words = [self.hours.say()] if self.hours else []
        if self.days != EVERY_DAY or not words:
            words.append(days if self.days != EVERY_DAY else "any day")
        return f"it is {' '.join(words)}"

    def cedar(self, *, if_unknown: bool) -> str:
        tests = [self.hours.cedar()] if self.hours else []
        if self.days != EVERY_DAY or not tests:
            tests.append(_on_the_day(self._on, self.eve_until))
        return guarded("weekday", f"({' && '.join(tests)})", if_unknown)

    def _on(self, days_later: int) -> str:
        codes = (DAY_CODES[(day + days_later) % 7] for day in sorted(self.days))
        return f"{cedar_set(codes)}.contains(context.weekday)"


@dataclass(frozen=True)
class Dates(Condition):
    """From `first` to `last`, both included. An end that is None is open."""

    first: date | None
    last: date | None
    inverted: bool = False
    eve_until: int | None = field(default=None, compare=False)

    def negated(self) -> Self:
        return replace(self, inverted=not self.inverted)

    def say(self, household: Household) -> str:
        first, last = (f"{say_day(day)} {day.year}" if day else "" for day in (self.first, self.last))
        if first and last:
            span = first if first == last else f"from {first} to {last}, both included"
        else:
            span = f"{first} or later" if first else f"{last} or earlier"
        return f"it is {'not ' if self.inverted else ''}{span}"

    def cedar(self, *, if_unknown: bool) -> str:
        return guarded("date", "!" * self.inverted + _on_the_day(self._on, self.eve_until), if_unknown)

    def _on(self, days_later: int) -> str:
        bounds, later = [(">=", self.first), ("<=", self.last)], timedelta(days=days_later)
        return " && ".join(f"context.date {sign} {day_number(day + later)}" for sign, day in bounds if day)


def with_family_days(condition: Condition, eve_until: int = DAWN - 1) -> Condition:
    """Give each day and date the `eve_until` of the hours that it is said with, if there are any."""
    if isinstance(condition, Group):
        if condition.joiner == "and":
            timed = [part for part in condition.parts if len(hours_in(part)) == len(list(part.atoms()))]
            stretches = [hours for part in timed for hours in hours_in(part)]
            eve_until = _eve_until(stretches) or eve_until
            if any(hours.edge == "part" for hours in stretches):
                condition = replace(condition, parts=tuple(map(_any_part_of_the_night, condition.parts)))
        return replace(condition, parts=tuple(with_family_days(part, eve_until) for part in condition.parts))
    if isinstance(condition, When) and condition.hours:
        return replace(condition, eve_until=condition.hours.eve_until)
    if isinstance(condition, When | Dates) and condition.eve_until is None:
        return replace(condition, eve_until=eve_until)
    return condition


def _any_part_of_the_night(test: Condition) -> Condition:
    """An event that "must end by 9pm on school nights" is held to that however early it starts."""
    if isinstance(test, When) and test.hours and test.hours.edge == "night" and test.hours.start:
        return replace(test, hours=replace(test.hours, edge="part"))
    return test


def _eve_until(stretches: list[Hours]) -> int | None:
    if any(hours.eve_until != BY_THE_CALENDAR for hours in stretches):  # "after 10pm or before 7am"
        stretches = [hours.at_night() if hours.start is None else hours for hours in stretches]
    return max((hours.eve_until for hours in stretches), default=None)


def hours_in(condition: Condition) -> list[Hours]:
    return [atom.hours for atom in condition.atoms() if isinstance(atom, When) and atom.hours]


def days_in(condition: Condition) -> list[When | Dates]:
    """The tests that tell one day from another."""
    timed = (atom for atom in condition.atoms() if isinstance(atom, When | Dates))
    return [atom for atom in timed if isinstance(atom, Dates) or atom.days != EVERY_DAY]


def night_ends(condition: Condition) -> int | None:
    """Until when its days and dates run on into the next morning, if they do."""
    latest = max((atom.eve_until or BY_THE_CALENDAR for atom in days_in(condition)), default=BY_THE_CALENDAR)
    return None if latest == BY_THE_CALENDAR else max(latest, DAWN)
