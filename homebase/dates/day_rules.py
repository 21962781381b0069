"""Pieces that name a day or a period."""

import re
from datetime import date

from homebase.common.times import DAY, WEEK
from homebase.dates.arithmetic import (
    Days,
    add,
    in_week_of,
    month_of,
    week_of,
    weekend_of,
    year_of,
)
from homebase.dates.reading import Reading
from homebase.dates.rules import (
    COUNT,
    MONTH,
    NO_CLOCK,
    NTH,
    TO,
    UNIT,
    WEEKDAY,
    Rules,
    count_of,
    nth_of,
)
from homebase.dates.when import UnclearWhen
from homebase.dates.words import MONTHS, WEEKDAYS

rule = Rules()

_NUMBER = rf"([0-9]{{1,2}})(?:th|\b{NO_CLOCK})"
_YEAR = "(?: ((?:19|20)[0-9]{2}))?"
PERIODS = {"week": week_of, "weekend": weekend_of, "month": month_of, "year": year_of}
PERIOD = "(weekend|week|month|year)"


@rule("(today|tomorrow|yesterday)")
def near_day(reading: Reading, word: str) -> None:
    offset = {"yesterday": -1, "today": 0, "tomorrow": 1}[word]
    reading.note_day(days=Days.one(reading.today + DAY * offset))


@rule("today and tomorrow")
def today_and_tomorrow(reading: Reading) -> None:
    reading.note_day(days=Days.one(reading.today))
    reading.at_end = True
    near_day(reading, "tomorrow")


@rule("(?:the )?rest of (?:the day|today)|later today|the day(?= *$)", "weak")
def rest_of_today(reading: Reading) -> None:
    reading.note_day(days=Days.one(reading.today))


@rule(f"({NTH}) ({WEEKDAY})(?= (?:of|in) (?:{MONTH}|(?:the |this |next )?month))")
def nth_weekday(reading: Reading, nth: str, name: str) -> None:
    reading.note_day(nth=nth_of(nth), weekday=WEEKDAYS.index(name))


@rule(f"(?:(?:this )?(next|last|past|coming|following) )?({WEEKDAY})")
def weekday(reading: Reading, which: str, name: str) -> None:
    reading.note_day(weekday=WEEKDAYS.index(name), which="last" if which == "past" else which or None)


@rule(f"this ({WEEKDAY})")
def this_weekday(reading: Reading, name: str) -> None:
    weekday(reading, "this", name)


@rule(f"(?:this )?({WEEKDAY}) coming")
def weekday_coming(reading: Reading, name: str) -> None:
    weekday(reading, "coming", name)


@rule(f"({WEEKDAY}) after next(?! (?:weekend|week|month|year|{WEEKDAY}))")
def weekday_after_next(reading: Reading, name: str) -> None:
    reading.note_day(days=Days.one(in_week_of(reading.today + WEEK * 2, WEEKDAYS.index(name))))


@rule(f"({MONTH}){_YEAR}")
def month(reading: Reading, name: str, year: str) -> None:
    reading.note_day(month=MONTHS.index(name) + 1, year=int(year) if year else None)


@rule("(?:in|of|during) (20[0-9]{2})")
def whole_year(reading: Reading, digits: str) -> None:
    reading.note_day(days=year_of(date(int(digits), 1, 1)))


@rule(f"(this|next|last) ({MONTH})")
def which_month(reading: Reading, which: str, name: str) -> None:
    ahead = MONTHS.index(name) + 1 - reading.today.month
    years = {"this": ahead < 0, "next": ahead <= 0, "last": -(ahead >= 0)}[which]
    month(reading, name, str(reading.today.year + years))


@rule(f"({MONTH}) (?:the )?{_NUMBER}{_YEAR}")
def month_and_day(reading: Reading, name: str, number: str, year: str) -> None:
    month(reading, name, year)
    reading.note_day(number=int(number))


# In "3 March 24th" the 3 is an hour.
@rule(rf"([0-9]{{1,2}})(?:th)? (?:of )?({MONTH})(?! [0-9]+th){_YEAR}")
def day_and_month(reading: Reading, number: str, name: str, year: str) -> None:
    month_and_day(reading, name, number, year)


