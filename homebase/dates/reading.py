"""What the pieces of a phrase have said so far. They come in any order, so nothing is settled yet."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from homebase.dates.arithmetic import Days
from homebase.dates.when import UnclearWhen


class Clock(NamedTuple):
    hour: int
    minute: int
    """Negative for "quarter to"."""
    exact: bool
    """False when the hour could be am or pm."""


def hour_from(clock: Clock, earliest_hour: int) -> int:
    """An open hour is placed in the twelve that start at `earliest_hour`."""
    return clock.hour if clock.exact else earliest_hour + (clock.hour - earliest_hour) % 12


class Part(NamedTuple):
    start: time
    end: time
    earliest_hour: int
    """An hour without am or pm falls in the twelve hours from this one."""


@dataclass
class DayNotes:
    """The clues to one day or period."""

    days: Days | None = None
    year: int | None = None
    month: int | None = None
    number: int | None = None
    """The day of the month."""
    weekday: int | None = None
    which: str | None = None
    """The word before the weekday or date: "this", "next", "last", "coming" or "following"."""
    nth: int | None = None
    """Which of the month's such weekdays. The last is -1."""
    easter: bool | None = None
    any_weekday: bool = False
    """Whether `days` only picks the week if a weekday is named too: "Friday in two weeks"."""
    steps: list[Callable[[Days], Days]] = field(default_factory=list)
    """Phrases that count from the rest, outermost first: "a week from", "the end of"."""

    @property
    def names_a_day(self) -> bool:
        clues = (self.days, self.year, self.month, self.number, self.weekday, self.easter)
        return any(clue is not None for clue in clues)


@dataclass
class Reading:
    now: datetime
    anchor: date | None
    past: bool
    day_first: bool
    several: bool = False
    """Whether the caller can take more than one time of day."""
    behind: bool = False

    piece: str = ""
    """The piece being read, as it was typed."""
    start: DayNotes = field(default_factory=DayNotes)
    end: DayNotes = field(default_factory=DayNotes)
    at_end: bool = False
    """Whether days now belong to the end of a range, as they do after "until"."""
    starting: bool = False
    """Whether the start is where a series begins to look, rather than its first occurrence."""
    since: bool = False
    """Whether the days run from one that has been until today."""
    between: bool = False
    same_day: bool = False
    same_time: bool = False

    clock: Clock | None = None
    end_clock: Clock | None = None
    other_clocks: list[Clock] = field(default_factory=list)
    """The further times in "8am and 8pm"."""
    lead: timedelta | None = None
    """How far from the clock time: "an hour before 9pm"."""
    zone: tzinfo | None = None
    part: Part | None = None
    stretch: str = ""
    """ "Early" or "late", said ahead of the day: "late Friday night"."""
    all_day: bool = False
    duration: timedelta | None = None
    length: tuple[int, str] | None = None
    """A duration in days or longer units, which is how long a series runs if there is one."""
    shift: timedelta | None = None

    every: str | None = None
    interval: int | None = None
    weekdays: list[int] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)
    nths: list[int] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    months: list[int] = field(default_factory=list)
    hourly: int | None = None
    """The hours from one time to the next."""
    count: int | None = None
    often: tuple[int, str] | None = None
    """ "Twice a day", which the named times or weekdays must bear out."""
    from_done: bool = False

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def day(self) -> DayNotes:
        return self.end if self.at_end else self.start

    def anchored(self) -> date:
        if self.anchor is None:
            raise UnclearWhen(f"I have no day to count “{self.piece}” from. Which day do you mean?")
        return self.anchor

    def note(self, **clues: object) -> None:
        self._fill(self, clues)

    def note_day(self, **clues: object) -> None:
        # A second day after an end time is the day it ends: "Friday 5pm to 11am Sunday".
        if self.end_clock and not self.every and _overrules(self.start, clues):
            self.at_end = True
        self._fill(self.day, clues)

    def _fill(self, notes: "Reading | DayNotes", clues: dict[str, object]) -> None:
        """Saying a thing twice is fine, but a second piece may not overrule the first."""
        if _overrules(notes, clues):
            raise UnclearWhen(f"“{self.piece}” does not fit with the rest. Which do you mean?")
        for name, clue in clues.items():
            if clue is not None:
                setattr(notes, name, clue)


def _overrules(notes: Reading | DayNotes, clues: dict[str, object]) -> bool:
    return any(clue is not None and getattr(notes, name) not in (None, clue) for name, clue in clues.items())
