"""Pieces that name a day or a period."""

import re
from datetime import date

from homebase.common.times import DAY, WEEK
from homebase.dates.arithmetic import (
    Days,
    add,
    in_week_of,
    month_of,
    on_or_after,
    week_of,
    weekend_of,
    year_of,
)
from homebase.dates.reading import Reading
from homebase.dates.rules import (
    COUNT,
    DAY_PART,
    LONG,
    MONTH,
    NO_CLOCK,
    NTH,
    TO,
    UNIT,
    WEEKDAY,
    Rules,
    count_of,
    counted,
    nth_of,
)
from homebase.dates.when import UnclearWhen
from homebase.dates.words import MONTHS, WEEKDAYS, full_year

rule = Rules("day")

_NUMBER = rf"([0-9]{{1,2}})(?:th|\b{NO_CLOCK})"
_SPOKEN_YEAR = "2 thousand(?:(?: and)? [0-9]{1,2})?|20 [1-9][0-9](?! am| pm)"
YEAR = f"(?:(?: of| in)?(?: the year)? ((?:19|20)[0-9]{{2}}(?! am| pm| oclock)|{_SPOKEN_YEAR}))?"
_MARK = "(?: [-/] |/| )"
_DAY = rf"[0-9]{{1,2}}(?:th|\b{NO_CLOCK})"
_LATE = "(?:1[3-9]|2[0-9]|3[01])"  # too large for a month
_DASHED = f"(?:(?:0?[1-9]|1[0-2]) - {_LATE}|{_LATE} - (?:0?[1-9]|1[0-2]))"
_GONE = {"last", "past", "previous"}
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


@rule("(?:this|current|today) (?:day|date)(?! next)", "weak")
@rule("(?:the )?rest of (?:the day|today)|later today|the day(?= *$)", "weak")
def rest_of_today(reading: Reading) -> None:
    reading.note_day(days=Days.one(reading.today))


@rule(f"({NTH}) ({WEEKDAY})(?=(?: {DAY_PART})? (?:of|in) (?:{MONTH}|(?:the |this |next )?month))")
@rule(f"({NTH}) ({WEEKDAY})(?= (?:this|next) month)")
def nth_weekday(reading: Reading, nth: str, name: str) -> None:
    reading.note_day(nth=nth_of(nth), weekday=WEEKDAYS.index(name))


@rule(f"[1-5]th {WEEKDAY}(?! {MONTH})", "weak")
def nth_weekday_of_no_month(reading: Reading) -> None:
    raise UnclearWhen(f"“{reading.piece}” needs its month. Which day do you mean?")


@rule(f"(?:(?:this )?(next|last|past|previous|coming|following) )?({WEEKDAY})")
def weekday(reading: Reading, which: str, name: str) -> None:
    reading.note_day(weekday=WEEKDAYS.index(name), which="last" if which in _GONE else which or None)


# The weekday vouches for the number: if they do not agree, that is a question.
@rule(f"({WEEKDAY}) ({_LATE})(?! [0-5][0-9]\\b| (?:of )?{MONTH}| past| after| {TO}| /){NO_CLOCK}")
def weekday_and_number(reading: Reading, name: str, number: str) -> None:
    reading.note_day(weekday=WEEKDAYS.index(name), number=int(number))


@rule(f"({COUNT}) ({WEEKDAY})s? from (?:now|today)")
@rule(f"in ({COUNT}) ({WEEKDAY})s")
def weekdays_ahead(reading: Reading, count: str, name: str) -> None:
    first = on_or_after(reading.today + DAY, WEEKDAYS.index(name))
    reading.note_day(days=Days.one(first + WEEK * (count_of(count) - 1)))


@rule(f"({WEEKDAY}(?:(?: and| /)? {WEEKDAY})+)")
def several_weekdays(reading: Reading, names: str) -> None:
    reading.weekdays += map(WEEKDAYS.index, re.findall(WEEKDAY, names))


@rule(f"this ({WEEKDAY})")
def this_weekday(reading: Reading, name: str) -> None:
    weekday(reading, "this", name)


@rule(f"(?:this )?({WEEKDAY}) coming")
def weekday_coming(reading: Reading, name: str) -> None:
    weekday(reading, "coming", name)


@rule(f"({WEEKDAY}) after next(?! (?:weekend|week|month|year|{WEEKDAY}))")
def weekday_after_next(reading: Reading, name: str) -> None:
    reading.note_day(days=Days.one(in_week_of(reading.today + WEEK * 2, WEEKDAYS.index(name))))


@rule(f"(?:(?:the )?(?:rest of |month of |rest of the month of ))?({MONTH}){YEAR}")
def month(reading: Reading, name: str, year: str) -> None:
    reading.note_day(month=MONTHS.index(name) + 1, year=year_in(year))