@rule(f"({MONTH}) {_NUMBER} {TO} {_NUMBER}(?! (?:of )?{MONTH}){_YEAR}")
def month_and_days(reading: Reading, name: str, first: str, last: str, year: str) -> None:
    month_and_day(reading, name, first, year)
    reading.at_end = True
    reading.note_day(number=int(last))


@rule(f"{_NUMBER} {TO} {_NUMBER} (?:of )?({MONTH})(?! [0-9]{{1,2}}(?:th)?(?: |$)){_YEAR}")
def days_and_month(reading: Reading, first: str, last: str, name: str, year: str) -> None:
    reading.note_day(number=int(first))
    reading.at_end = True
    month_and_day(reading, name, last, year)


@rule("([0-9]{1,2})th", "weak")
@rule(rf"(?:on the|on|the) ([0-9]{{1,2}}){NO_CLOCK}(?! (?:of )?{MONTH})", "weak")
def day_number(reading: Reading, number: str) -> None:
    reading.note_day(number=int(number))


@rule("([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})")
def iso_date(reading: Reading, year: str, month: str, number: str) -> None:
    if not 1 <= int(month) <= 12:
        raise UnclearWhen(f"There is no month {int(month)} for “{reading.piece}”. Which day do you mean?")
    reading.note_day(year=int(year) if year else None, month=int(month), number=int(number))


@rule(f"([0-9]{{1,2}}/[0-9]{{1,2}}(?:/[0-9]{{4}}|/[0-9]{{2}})?){NO_CLOCK}")
@rule("([0-9]{1,2}[-.][0-9]{1,2}[-.][0-9]{4})")
def numeric_date(reading: Reading, digits: str) -> None:
    first, second, *years = re.split("[-./]", digits)
    month, number = (second, first) if reading.day_first else (first, second)
    # 24/3 can only be read one way, whatever the household's habit.
    if int(month) > 12 >= int(number):
        month, number = number, month
    year = "".join(years)
    iso_date(reading, f"20{year}" if len(year) == 2 else year, month, number)


@rule(f"(?:(?:the )?rest of )?(?:this )?(this|the|all|next|last|past|coming|current) {PERIOD}")
def period(reading: Reading, which: str, unit: str) -> None:
    today = reading.today
    if unit != "weekend" and which in {"coming", "past"}:
        rolling(reading, which, "a", unit)
    elif unit == "month" and which == "the" and (reading.day.number or reading.day.nth):
        return  # "The 5th of the month" is next month's once this month's has gone.
    else:
        count = {"next": 1, "last": -1, "past": -1}.get(which, 0)
        reading.note_day(days=PERIODS[unit](add(today, count, unit.removesuffix("end"))))


@rule(f"(?:the )?{PERIOD} after next")
def period_after_next(reading: Reading, unit: str) -> None:
    reading.note_day(days=PERIODS[unit](add(reading.today, 2, unit.removesuffix("end"))))


@rule(f"(?:the )?(next|coming|last|past) ({COUNT}|few) ({UNIT})")
@rule("(?:the )?(next|coming|this|the) ()(fortnight)")
def rolling(reading: Reading, which: str, count: str, unit: str) -> None:
    size, today = 3 if count == "few" else count_of(count), reading.today
    if which in {"last", "past"}:
        reading.note_day(days=Days(add(today, -size, unit), today))
    else:
        reading.note_day(days=Days(today, max(today, add(today, size, unit) - DAY)))


@rule("(?:the )?week ahead")
def week_ahead(reading: Reading) -> None:
    rolling(reading, "coming", "a", "week")


@rule(f"(?:in|within|after) ({COUNT}) ({UNIT})(?: time| from now)?")
@rule(f"({COUNT}) ({UNIT}) from now")
def ahead(reading: Reading, count: str, unit: str) -> None:
    reading.note_day(days=Days.one(add(reading.today, count_of(count), unit)))
    reading.day.any_weekday = unit in {"week", "fortnight"}


@rule(f"({COUNT}) ({UNIT}) ago")
def ago(reading: Reading, count: str, unit: str) -> None:
    reading.note_day(days=Days.one(add(reading.today, -count_of(count), unit)))
    reading.day.any_weekday = unit in {"week", "fortnight"}
