"""Dates and date ranges, counted from the day that the rule was signed."""

import calendar
from dataclasses import dataclass
from datetime import date, timedelta

from homebase.authority.rules.english.tokens import (
    Token,
    Tokens,
    apply,
    drop,
    has,
    merged,
    of,
    only_word,
    values,
    wording,
)
from homebase.authority.rules.meaning import NotUnderstood
from homebase.authority.rules.timing import Dates
from homebase.common.times import DAY

# A date that passed this recently means the one just gone: a lapsed rule must not come back for a year.
_RECENT = timedelta(days=60)
_DAY = "NUMBER:digits/ordinal"
_AFTER_A_MODAL = "BE|NOT (?!NOUN|ANY|PEOPLE)|NOT:never|ONLY|VERB|NOUN|GO|GET|HAVE|SHOPPING|CONSENT|WORD"
_UNTIL = "(TO|UNTIL|THROUGH|UPTO)"


@dataclass(frozen=True)
class _Stretch:
    first: date
    last: date
    year_given: bool = True


def dates(tokens: Tokens, today: date) -> Tokens:
    def stretch(run: Tokens) -> Token:
        try:
            found = _stretch(run, today)
        except (ValueError, OverflowError):
            found = None
        if found is None or not 1900 <= found.first.year <= found.last.year <= 2200:
            raise NotUnderstood(f"“{wording(run)}” is not a date that I can place.")
        return merged(run, "DATE", value=found)

    def day_range(run: Tokens) -> Tokens:
        """Give the second day of "March 15 to 20" its month."""
        return [*run[:3], run[0], run[3]]

    may = only_word("may", lambda run: Token("MONTH", run[0].text, value=5))

    def coming_day(run: Tokens) -> Token | None:
        return stretch(run) if len(run[-1].value) == 1 else None

    return apply(
        tokens,
        [
            (f"MAY (?={_DAY}) | (?<=IN|DURING|UNTIL|THROUGH|ENDOF) MAY", may),
            # Not in "nothing from 2021 may be changed".
            (f"((?<={_DAY})|(?<=MONTH (AND|OR|TO))) MAY (?!{_AFTER_A_MODAL})", may),
            (f"MONTH {_DAY} ({_UNTIL}|AND|OR) {_DAY} (?!MONTH|MERIDIEM|OF)", day_range),
            (f"{_DAY} ({_UNTIL}|AND) {_DAY} OF? MONTH", lambda run: [run[0], run[-1], *run[1:]]),
            (f"(MONTH {_DAY} (?!MERIDIEM) | {_DAY} OF? MONTH) (COMMA? NUMBER:digits (?!MERIDIEM))?", stretch),
            ("ISO | SPAN | NEXT NUMBER:digits/word UNIT", stretch),
            (
                "(?<=IN|DURING|FOR|UNTIL|THROUGH|ENDOF|BEFORE|AFTER|STARTS|TO|AND|OR) MONTH NUMBER:digits?",
                stretch,
            ),
            (f"(?<=FROM|BETWEEN) MONTH (?={_UNTIL}|AND|ON)", stretch),
            ("WORD DAYS:named", only_word("this", coming_day)),
            ("(?<=UNTIL|THROUGH) (?<!DAYS _) DAYS:named (?!PART)", coming_day),
            (f"WEEKOF (?=DATE {_UNTIL} DATE)", drop),
            ("ENDOF DATE | WEEKOF DATE", _widened),
            (f"(BETWEEN DATE AND | (FROM|STARTS)? DATE {_UNTIL}) DATE (COMMA? INCLUSIVE)?", _range),
            ("(UNTIL AFTER|UNTIL|THROUGH|UPTO|BEFORE) DATE", _ending),
            ("(AFTER|STARTS|NOEARLIER) DATE | FROM DATE (ONWARD|ON)", _beginning),
            ("(ON|IN|DURING|FOR|TO)? DATE", lambda run: _dates(run, run[-1].value.first, run[-1].value.last)),
        ],
    )


def _stretch(run: Tokens, today: date) -> _Stretch:
    numbers = [int(number) for number in values(run, "NUMBER")]
    if run[0].kind == "ISO":
        return _single(date.fromisoformat(run[0].text))
    if run[0].kind == "SPAN":
        return _relative(run[0].tag, today)
    if run[0].kind == "NEXT":
        days = numbers[0] * (7 if run[-1].text.lower().startswith("week") else 1)
        return _Stretch(today, today + timedelta(days=days))
    if run[-1].kind == "DAYS":
        return _single(today + timedelta(days=(min(run[-1].value) - today.weekday()) % 7))
    [month] = values(run, "MONTH")
    year = numbers.pop() if run[-1].kind == "NUMBER" and numbers[-1] >= 1900 else None
    if len(numbers) > 1:
        raise ValueError("two days")

    def in_year(year: int) -> _Stretch:
        first, last = numbers * 2 or [1, calendar.monthrange(year, month)[1]]
        return _Stretch(date(year, month, first), date(year, month, last))

    if year:
        return in_year(year)
    found = next(s for s in map(in_year, range(today.year - 1, today.year + 2)) if s.last >= today - _RECENT)
    return _Stretch(found.first, found.last, year_given=False)


def _single(day: date) -> _Stretch:
    return _Stretch(day, day)


def _relative(name: str, today: date) -> _Stretch:
    sunday = today + timedelta(days=6 - today.weekday())
    month_end = _month_end(today)
    first, last = {
        "today": (today, today),
        "tomorrow": (today + DAY, today + DAY),
        "week": (today, sunday),
        "weekend": (sunday - DAY, sunday),
        "nextweek": (sunday + DAY, sunday + 7 * DAY),
        "month": (today, month_end),
        "nextmonth": (month_end + DAY, _month_end(month_end + DAY)),
        "year": (today, date(today.year, 12, 31)),
    }[name]
    return _Stretch(first, last)


def _month_end(day: date) -> date:
    return day.replace(day=calendar.monthrange(day.year, day.month)[1])


def _widened(run: Tokens) -> Token:
    stretch = run[-1].value
    if run[0].kind == "WEEKOF":
        monday = stretch.first - timedelta(days=stretch.first.weekday())
        stretch = _Stretch(monday, monday + 6 * DAY)
    return merged(run, "DATE", value=stretch)


def _dates(run: Tokens, first: date | None, last: date | None) -> Token:
    return merged(run, "COND", "dates", Dates(first, last))


def _range(run: Tokens) -> Token:
    start, end = values(run, "DATE")
    first, last = start.first, end.last
    if first > last and not start.year_given and (first.month, first.day) != (2, 29):
        first = first.replace(year=first.year - 1)
    # Only a range that crosses New Year may name its later month first.
    if first > last or (first.year != last.year and first.month == last.month and not start.year_given):
        raise NotUnderstood(f"“{wording(run)}” ends before it starts.")
    return _dates(run, first, last)


def _ending(run: Tokens) -> Token:
    """The 20th is free after "until March 20", but not after "through March 20"."""
    included = has(run, "THROUGH|UPTO|AFTER") or "end of" in run[-1].text.lower()
    return _dates(run, None, run[-1].value.last if included else run[-1].value.first - DAY)


def _beginning(run: Tokens) -> Token:
    [stretch] = values(run, "DATE")
    return _dates(run, stretch.last + DAY if of(run, "AFTER") else stretch.first, None)