def year_in(words: str) -> int | None:
    """ "2032", or as it is said: "2 thousand and 32", "20 32"."""
    if " " in words:
        return 2000 + int(words.split()[-1].replace("thousand", "0"))
    return int(words) if words else None


@rule("(?:in |of |during |year |(?<=of ))(20[0-9]{2})")
def whole_year(reading: Reading, digits: str) -> None:
    reading.note_day(days=year_of(date(int(digits), 1, 1)))


@rule("(20[2-9][0-9])(?: - |/)(0?[1-9]|1[0-2])", "weak")
def year_and_month(reading: Reading, year: str, number: str) -> None:
    reading.note_day(year=int(year), month=int(number))


@rule(f"(?:this )?(this|next|last|coming) ({MONTH})(?! {_DAY})")
def which_month(reading: Reading, which: str, name: str) -> None:
    ahead = MONTHS.index(name) + 1 - reading.today.month
    years = {"this": ahead < 0, "last": -(ahead >= 0)}.get(which, ahead <= 0)
    month(reading, name, str(reading.today.year + years))


@rule(
    f"(?:this )?(next|coming|following|last)(?= {MONTH} [0-9]| [0-9]+(?:th)? (?:of )?{MONTH}| [0-9]+/[0-9])"
)
def which_date(reading: Reading, which: str) -> None:
    reading.note_day(which=which)


@rule(f"({MONTH}) [-/] {_NUMBER}(?! (?:of )?{MONTH}){YEAR}")
@rule(f"({MONTH}) (?:the )?{_NUMBER}{YEAR}")
def month_and_day(reading: Reading, name: str, number: str, year: str) -> None:
    month(reading, name, year)
    reading.note_day(number=int(number))


# In "3 March 24th" the 3 is an hour.
@rule(rf"([0-9]{{1,2}})(?:th)? (?:(?:day )?of )?({MONTH})(?! [0-9]+th){YEAR}")
@rule(rf"([0-9]{{1,2}})(?:th)? [-/] ({MONTH})(?! {_DAY}){YEAR}")
def day_and_month(reading: Reading, number: str, name: str, year: str) -> None:
    month_and_day(reading, name, number, year)


@rule(f"((?:{MONTH}{_MARK}{_DAY}|{_DAY}{_MARK}{MONTH})(?: [-/] |/)(?:19|20)[0-9]{{2}})")
@rule(f"((?:{MONTH} [-/] [0-9]{{1,2}}|[0-9]{{1,2}} [-/] {MONTH})(?: [-/] |/)[0-9]{{2}}){NO_CLOCK}")
@rule(f"(20[0-9]{{2}}{_MARK}(?:{MONTH}{_MARK}{_DAY}|{_DAY}{_MARK}(?:of )?{MONTH}))")
@rule(f"({MONTH}(?: [-/] )20[0-9]{{2}}{_MARK}{_DAY}|{_DAY}(?: - |/)20[0-9]{{2}}{_MARK}{MONTH})")
def date_with_marks(reading: Reading, words: str) -> None:
    """ "23-Sep-20", "2020/Sep/23": the month has a name, and the year is the longer number or the last."""
    number, year = sorted(re.findall("[0-9]+", words), key=lambda digits: len(digits) > 2)
    month_and_day(reading, re.findall(MONTH, words)[0], number, full_year(year))


@rule(f"({MONTH}) {_NUMBER} ({TO}|and)(?: the)? {_NUMBER}(?! (?:of )?{MONTH}){YEAR}")
def month_and_days(reading: Reading, name: str, first: str, link: str, last: str, year: str) -> None:
    _check_run(reading, first, link, last)
    month_and_day(reading, name, first, year)
    reading.at_end = True
    reading.note_day(number=int(last))


@rule(f"{_NUMBER} ({TO}|and)(?: the)? {_NUMBER} (?:of )?({MONTH})(?! [0-9]{{1,2}}(?:th)?(?: |$)){YEAR}")
def days_and_month(reading: Reading, first: str, link: str, last: str, name: str, year: str) -> None:
    _check_run(reading, first, link, last)
    reading.note_day(number=int(first))
    reading.at_end = True
    month_and_day(reading, name, last, year)


@rule("([0-9]{1,2})th (and)(?: the)? ([0-9]{1,2})th", "weak")
def two_days(reading: Reading, first: str, link: str, last: str) -> None:
    _check_run(reading, first, link, last)
    reading.note_day(number=int(first))
    reading.at_end = True
    reading.note_day(number=int(last))


