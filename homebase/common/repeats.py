"""Repeat rules (RRULEs): checking, expanding and saying them."""

import re
from calendar import day_name, month_name, monthrange
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from itertools import takewhile

from homebase.common.limits import LONGEST_REPEAT
from homebase.common.text import listed, shorten
from homebase.common.times import Moment, say_day, say_time

_PERIODS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
WEEKDAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")  # in the order of `date.weekday`
_DAYS = dict(zip(WEEKDAY_CODES, day_name, strict=True))
_SHORTEST_MONTH = 28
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
    "BYSETPOS": r"[1-4]|-1|1(?:,[1-9]\d?)+",
    "WKST": _DAY,
}
_HOURLY = re.compile(rf"FREQ=HOURLY(?:;INTERVAL={_PARTS['INTERVAL']})?(?:;COUNT={_PARTS['COUNT']})?")
# The last part of a task's rule, if each round counts from the day that the one before was done.
FROM_DONE = ";X-FROM=DONE"


def _parts(rule: str) -> dict[str, str]:
    return dict(part.partition("=")[::2] for part in rule.split(";") if part)


def _joined(parts: dict[str, str]) -> str:
    return ";".join(map("=".join, parts.items()))


def checked_rule(text: str) -> str:
    """`text` in its usual form. Raises ValueError unless it repeats at most once a day."""
    from dateutil.rrule import rrulestr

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


def is_hourly(rule: str) -> bool:
    return "FREQ=HOURLY" in rule


def checked_task_rule(text: str) -> str:
    """A task may also repeat every so many hours, or count from its doing."""
    rule, from_done, rest = text.upper().partition(FROM_DONE)
    if _HOURLY.fullmatch(rule + rest):
        return rule + rest + from_done
    return checked_rule(rule + rest) + from_done


def _ever_happens(parts: dict[str, str]) -> bool:
    """dateutil searches up to the year 9999 for a day that a rule never gives, which takes seconds."""
    long_period = parts["FREQ"] in ("MONTHLY", "YEARLY")
    nth_weekday = bool(re.search(r"\d", parts.get("BYDAY", "")))
    if "BYSETPOS" in parts and _days_or_the_last(parts):
        return True
    if "," in parts.get("BYSETPOS", ""):
        return False
    if "BYSETPOS" in parts and (nth_weekday or "BYDAY" not in parts):
        return False
    if (nth_weekday or "BYSETPOS" in parts) and ("BYMONTHDAY" in parts or not long_period):
        return False
    if parts["FREQ"] == "DAILY" and "BYDAY" in parts and int(parts.get("INTERVAL", 1)) % 7 == 0:
        return False
    longest = max(monthrange(2000, int(month))[1] for month in parts.get("BYMONTH", "1").split(","))
    return min(abs(int(day)) for day in parts.get("BYMONTHDAY", "1").split(",")) <= longest


def month_days(days: Iterable[int]) -> dict[str, list[int]]:
    """The BYMONTHDAY and BYSETPOS that give these days of each month, or its last where it is too short.

    RFC 5545 skips a day that does not exist, so the rule names more days and picks among them.
    """
    wanted = sorted({-1 if day == 31 else day for day in days}, key=lambda day: (day < 0, day))
    if min(wanted) < 0 or max(wanted) <= _SHORTEST_MONTH:
        return {"BYMONTHDAY": wanted, "BYSETPOS": []}
    if len(wanted) == 1:
        return {"BYMONTHDAY": list(range(_SHORTEST_MONTH, wanted[0] + 1)), "BYSETPOS": [-1]}
    return {"BYMONTHDAY": [*wanted, -1], "BYSETPOS": list(range(1, len(wanted) + 1))}


def days_meant(numbers: list[int], positions: list[int]) -> list[int] | None:
    """The days for which `month_days` picks among others in just this way, if there are any."""
    for days in (numbers[-1:], numbers[:-1]):
        if positions and days and month_days(days) == {"BYMONTHDAY": numbers, "BYSETPOS": positions}:
            return days
    return None


