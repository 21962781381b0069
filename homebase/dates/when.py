"""What a date phrase comes to."""

import datetime as dt
from dataclasses import dataclass

from homebase.common.errors import BadInput


@dataclass(frozen=True)
class When:
    """Only what the phrase said. "At 3" has no `day`, and "Friday" has no `time`."""

    day: dt.date | None = None
    """With a `repeat`, the first occurrence."""
    last_day: dt.date | None = None
    """The inclusive end of a range or period."""
    period: bool = False
    """The days are a loose stretch such as "next week", not an explicit from-to."""
    time: dt.time | None = None
    end_time: dt.time | None = None
    """On `last_day` if there is one. Otherwise an end before `time` is on the next day."""
    other_times: tuple[dt.time, ...] = ()
    """The later times in "8am and 8pm". Only for a caller that asks for several."""
    converted: bool = False
    """The time was said in another zone, and is now the home's."""
    guessed_meridiem: bool = False
    part: tuple[dt.time, dt.time] | None = None
    """The hours of "morning" or "after school", when no time was given."""
    duration: dt.timedelta | None = None
    shift: dt.timedelta | None = None
    """How far to move an event. Later is positive."""
    all_day: bool = False
    repeat: str | None = None
    """An RRULE."""
    from_done: bool = False
    """The repeat counts from the day that the task is done, not from the day that it was due."""


class UnclearWhen(BadInput):
    """The phrase has no single meaning. The message names the trouble and ends in a question."""
