"""Settling the clues to a day: which Friday, which month's 18th, which year's March."""

from calendar import isleap
from dataclasses import replace
from datetime import date

from dateutil.easter import easter

from homebase.common.times import DAY, WEEK, say_day
from homebase.dates.arithmetic import (
    Days,
    add,
    day_in,
    in_week_of,
    month_of,
    nth_weekday,
    on_or_after,
    ordinal,
    week_of,
)
from homebase.dates.reading import DayNotes, Reading
from homebase.dates.when import UnclearWhen
from homebase.dates.words import WEEKDAYS


def settle_range(reading: Reading, earliest: date) -> tuple[Days | None, Days | None]:
    """The days that the phrase starts and ends on. `earliest` is tomorrow if today's time has gone."""
    start, end = reading.start, reading.end
    if start.number and end.number and end.month and not start.month:  # "the 3rd to the 10th of May"
        month = end.month if start.number <= end.number else (end.month - 2) % 12 + 1
        start = replace(start, month=month)
    if start.month and end.month and end.year and not start.year:
        start = replace(start, year=end.year - (start.month > end.month))
    first = _settle(start, reading, earliest)
    if first is None:
        return None, _settle(end, replace(reading, past=False), earliest)
    # The end counts from the start, unless it says otherwise ("next Friday").
    last = _settle(
        end, replace(reading, anchor=None, past=False, behind=False), first.first + DAY, since=first.first
    )
    if last and last.last < first.first:
        raise UnclearWhen(f"{say_day(last.last)} is before {say_day(first.first)}. Which days do you mean?")
    return first, last


def settle_since(reading: Reading) -> Days:
    """From the last time that the start came round, until today."""
    notes, today = reading.start, reading.today
    if notes.weekday is not None and notes == DayNotes(weekday=notes.weekday):
        notes = replace(notes, which="last")
    start = _settle(notes, replace(reading, past=True), today)
    if start and start.first > today and not (notes.year or notes.days):
        start = _settle(replace(notes, which="last"), reading, today)
    if start is None or start.first > today or reading.end.names_a_day or reading.clock:
        raise UnclearWhen(f"I can't tell when “{reading.piece}” starts. From which day?")
    return Days(start.first, today, loose=False)


def _settle(notes: DayNotes, reading: Reading, earliest: date, since: date | None = None) -> Days | None:
    wide = (
        notes.month
        or (notes.days and not notes.days.loose)
        or (notes.days and notes.days.last - notes.days.first > WEEK)
    )
    if notes.steps and notes.weekday is not None and wide and not (notes.number or notes.nth):
        days = _settle(replace(notes, weekday=None), reading, earliest, since)  # "Friday, first week of May"
        return days and _on_weekday(days, notes.weekday)
    if notes.names_a_day:
        days = _named(notes, reading, earliest, since)
    elif notes.steps:
        days = Days.one(reading.anchored())
    else:
        return None
    named = days
    for step in reversed(notes.steps):
        days = step(days)
    yearly = (notes.month or notes.easter) and not (notes.year or notes.days or notes.which)
    if yearly and days.last < reading.today and not (reading.past or since):  # "early May", on the 20th
        return _settle(notes, reading, earliest, since=named.last + DAY)
    if (
        notes.names_a_day
        and days.last < reading.today <= named.first
        and not (reading.past or notes.days or notes.year)
    ):
        raise UnclearWhen(f"“{reading.piece}” was {say_day(days.last)}. Which day do you mean?")
    return days


def _named(notes: DayNotes, reading: Reading, earliest: date, since: date | None) -> Days:
    if notes.month or notes.number is not None or notes.nth or notes.easter:
        days = _dated(notes, reading, since)
    elif notes.days:
        days = week_of(notes.days.first) if notes.any_weekday and notes.weekday is not None else notes.days
    else:
        assert notes.weekday is not None
        return Days.one(_weekday(notes.weekday, notes.which, reading, earliest))
    return days if notes.weekday is None else _on_weekday(days, notes.weekday)


