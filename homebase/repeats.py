"""Repeat rules (RRULEs): checking, expanding and saying them."""

import re
from calendar import month_name, monthrange
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import takewhile

from dateutil.rrule import rrulestr

from homebase.limits import LONGEST_REPEAT
from homebase.text import listed, shorten
from homebase.times import Moment, day_of, say_day, say_time

_PERIODS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_DAYS = {
    "MO": "Monday",
    "TU": "Tuesday",
    "WE": "Wednesday",
    "TH": "Thursday",
    "FR": "Friday",
    "SA": "Saturday",
    "SU": "Sunday",
}
WEEKDAY_CODES = tuple(_DAYS)  # in the order of `date.weekday`
_ORDINALS = {"": "", "1": "first ", "2": "second ", "3": "third ", "4": "fourth ", "-1": "last "}
_DAY = f"(?:{'|'.join(WEEKDAY_CODES)})"
_PARTS = {
    "FREQ": "|".join(_PERIODS),
    "INTERVAL": r"[1-9]\d{0,2}",
    "COUNT": r"[1-9]\d{0,4}",
    "UNTIL": r"\d{8}(?:T\d{6}Z?)?",
    "BYDAY": rf"(?:(?:[+-]?[1-5])?{_DAY},?)+",
    "BYMONTHDAY": r"(?:-?(?:[1-9]|[12]\d|3[01])(?:,|$))+",
    "BYMONTH": r"(?:(?:[1-9]|1[0-2])(?:,|$))+",
    "BYSETPOS": r"[1-4]|-1",
    "WKST": _DAY,
}


def _parts(rule: str) -> dict[str, str]:
    return dict(part.partition("=")[::2] for part in rule.split(";") if part)


def checked_rule(text: str) -> str:
    """`text` in its usual form. Raises ValueError unless it repeats at most once a day."""
    rule = text.strip().upper().removeprefix("RRULE:")
    parts = _parts(rule)
    try:
        if "FREQ" not in parts or not all(re.fullmatch(_PARTS[name], value) for name, value in parts.items()):
            raise ValueError
        if len(rule) > LONGEST_REPEAT or not _ever_happens(parts):
            raise ValueError
        rrulestr(rule, dtstart=datetime(2000, 1, 1), ignoretz=True)
    except (ValueError, KeyError):
        raise ValueError(f"{shorten(text)!r} is not a repeat like FREQ=WEEKLY;BYDAY=TU") from None
    return rule


def _ever_happens(parts: dict[str, str]) -> bool:
    """dateutil searches up to the year 9999 for a day that a rule never gives, which takes seconds."""
    long_period = parts["FREQ"] in ("MONTHLY", "YEARLY")
    nth_weekday = bool(re.search(r"\d", parts.get("BYDAY", "")))
    if "BYSETPOS" in parts and (nth_weekday or "BYDAY" not in parts):
        return False
    if (nth_weekday or "BYSETPOS" in parts) and ("BYMONTHDAY" in parts or not long_period):
        return False
    if parts["FREQ"] == "DAILY" and "BYDAY" in parts and int(parts.get("INTERVAL", 1)) % 7 == 0:
        return False
    longest = max(monthrange(2000, int(month))[1] for month in parts.get("BYMONTH", "1").split(","))
    return min(abs(int(day)) for day in parts.get("BYMONTHDAY", "1").split(",")) <= longest


def occurrences(rule: str, start: Moment) -> Iterator[Moment]:
    """Each time that `rule` gives from `start` on, at the same time on the clock all year."""
    parts = _parts(rule)
    until = parts.pop("UNTIL", None)
    first = start if isinstance(start, datetime) else datetime.combine(start, time())
    moments: Iterator[datetime] = iter(rrulestr(";".join(map("=".join, parts.items())), dtstart=first))
    if until:
        last = datetime.fromisoformat(until if "T" in until else f"{until}T235959")
        if not (last.tzinfo and first.tzinfo):
            last = last.replace(tzinfo=first.tzinfo)
        moments = takewhile(lambda moment: moment <= last, moments)
    return moments if isinstance(start, datetime) else (moment.date() for moment in moments)


