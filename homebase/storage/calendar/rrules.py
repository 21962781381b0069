"""Making an RRULE safe to expand.

dateutil loops for ever on INTERVAL=0, crashes on the 53rd Monday of a month, and searches until the year
9999 for a rule that gives no day. It cannot be interrupted, so such rules never reach it.
"""

import re
from calendar import monthrange
from datetime import MAXYEAR, UTC, datetime, time, timedelta, tzinfo
from functools import lru_cache
from itertools import islice

from dateutil.rrule import rrulestr
from icalendar import vRecur

from homebase.common.limits import LONGEST_REPEAT, MOST_A_DAY
from homebase.common.times import Moment, day_of, instant
from homebase.storage.calendar.event_times import HORIZON, like, read_moment

_TOO_OFTEN, _NO_REPEAT = "repeats too often for a calendar", "is not a repeat like FREQ=WEEKLY;BYDAY=TU"

_LONGEST_WALK = 1_000_000  # occurrences from a series' start to the horizon
_TRIAL_YEAR = 9970


def read_rule(text: str, start: Moment, home: tzinfo) -> vRecur | None:
    """In standard form, or None if it gives no day. Raises ValueError, saying what is wrong."""
    if len(text) > LONGEST_REPEAT:
        raise ValueError(f"is over {LONGEST_REPEAT:,} characters")
    pairs = (part.partition("=")[::2] for part in re.sub(r"[\s\\]", "", text).upper().split(";"))
    parts = {key: value.strip(",") for key, value in pairs if value and not key.startswith("X-")}
    if parts.get("RSCALE") == "GREGORIAN":
        del parts["RSCALE"]
    if parts.get("COUNT") in ("0", "-1"):  # how some programs say "for ever"
        del parts["COUNT"]
    if _too_often(parts, start):
        raise ValueError(_TOO_OFTEN)
    until = parts.pop("UNTIL", "")
    try:
        rule = vRecur.from_ical(";".join(map("=".join, parts.items())))
        most = 53 if parts["FREQ"] == "YEARLY" and "BYMONTH" not in rule else 5
        if rule.get("INTERVAL", [1])[0] < 1 or any(
            abs(d.relative or 0) > most for d in rule.get("BYDAY", [])
        ):
            raise ValueError(text)
        if not _gives_a_day(rule, start):
            return None
        if until and not (until[:4].isdigit() and int(until[:4]) >= HORIZON.year):
            rule["UNTIL"] = [last_start(read_moment(until), start, home)]
    except (ValueError, LookupError, TypeError, OverflowError):
        raise ValueError(_NO_REPEAT) from None
    return vRecur(rule)


def last_start(until: Moment, start: Moment, home: tzinfo) -> Moment:
    """An UNTIL of the kind that `start` needs. recurring-ical-events leaves out a bare date's own day."""
    if not isinstance(start, datetime):
        return like(start, until, home)
    last = until if isinstance(until, datetime) else datetime.combine(until, time(23, 59, 59))
    return instant(last, start.tzinfo or home).astimezone(UTC)


def _endless(rule: vRecur) -> dict[str, object]:
    return {key: value for key, value in rule.items() if key not in ("UNTIL", "COUNT")}


def ending_before(rule: vRecur, slot: Moment) -> vRecur:
    """`rule` with an UNTIL that leaves out the occurrence in `slot` and all later ones."""
    last = slot - (timedelta(seconds=1) if isinstance(slot, datetime) else timedelta(days=1))
    return vRecur(_endless(rule) | {"UNTIL": [last]})


def rule_text(rule: vRecur) -> str:
    return str(rule.to_ical().decode())


def _too_often(parts: dict[str, str], start: Moment) -> bool:
    frequency = parts.get("FREQ", "")
    hours, minutes, seconds = (
        len(parts.get(key, "").split(",")) for key in ("BYHOUR", "BYMINUTE", "BYSECOND")
    )
    a_day = (hours if "BYHOUR" in parts else 24 if frequency == "HOURLY" else 1) * minutes * seconds
    return (
        frequency in ("SECONDLY", "MINUTELY")
        or (frequency == "HOURLY" and "BYSETPOS" in parts)
        or a_day > MOST_A_DAY
        or a_day * (HORIZON - day_of(start)).days > _LONGEST_WALK
    )


def _gives_a_day(rule: vRecur, start: Moment) -> bool:
    year = next(
        year for year in range(_TRIAL_YEAR, 0, -1) if monthrange(year, 2) == monthrange(start.year, 2)
    )
    first = instant(start, getattr(start, "tzinfo", UTC)).replace(year=year, tzinfo=None)
    return _tried(rule_text(rule), first, 1) > 0


def is_yearly(text: str) -> bool:
    """Whether it gives one time a year, as the rule for a change of the clocks does."""
    first, years = datetime(_TRIAL_YEAR, 1, 1), MAXYEAR - _TRIAL_YEAR + 1
    if not (rule := read_rule(text, first.replace(year=2000), UTC)):
        return False
    return rule["FREQ"] == ["YEARLY"] and _tried(rule_text(vRecur(_endless(rule))), first, years + 1) <= years


@lru_cache(maxsize=1024)
def _tried(rule: str, first: datetime, most: int) -> int:
    """How many times it gives, up to `most`. `first` is near the end of time, where the search is short."""
    return sum(1 for _ in islice(rrulestr(rule, dtstart=first), most))