def _on_weekday(days: Days, weekday: int) -> Days:
    name = WEEKDAYS[weekday].title()
    if days.loose:  # "Tuesday next week"
        day = on_or_after(days.first, weekday)
        if (days.last - days.first) > WEEK:
            raise UnclearWhen(f"There is more than one {name} then. Which one do you mean?")
        return Days.one(day if day <= days.last else in_week_of(days.first, weekday))
    if days.first.weekday() != weekday:
        day = days.first
        raise UnclearWhen(f"{day.day} {day:%B %Y} is a {day:%A}, not a {name}. Which day do you mean?")
    return days


def _weekday(weekday: int, which: str | None, reading: Reading, earliest: date) -> date:
    today, anchor = reading.today, reading.anchor
    match which:
        case "next":
            return in_week_of(today + WEEK, weekday)
        case "last":
            return on_or_after(today - WEEK, weekday)
        case "coming":
            return on_or_after(today + DAY, weekday)
        case "following":
            return on_or_after(anchor + DAY, weekday) if anchor else in_week_of(today + WEEK, weekday)
        case None | "this" if reading.behind:
            return on_or_after(today - WEEK + DAY, weekday)
        case None if anchor:
            day = in_week_of(anchor, weekday)
            return on_or_after(max(day + DAY if day == anchor else day, earliest), weekday)
    return on_or_after(earliest, weekday)


def _dated(notes: DayNotes, reading: Reading, since: date | None) -> Days:
    """The next day or month that fits, or the nearest when the past is allowed."""
    today, within = since or reading.today, notes.days
    if within and (within.last - within.first).days > 31:  # "March 3 next year"
        notes, within = replace(notes, year=notes.year or within.first.year), None
    if notes.month or notes.easter:
        year = within.first.year if within else notes.year
        years = [year] if year is not None else [today.year - 1, today.year, today.year + 1]
        if (notes.month, notes.number, year) == (2, 29, None):
            years = [year for year in range(today.year - 4, today.year + 5) if isleap(year)]
        months = [date(year, notes.month or 4, 1) for year in years]
    elif within:
        months = [within.first, within.last]
    else:
        # An event in June that moves "to the 18th" stays in June.
        origin = max(reading.anchor or today, today)
        months = [add(origin, count, "month") for count in ((-1, 0, 1) if origin == today else (0, 1))]

    def roughly(month: date) -> Days:
        """Which month is meant must be known before asking why it has no 30th."""
        try:
            return _in_month(notes, month)
        except UnclearWhen:
            return Days.one(month_of(month).last)

    if within:
        month = min(months, key=lambda month: not within.first <= roughly(month).first <= within.last)
    elif notes.which == "last":
        month = next((month for month in reversed(months) if roughly(month).last < today), months[0])
    elif reading.behind and not notes.which:
        month = next((month for month in reversed(months) if roughly(month).first <= today), months[0])
    elif reading.past and not notes.which:
        month = min(reversed(months), key=lambda month: min(abs(day - today) for day in roughly(month)[:2]))
    else:
        first = today + DAY if notes.which in {"next", "coming", "following"} else today
        ahead = [month for month in months if roughly(month).last >= first] or months[-1:]
        month = ahead[0]
        # "Monday the 13th" may be a month further off than "the 13th".
        if notes.number and not notes.month and roughly(month).first.weekday() != notes.weekday:
            later = add(month, 1, "month")
            day = roughly(later).first
            fits = day.weekday() == notes.weekday and day - today < WEEK * 7 and not notes.which
            month = later if fits else month
    days = _in_month(notes, month)
    if within and not (days.first <= within.last and within.first <= days.last):
        said = f"The {ordinal(notes.number)}" if notes.number and not notes.month else say_day(days.first)
        raise UnclearWhen(f"{said} does not fit with the rest. Which day do you mean?")
    return within if within and days.loose else days


def _in_month(notes: DayNotes, month: date) -> Days:
    if notes.easter:
        return Days.one(easter(month.year))
    if notes.nth and notes.weekday is not None:
        return Days.one(nth_weekday(month, notes.nth, notes.weekday))
    return month_of(month) if notes.number is None else Days.one(day_in(month, notes.number))
