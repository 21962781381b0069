"""What stands on each day of a grid, for whoever is looking."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import NamedTuple

from homebase.common.errors import NotAllowed
from homebase.common.records import Event
from homebase.common.text import one_line
from homebase.common.times import DAY, WEEK, day_of, instant, say_day, say_time
from homebase.household.driving import needs_a_driver, say_drivers, say_missing
from homebase.household.event_people import going_to, kept_busy, named_in, whose_is
from homebase.household.model import Household
from homebase.visibility.lookup import Lookup

ALL_DAY = "all day"


class Colour(NamedTuple):
    on_light: str
    on_dark: str
    on_either: str  # the terminal's own, for when its background is not known


# Members take them in the order of household.yaml. A name always goes with its colour.
_COLOURS = (
    Colour("#1f5fbf", "#82b4ff", "blue"),
    Colour("#1d7335", "#86d69a", "green"),
    Colour("#b02a7b", "#f598d0", "magenta"),
    Colour("#a85200", "#ffb066", "yellow"),
    Colour("#0b7078", "#62d6d6", "cyan"),
    Colour("#b5352d", "#ff9088", "red"),
    Colour("#6a42b8", "#c3a6ff", "bright_magenta"),
    Colour("#666a00", "#d6d66e", "bright_green"),
)


@dataclass(frozen=True)
class Entry:
    """An event on one of its days."""

    event: Event
    day: date
    whose: tuple[str, ...]
    label: str  # the title, after any of `whose` that it does not name
    drivers: str  # "Sam drives", or "Sam drops off, Dana picks up"
    missing: str  # "no driver yet", for an adult's eyes, while one is still needed
    kept_from: tuple[str, ...]

    @property
    def key(self) -> str:
        return f"{self.event.uid} {self.day} {self.event.occurrence}"

    @property
    def legs(self) -> list[str]:
        """`drivers`, a line for each."""
        return self.drivers.split(", ") if self.drivers else []

    @property
    def place(self) -> str:
        return one_line(self.event.location)

    @property
    def at(self) -> str:
        """When it starts, in few letters."""
        return self.hours.partition("–")[0]

    @property
    def hours(self) -> str:
        start, end, day = self.event.start, self.event.end, self.day
        if not (isinstance(start, datetime) and isinstance(end, datetime)) or start.date() < day < end.date():
            return ALL_DAY
        if start.date() < day:
            return f"to {say_time(end)}"
        return f"{say_time(start)}–{say_time(end)}" if start < end and end.date() == day else say_time(start)


@dataclass(frozen=True)
class Day:
    date: date
    entries: tuple[Entry, ...]
    dinner: str


@dataclass(frozen=True)
class Layout:
    days: tuple[Day, ...]
    today: date
    colours: dict[str, Colour]  # of each member
    only: str | None  # the person whom it is filtered for

    @property
    def title(self) -> str:
        return f"{say_day(self.days[0].date, self.today)} to {say_day(self.days[-1].date, self.today)}"


def month_around(day: date) -> tuple[date, date]:
    """Whole weeks from a Monday that cover the day's month. The end is exclusive."""
    first = day.replace(day=1)
    last = (first + 31 * DAY).replace(day=1) - DAY
    return first - first.weekday() * DAY, last - last.weekday() * DAY + WEEK


def lay_out(look: Lookup, first: date, end: date, only: str | None = None) -> Layout:
    """The days up to `end`. `only` keeps one member's events."""
    household = look.household
    entries: dict[date, list[Entry]] = {first + DAY * ahead: [] for ahead in range((end - first).days)}
    for event in look.events(first, end):
        if only is None or _concerns(event, only, household):
            for entry in _entries(event, list(entries), look):
                entries[entry.day].append(entry)
    dinners = _dinners(look, first, end)
    days = tuple(Day(day, tuple(on_it), dinners.get(day, "")) for day, on_it in entries.items())
    return Layout(days, look.now.date(), colours_of(household), only)


def colours_of(household: Household) -> dict[str, Colour]:
    return {name: _COLOURS[index % len(_COLOURS)] for index, name in enumerate(household.members)}


def _concerns(event: Event, name: str, household: Household) -> bool:
    """They go to it or drive for it. What is nobody's in particular falls to the adults."""
    if name in (*going_to(event, household), event.dropoff, event.pickup):
        return True
    return name in household.adults and kept_busy(event, household) <= set(household.pets)


def _entries(event: Event, days: list[date], look: Lookup) -> Iterator[Entry]:
    household, zone = look.household, look.household.zone
    whose = tuple(whose_is(event, household))
    named = named_in(event.title, household.people, {})
    unnamed = ", ".join(name for name in whose if name not in named)
    label = one_line(f"{unnamed}: {event.title}" if unnamed else event.title)
    start, end, kept_from = instant(event.start, zone), instant(event.end, zone), look.kept_from(event)
    unplanned = look.person in household.adults and end > look.now and needs_a_driver(event, household)
    for day in days:
        if day_of(event.start) == day or start < instant(day, zone) < end:
            # Over several days, the drop-off is on the first and the pick-up on the last.
            dropoff = event.dropoff if start.date() == day else ""
            pickup = event.pickup if end <= instant(day + DAY, zone) else ""
            drivers = one_line(say_drivers(replace(event, dropoff=dropoff, pickup=pickup)))
            yield Entry(event, day, whose, label, drivers, say_missing(event) * unplanned, kept_from)


def _dinners(look: Lookup, first: date, end: date) -> dict[date, str]:
    with suppress(NotAllowed):  # a rule about meals must not close the calendar
        return {meal.day: one_line(meal.dish) for meal in look.meals(first, end) if meal.sitting == "dinner"}
    return {}