def _check_run(reading: Reading, first: str, link: str, last: str) -> None:
    if link == "and" and not reading.between and int(last) != int(first) + 1:
        raise UnclearWhen(f"“{reading.piece}” names separate days. Which one do you mean?")


@rule("([0-9]{1,2})th", "weak")
@rule("([0-9]{1,2}) of(?= (?:the|this|next) month)")
@rule(f"([0-9]{{1,2}})th day (?:of|in)(?= {MONTH}| (?:the|this|next) month)")
@rule(rf"(?:on the|on|the) ([0-9]{{1,2}}){NO_CLOCK}(?! (?:of )?{MONTH})", "weak")
def day_number(reading: Reading, number: str) -> None:
    reading.note_day(number=int(number))


@rule("([0-9]{4})[-./]([0-9]{1,2})[-./]([0-9]{1,2})")
@rule(f"(20[0-9]{{2}}) (0?[1-9]|1[0-2]) ([0-9]{{1,2}}){NO_CLOCK}")
@rule("(20[0-9]{2})([01][0-9])([0-3][0-9])", "weak")
def iso_date(reading: Reading, year: str, month: str, number: str) -> None:
    if not 1 <= int(month) <= 12:
        raise UnclearWhen(f"There is no month {int(month)} for “{reading.piece}”. Which day do you mean?")
    reading.note_day(year=int(year) if year else None, month=int(month), number=int(number))


@rule(f"([0-9]{{1,2}}/[0-9]{{1,2}}(?:/[0-9]{{4}}|/[0-9]{{2}})?){NO_CLOCK}")
@rule("([0-9]{1,2}[-.][0-9]{1,2}[-.](?:[0-9]{4}|[0-9]{2}))")
@rule("([0-9]{1,2} [0-9]{1,2} 20[0-9]{2})", "weak")
@rule(f"on ({_DASHED})(?! (?:of )?{MONTH}){NO_CLOCK}", "weak")
def numeric_date(reading: Reading, digits: str) -> None:
    first, second, *years = re.findall("[0-9]+", digits)
    month, number = (second, first) if reading.day_first else (first, second)
    # 24/3 can only be read one way, whatever the household's habit.
    if int(month) > 12 >= int(number):
        month, number = number, month
    iso_date(reading, full_year("".join(years)), month, number)


@rule(f"^(?:{_DASHED}|on [0-9]{{1,2}}[.][0-9]{{2}})$", "weak")
def day_or_time(reading: Reading) -> None:
    raise UnclearWhen(f"“{reading.piece}” could be a day or a time. Which do you mean?")


@rule(f"(?:(?:the )?rest of )?(?:this )?(this|the|all|next|last|past|previous|coming|current) {PERIOD}")
def period(reading: Reading, which: str, unit: str) -> None:
    today = reading.today
    if unit != "weekend" and which in {"coming", "past"}:
        rolling(reading, which, "a", unit)
    elif unit == "month" and which == "the" and (reading.day.number or reading.day.nth):
        return  # "The 5th of the month" is next month's once this month's has gone.
    else:
        count = -1 if which in _GONE else int(which == "next")
        reading.note_day(days=PERIODS[unit](add(today, count, unit.removesuffix("end"))))


@rule(f"(?:the )?{PERIOD} after next")
def period_after_next(reading: Reading, unit: str) -> None:
    reading.note_day(days=PERIODS[unit](add(reading.today, 2, unit.removesuffix("end"))))


@rule(f"(?:the )?(next|coming|last|past) ({COUNT}|few) ({UNIT})")
@rule("(?:the )?(next|coming|this|the|last|past) ()(fortnight)")
def rolling(reading: Reading, which: str, count: str, unit: str) -> None:
    size, today = 3 if count == "few" else count_of(count), reading.today
    if which in {"last", "past"}:
        reading.note_day(days=Days(add(today, -size, unit), today, loose=False))
    else:
        reading.note_day(days=Days(today, max(today, add(today, size, unit) - DAY)))


@rule("(month|year) to date")
def to_date(reading: Reading, unit: str) -> None:
    reading.since = True
    period(reading, "this", unit)


@rule("(?:the )?week ahead")
def week_ahead(reading: Reading) -> None:
    rolling(reading, "coming", "a", "week")


@rule(f"(?:in|within|after) (?:around |another |exactly )?({LONG})(?:(?: s)? time| from now| from today)?()")
@rule("(fortnight|week|month) from now()")
@rule(f"({LONG}) (?:from now|from today|hence|in the future|time|(ago))")
def ahead(reading: Reading, words: str, ago: str) -> None:
    reading.note_day(
        days=Days.one(counted(reading.today, words if " " in words else f"a {words}", -1 if ago else 1))
    )
    reading.day.any_weekday = words.endswith(("week", "fortnight"))
