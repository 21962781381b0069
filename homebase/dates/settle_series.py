"""Settling a repeat: its RRULE and its first day."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import count, takewhile

from homebase.common.repeats import WEEKDAY_CODES, occurrences, skipping_no_month
from homebase.common.times import DAY, WEEK, day_of, say_day
from homebase.dates.arithmetic import add, month_of, ordinal
from homebase.dates.reading import DayNotes, Reading
from homebase.dates.settle_days import settle_range
from homebase.dates.when import UnclearWhen

_FREQUENCIES = {"day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY"}
_LONGEST_RUN = 3660 * DAY


def settle_series(reading: Reading, earliest: date, next_day: bool) -> tuple[date, str]:
    """With `next_day`, each occurrence falls just past the midnight of the day that was named."""
    reading = _with_pattern(reading)
    start, end = settle_range(reading, earliest)
    origin = earliest if start is None else max(start.first, earliest) if start.loose else start.first
    first = next(day for day in _days_from(origin) if _fits(reading, day))
    if start and not (start.loose or reading.starting or end) and first != origin:
        raise UnclearWhen(f"{say_day(origin)} is not one of the days it repeats on. When is the first?")

    last = end.last if end else start.last if start and start.loose and not reading.starting else None
    if last and last < first:
        raise UnclearWhen(f"That ends on {say_day(last)}, before it starts. When is the last one?")
    if reading.count == 0 or sum(bool(limit) for limit in (last, reading.count, reading.length)) > 1:
        raise UnclearWhen("I can't tell where that repeat ends. When is the last one?")

    if next_day and not (reading.nths or reading.numbers):
        first, last = first + DAY, last and last + DAY
        reading = replace(reading, weekdays=[(weekday + 1) % 7 for weekday in reading.weekdays])
    rule = _rule(reading, first)
    rule = rule if reading.from_done else skipping_no_month(rule, first)
    if times := _times_within(rule, first, *reading.length) if reading.length else reading.count:
        rule += f";COUNT={times}"
    return first, f"{rule};UNTIL={last.isoformat().replace('-', '')}" if last else rule


def _with_pattern(reading: Reading) -> Reading:
    """Tell the days that repeat ("weekly on Friday", "monthly on the 1st") from a day to start on."""
    start, end, every = reading.start, reading.end, reading.every
    weekdays, nths, numbers = reading.weekdays, reading.nths, reading.numbers
    if reading.months and not (weekdays or numbers):
        numbers, start = [start.number or 1], replace(start, number=None)
    elif not (weekdays or numbers):
        if every == "month" and start.number is not None and start == DayNotes(number=start.number):
            numbers, start = [start.number], DayNotes()
        elif start.weekday is not None and start.nth and not start.steps:
            weekdays, nths = [start.weekday], [start.nth]
        elif start.weekday is not None and end.weekday is not None and _bare(start) and _bare(end):
            weekdays = [(start.weekday + step) % 7 for step in range((end.weekday - start.weekday) % 7 + 1)]
            start, end = DayNotes(), DayNotes()
        elif (
            every == "week"
            and start.weekday is not None
            and start == DayNotes(weekday=start.weekday, month=start.month, year=start.year)
            and start.month
        ):  # "weekly on Monday in June"
            weekdays, start = [start.weekday], replace(start, weekday=None)
        elif every == "month" and _bare(start) and not reading.starting:
            raise UnclearWhen("A month has several of that weekday. Which one do you mean?")
    if reading.often:
        named = {"day": 1 + len(reading.other_clocks), "week": len(weekdays), "month": len(numbers or nths)}
        if named[reading.often[1]] != reading.often[0]:
            which = "At which times" if reading.often[1] == "day" else "On which days"
            raise UnclearWhen(f"“{reading.piece}” does not name each one. {which}?")
    if every == "year" and (start.month, start.number) == (2, 29):  # in most years, the 28th
        numbers, start = [29], replace(start, number=29 if f"{reading.today:%m%d}" == "0229" else 28)
        reading = replace(reading, starting=True)
    if every == "year" and (start.easter or start.steps):
        raise UnclearWhen("That day moves from year to year. Which date do you mean?")
    if reading.skipped:
        weekdays = [weekday for weekday in weekdays or range(7) if weekday not in reading.skipped]
        if not weekdays:
            raise UnclearWhen("That leaves no days to repeat on. Which days do you mean?")
    if weekdays and every == "day" and not reading.interval:
        every = "week"
    if (weekdays and not nths and every != "week") or (weekdays and numbers):
        raise UnclearWhen(f"Those weekdays do not fit a repeat by the {every}. How often do you mean?")
    if impossible := [number for number in numbers if number == 0 or number > 31]:
        raise UnclearWhen(f"No month has a {ordinal(impossible[0])}. Which day do you mean?")
    return replace(reading, start=start, end=end, every=every, weekdays=weekdays, nths=nths, numbers=numbers)


def _bare(notes: DayNotes) -> bool:
    return notes.weekday is not None and notes == DayNotes(weekday=notes.weekday)


def _days_from(day: date) -> Iterator[date]:
    return (day + DAY * step for step in count())


def _fits(reading: Reading, day: date) -> bool:
    last = month_of(day).last
    numbers = [last.day if number == -1 else min(number, last.day) for number in reading.numbers]
    return (
        (not reading.months or day.month in reading.months)
        and (not reading.weekdays or day.weekday() in reading.weekdays)
        and (not reading.numbers or day.day in numbers)
        and (
            not reading.nths
            or (day.day + 6) // 7 in reading.nths
            or (-1 in reading.nths and day + WEEK > last)
        )
    )


def _rule(reading: Reading, first: date) -> str:
    assert reading.every
    parts = [f"FREQ={_FREQUENCIES[reading.every]}"]
    if reading.interval:
        parts.append(f"INTERVAL={reading.interval}")
    if reading.every == "year" and (reading.nths or reading.numbers):
        parts.append("BYMONTH=" + ",".join(map(str, sorted(reading.months or [first.month]))))
    if reading.from_done and not (reading.weekdays or reading.numbers):
        return ";".join(parts)  # on whichever day that comes to
    if reading.weekdays or reading.every == "week":
        codes = [WEEKDAY_CODES[weekday] for weekday in sorted(set(reading.weekdays or [first.weekday()]))]
        nths = [str(nth) for nth in reading.nths] or [""]
        parts.append("BYDAY=" + ",".join(nth + code for nth in nths for code in codes))
    elif reading.every == "month" or (reading.every == "year" and reading.numbers):
        at_month_end = reading.start.steps and first == month_of(first).last
        numbers = reading.numbers or [-1 if at_month_end else first.day]
        parts.append("BYMONTHDAY=" + ",".join(map(str, numbers)))
    return ";".join(parts)


def _times_within(rule: str, first: date, size: int, unit: str) -> int:
    """ "For 6 weeks" is 6 Mondays, or 12 Mondays and Wednesdays."""
    end = add(first, size, unit)
    if end - first > _LONGEST_RUN:
        raise UnclearWhen(f"{size} {unit}s is a very long time. When is the last one?")
    return sum(1 for _ in takewhile(lambda moment: day_of(moment) < end, occurrences(rule, first)))
