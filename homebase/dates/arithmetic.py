"""Calendar arithmetic. Weeks run from Monday to Sunday."""

from datetime import date
from typing import NamedTuple

from homebase.common.times import DAY, WEEK
from homebase.dates.when import UnclearWhen

SATURDAY, SUNDAY = 5, 6


class Days(NamedTuple):
    """A run of days, both ends included."""

    first: date
    last: date
    loose: bool = True

    @classmethod
    def one(cls, day: date) -> "Days":
        return cls(day, day, loose=False)

    def left_on(self, today: date) -> "Days":
        """Without the days that have gone, if the run is under way."""
        return self._replace(first=today) if self.first < today <= self.last else self


def add(day: date, count: int, unit: str) -> date:
    """A month after 31 January is the last day of February."""
    if unit in {"month", "year"}:
        year, month = divmod(day.year * 12 + day.month - 1 + count * (12 if unit == "year" else 1), 12)
        return date(year, month + 1, min(day.day, month_of(date(year, month + 1, 1)).last.day))
    return day + DAY * count * {"day": 1, "week": 7, "fortnight": 14}[unit]


def on_or_after(day: date, weekday: int) -> date:
    return day + DAY * ((weekday - day.weekday()) % 7)


def in_week_of(day: date, weekday: int) -> date:
    return day + DAY * (weekday - day.weekday())


def week_of(day: date) -> Days:
    return Days(in_week_of(day, 0), in_week_of(day, SUNDAY))


def weekend_of(day: date) -> Days:
    return Days(in_week_of(day, SATURDAY), in_week_of(day, SUNDAY))


def month_of(day: date) -> Days:
    following = (day.replace(day=28) + DAY * 4).replace(day=1)
    return Days(day.replace(day=1), following - DAY)


def year_of(day: date) -> Days:
    return Days(date(day.year, 1, 1), date(day.year, 12, 31))


def day_in(month: date, number: int) -> date:
    if not 1 <= number <= month_of(month).last.day:
        raise UnclearWhen(f"{month:%B %Y} has no {ordinal(number)}. Which day do you mean?")
    return month.replace(day=number)


def nth_weekday(month: date, nth: int, weekday: int) -> date:
    """The first is 1 and the last is -1."""
    first, last, _ = month_of(month)
    day = on_or_after(last - DAY * 6, weekday) if nth < 0 else on_or_after(first, weekday) + WEEK * (nth - 1)
    if day > last:
        raise UnclearWhen(f"{month:%B %Y} has no {ordinal(nth)} {day:%A}. Which day do you mean?")
    return day


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in {11, 12, 13} else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"
