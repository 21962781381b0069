"""The settings that Homebase itself reads. A family may keep others beside them."""

import re
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any

from homebase.household.model import Household

DEFAULTS = {"quiet_hours": "22:00-08:00", "briefing_time": "16:00"}
OFF = "off"


@dataclass(frozen=True)
class Hours:
    """A stretch of every day, which may run past midnight."""

    start: time
    end: time

    @classmethod
    def parse(cls, text: str) -> "Hours":
        ends = re.split("[-‐‑–—−]", text)
        if len(ends) != 2:
            raise ValueError(f"{text!r} is not a range like 22:00-08:00")
        return cls(parse_clock(ends[0]), parse_clock(ends[1]))

    def __str__(self) -> str:
        return f"{self.start:%H:%M}-{self.end:%H:%M}"

    def __contains__(self, moment: datetime) -> bool:
        clock = moment.time()
        if self.start <= self.end:
            return self.start <= clock < self.end
        return clock >= self.start or clock < self.end

    def next_end(self, now: datetime) -> datetime:
        end = datetime.combine(now.date(), self.end, now.tzinfo)
        return end if end > now else end + timedelta(days=1)


def parse_clock(text: str) -> time:
    match = re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)", text.strip())
    if not match:
        raise ValueError(f"{text.strip()!r} is not a time like 16:00")
    return time(int(match[1]), int(match[2]))


def standard_key(key: str) -> str:
    """In lower case. "Quiet hours" is the setting that Homebase reads, not another one beside it."""
    joined = re.sub("[ -]", "_", key.lower())
    return joined if joined in DEFAULTS else key.lower()


def _is_off(value: Any) -> bool:
    return str(value).lower() == OFF


def checked_setting(key: str, value: Any) -> Any:
    """`value` in its usual form. Raises ValueError if Homebase could not use it."""
    if key not in DEFAULTS:
        return value
    if _is_off(value):
        return OFF
    return str(Hours.parse(str(value))) if key == "quiet_hours" else f"{parse_clock(str(value)):%H:%M}"


def all_settings(household: Household) -> dict[str, Any]:
    return DEFAULTS | household.settings


def quiet_hours(household: Household) -> Hours | None:
    value = all_settings(household)["quiet_hours"]
    return None if _is_off(value) else Hours.parse(value)


def briefing_time(household: Household) -> time | None:
    value = all_settings(household)["briefing_time"]
    return None if _is_off(value) else parse_clock(value)