def next_after(rule: str, current: Moment, today: date) -> tuple[Moment, str] | None:
    """The first time after both `current` and today, with the rule for what is then left."""
    for passed, moment in enumerate(occurrences(rule, current)):
        if day_of(moment) > max(day_of(current), today):
            return moment, _what_is_left(rule, passed)
    return None


def caught_up(rule: str, current: Moment, today: date) -> tuple[Moment, str]:
    """The latest time whose day has come, or else `current`, with the rule for what is then left."""
    come = list(takewhile(lambda moment: day_of(moment) <= today, occurrences(rule, current)))
    return (come[-1], _what_is_left(rule, len(come) - 1)) if come else (current, rule)


def _what_is_left(rule: str, passed: int) -> str:
    parts = _parts(rule)
    if "COUNT" in parts:
        parts["COUNT"] = str(int(parts["COUNT"]) - passed)
    return ";".join(map("=".join, parts.items()))


def first_after(rule: str, start: datetime, moment: datetime) -> datetime | None:
    """The first time later than `moment`. Timestamps, because an autumn hour comes twice on the clock."""
    times = (at for at in occurrences(rule, start) if isinstance(at, datetime))
    return next((at for at in times if at.timestamp() > moment.timestamp()), None)


def last_by(rule: str, start: datetime, moment: datetime) -> datetime | None:
    """The latest time that has come by `moment`."""
    times = (at for at in occurrences(rule, start) if isinstance(at, datetime))
    return max(takewhile(lambda at: at.timestamp() <= moment.timestamp(), times), default=None)


def say_schedule(rule: str, start: datetime) -> str:
    """ "every Monday at 7am, 6 times"."""
    return re.sub(r"(?=, \d+ times| until |$)", f" at {say_time(start)}", say_repeat(rule), count=1)


def say_repeat(rule: str) -> str:
    """ "every 2 weeks on Friday, 6 times"."""
    parts = _parts(rule)
    period = _PERIODS.get(parts.get("FREQ", ""), "so often")
    interval = parts.get("INTERVAL", "1")
    words = f"every {period}" if interval == "1" else f"every {interval} {period}s"
    days = parts["BYDAY"].split(",") if "BYDAY" in parts else []
    named = listed(
        _ORDINALS.get(day[:-2].lstrip("+"), f"{day[:-2]}th ") + _DAYS.get(day[-2:], day) for day in days
    )
    if words == "every week" and days:
        words = "every weekday" if set(days) == {"MO", "TU", "WE", "TH", "FR"} else f"every {named}"
    elif days and "BYSETPOS" in parts:
        which = _ORDINALS.get(parts["BYSETPOS"], f"{parts['BYSETPOS']}th ")
        words += f" on the {which}{listed((_DAYS.get(day[-2:], day) for day in days), 'or')}"
    elif days:
        words += f" on {'the ' if len(days[0]) > 2 else ''}{named}"
    if "BYMONTHDAY" in parts:
        words += " on the last day" if parts["BYMONTHDAY"] == "-1" else f" on day {parts['BYMONTHDAY']}"
    if "BYMONTH" in parts:
        months = (month_name[int(month)] for month in re.findall(r"\b(?:1[0-2]|[1-9])\b", parts["BYMONTH"]))
        words += f" in {listed(months)}"
    if "COUNT" in parts:
        words += f", {parts['COUNT']} times"
    if "UNTIL" in parts:
        last = date.fromisoformat(parts["UNTIL"][:8])
        # A UTC time before noon is the end of the day before for a home west of Greenwich.
        if parts["UNTIL"].endswith("Z") and parts["UNTIL"][9:11] < "10":
            last -= timedelta(days=1)
        words += f" until {say_day(last)} {last.year}"
    return words
