"""What a TZID means, and how to say so to other programs."""

from datetime import date, timedelta, tzinfo
from functools import cache, lru_cache
from hashlib import sha256
from zoneinfo import ZoneInfo, available_timezones

from icalendar import Timezone, vText
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from homebase.common.text import shorten
from homebase.storage.calendar.blocks import Block, Fault, Line
from homebase.storage.calendar.event_times import first, values
from homebase.storage.calendar.rrules import is_yearly

_SPELLED_OUT = date(2000, 1, 1), date(2060, 1, 1)
_MOST_LAWS = 100
_defined: dict[str, tuple[Timezone, tzinfo]] = {}


@lru_cache(maxsize=256)
def named_zone(tzid: str) -> ZoneInfo | None:
    """The zone for an IANA or Windows name, even behind a prefix like `/mozilla.org/20050126_1/`."""
    steps = tzid.split("/")
    for name in (tzid, "/".join(steps[-3:]), "/".join(steps[-2:])):
        try:
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            continue
    known = _other_names().get(tzid.casefold())
    return ZoneInfo(known) if known else None


@cache
def _other_names() -> dict[str, str]:
    names = {name: name for name in available_timezones()} | WINDOWS_TO_OLSON
    return {name.casefold(): key for name, key in names.items()}


def defined_zone(tzid: str, block: Block) -> tzinfo:
    """The zone that a VTIMEZONE describes, under a name that includes its meaning.

    icalendar keeps the first meaning that it sees of each name for the whole process, as other programs do.
    """
    block.check_size()
    lines = [line for line in block.lines if line.name != "TZID" and not line.name.startswith("X-")]
    mark = sha256("".join(sorted(line.text for line in lines)).encode()).hexdigest()[:8]
    name = f"{tzid.split(' #')[0]} #{mark}"
    if name not in _defined:
        head = f"BEGIN:VTIMEZONE\nTZID:{vText(name).to_ical().decode()}"
        try:
            rules = [line.value for line in lines if line.name in ("RRULE", "EXRULE")]
            if len(rules) > _MOST_LAWS or not all(map(is_yearly, rules)):
                raise ValueError("its clocks do not change once a year each way")
            component = Timezone.from_ical("\n".join([head, *map(_standard, lines), "END:VTIMEZONE"]))
            assert isinstance(component, Timezone)
            zone = component.to_tz(lookup_tzid=False)
        except (ValueError, LookupError, TypeError, AssertionError) as error:
            raise Fault(block.number, f"the time zone {shorten(tzid)!r} is broken: {error}") from None
        zone._tzid = name  # dateutil leaves it escaped, and icalendar writes times under it
        _defined[name] = component, zone
    return _defined[name][1]


def _standard(line: Line) -> str:
    """icalendar takes a zone's times only in capitals."""
    return line.text.upper() if line.name in ("DTSTART", "RDATE", "RRULE") else line.text


@cache
def definition(tzid: str) -> Timezone:
    if tzid in _defined:
        return _defined[tzid][0]
    component = Timezone.from_tzinfo(ZoneInfo(tzid), tzid, *_SPELLED_OUT)
    # icalendar 7.3 starts summer time at 03:00, the clock after the change. The standard wants 02:00.
    for part in component.subcomponents:
        gained = max(first(part, "TZOFFSETTO").td - first(part, "TZOFFSETFROM").td, timedelta())
        for onset in [at for line in values(part, "DTSTART") + values(part, "RDATE") for at in line.dts]:
            onset.dt -= gained
    return component
