"""Settling am or pm."""

from datetime import time, timedelta
from typing import NamedTuple

from homebase.common.times import say_time
from homebase.dates.reading import Clock, Reading, hour_from
from homebase.dates.when import UnclearWhen

# Families are awake from 7am, so a bare 7 is in the morning and a bare 6 is in the evening.
_WAKING_HOUR = 7
_HALF_DAY, _WHOLE_DAY = 12 * 60, 24 * 60


class Hours(NamedTuple):
    start: time | None = None
    end: time | None = None
    guessed: bool = False
    next_day: bool = False
    """The start is past the named day's midnight, as in "tonight at 1"."""
    others: tuple[time, ...] = ()


def settle_hours(reading: Reading) -> Hours:
    start, end, part = reading.clock, reading.end_clock, reading.part
    earliest = part.earliest_hour if part else _WAKING_HOUR
    if reading.lead and (start is None or end or reading.other_clocks):
        raise UnclearWhen(f"I need one time to count “{reading.piece}” from. What time do you mean?")
    if start and reading.other_clocks:
        return _several([start, *reading.other_clocks], reading)
    if start is None:
        return Hours(end=_time(_from(end, earliest)), guessed=not (end.exact or part)) if end else Hours()

    one_day = bool(reading.every) or not reading.end.names_a_day
    follows_end = end is not None and end.exact and not start.exact and not part and one_day
    if end and follows_end:  # "2 to 4pm", "11 to 1pm"
        begins = (_minutes(end) - _gap(start, end)) % _WHOLE_DAY
    else:
        begins = _from(start, earliest)
    if part and start.exact:
        if (start.hour - earliest) % 24 >= 12 and not (start.hour == 12 and earliest == 0):
            raise UnclearWhen(
                f"{say_time(_time(begins))} is not in that part of the day. What time is it at?"
            )
        begins += _WHOLE_DAY if start.hour < earliest else 0

    if reading.lead:
        begins += reading.lead // timedelta(minutes=1)
        if begins < 0:
            raise UnclearWhen(f"“{reading.piece}” falls on the day before. When do you mean?")

    ends = None
    if end:
        ends = _from(end, _WAKING_HOUR) if end.exact or not one_day else begins + _gap(start, end)
        if one_day and _time(ends) == _time(begins):
            raise UnclearWhen(f"That starts and ends at {say_time(_time(ends))}. When does it end?")
    guessed = not (start.exact or part or follows_end)
    return Hours(_time(begins), None if ends is None else _time(ends), guessed, begins >= _WHOLE_DAY)


def _several(clocks: list[Clock], reading: Reading) -> Hours:
    """Times of one day. An open hour is the first that the clock shows after the one before: "8 and 8"."""
    minutes: list[int] = []
    for clock in clocks:
        at = _from(clock, reading.part.earliest_hour if reading.part else _WAKING_HOUR)
        minutes.append(at + _HALF_DAY if minutes and not clock.exact and at <= minutes[-1] else at)
    if reading.end_clock or max(minutes) >= _WHOLE_DAY or len(set(minutes)) < len(minutes):
        raise UnclearWhen(f"I can't tell the times in “{reading.piece}” apart. Which times do you mean?")
    first, *others = map(_time, sorted(minutes))
    return Hours(first, others=tuple(others))


def _minutes(clock: Clock) -> int:
    return clock.hour * 60 + clock.minute


def _from(clock: Clock, earliest_hour: int) -> int:
    return hour_from(clock, earliest_hour) * 60 + clock.minute


def _gap(start: Clock, end: Clock) -> int:
    """The shortest wait from one clock face to the other."""
    return (_minutes(end) - _minutes(start)) % _HALF_DAY or _HALF_DAY


def _time(minutes: int) -> time:
    return time(*divmod(minutes % _WHOLE_DAY, 60))