def _numbers(parts: dict[str, str], name: str) -> list[int]:
    return [int(number) for number in re.findall(r"-?\d+", parts.get(name, ""))]


def _days_or_the_last(parts: dict[str, str]) -> list[int] | None:
    if parts.get("FREQ") != "MONTHLY" or "BYDAY" in parts:
        return None
    return days_meant(_numbers(parts, "BYMONTHDAY"), _numbers(parts, "BYSETPOS"))


def skipping_no_month(rule: str, start: Moment) -> str:
    """`rule` as a family means it: a month with no 29th, 30th or 31st has its turn on its last day."""
    parts = _parts(rule.removeprefix("RRULE:"))
    days = _numbers(parts, "BYMONTHDAY") or [start.day]
    if "BYDAY" in parts or "BYSETPOS" in parts or FROM_DONE in rule or max(days) <= _SHORTEST_MONTH:
        return rule
    months = _numbers(parts, "BYMONTH") or ([] if "BYMONTHDAY" in parts else [start.month])
    changes: dict[str, list[int]]
    if parts.get("FREQ") == "YEARLY" and len(months) == 1:
        if months != [2]:
            return rule
        changes = {"BYMONTH": months, **month_days(31 if day > _SHORTEST_MONTH else day for day in days)}
    elif parts.get("FREQ") == "MONTHLY" or (parts.get("FREQ"), parts.get("INTERVAL", "1")) == ("YEARLY", "1"):
        parts["FREQ"], changes = "MONTHLY", month_days(days)  # BYSETPOS counts within the rule's period
    else:
        return rule
    parts |= {name: ",".join(map(str, numbers)) for name, numbers in changes.items() if numbers}
    return _joined(parts)


def occurrences(rule: str, start: Moment) -> Iterator[Moment]:
    """Each time that `rule` gives from `start` on, at the same time on the clock all year."""
    from dateutil.rrule import rrulestr  # every command loads this module, and few expand a rule

    parts = _parts(rule.removesuffix(FROM_DONE))
    until = parts.pop("UNTIL", None)
    first = start if isinstance(start, datetime) else datetime.combine(start, time())
    moments: Iterator[datetime] = iter(rrulestr(_joined(parts), dtstart=first))
    if until:
        last = datetime.fromisoformat(until if "T" in until else f"{until}T235959")
        if not (last.tzinfo and first.tzinfo):
            last = last.replace(tzinfo=first.tzinfo)
        moments = takewhile(lambda moment: moment <= last, moments)
    return moments if isinstance(start, datetime) else (moment.date() for moment in moments)


def what_is_left(rule: str, passed: int) -> str:
    """`rule`, once that many of its times have gone."""
    parts = _parts(rule)
    if "COUNT" in parts:
        parts["COUNT"] = str(int(parts["COUNT"]) - passed)
    return _joined(parts)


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
    period = "hour" if is_hourly(rule) else _PERIODS.get(parts.get("FREQ", ""), "so often")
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
    if meant := _days_or_the_last(parts):
        words += f" on day {listed(map(str, meant))} (or the last day of a shorter month)"
    elif "BYMONTHDAY" in parts:
        words += " on " + re.sub(r"^day -1$|(?<=,)-1$", "the last day", f"day {parts['BYMONTHDAY']}")
        words = words.replace(",the last", " and the last")
    if "BYMONTH" in parts:
        months = (month_name[int(month)] for month in re.findall(r"\b(?:1[0-2]|[1-9])\b", parts["BYMONTH"]))
        words += f" in {listed(months)}"
    if FROM_DONE in rule:
        words += " after it is done"
    if "COUNT" in parts:
        words += f", {parts['COUNT']} times"
    if "UNTIL" in parts:
        last = date.fromisoformat(parts["UNTIL"][:8])
        # A UTC time before noon is the end of the day before for a home west of Greenwich.
        if parts["UNTIL"].endswith("Z") and parts["UNTIL"][9:11] < "10":
            last -= timedelta(days=1)
        words += f" until {say_day(last)} {last.year}"
    return words
