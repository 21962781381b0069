"""The times of one VEVENT.

A *slot* is the start that a series gives an occurrence: a date, or a time in UTC.
"""

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any, cast

from icalendar import Component, vDDDTypes
from icalendar import Event as VEvent

from homebase.common.times import Moment, day_of, instant, parse_moment

FIRST_YEAR, LAST_YEAR = 1000, 9000  # far enough inside what `datetime` holds that no sum overflows
HORIZON = date(2100, 1, 1)  # dateutil walks a series from its start, so it is not asked beyond this


def read_moment(stamp: str) -> Moment:
    """A date, a UTC time or a time with no zone. Unlike icalendar, reads dashes and offsets too."""
    stamp = stamp.strip().upper()
    moment = parse_moment(stamp if "T" in stamp else stamp.removesuffix("Z"))
    if not FIRST_YEAR <= moment.year < LAST_YEAR:
        raise ValueError(stamp)
    return moment.astimezone(UTC) if zone_of(moment) and isinstance(moment, datetime) else moment


def zone_of(moment: Moment) -> tzinfo | None:
    return moment.tzinfo if isinstance(moment, datetime) else None


def on_clock(moment: Moment, zone: tzinfo | None) -> Moment:
    """Going by way of UTC turns a time that the clocks skip into a real one."""
    return moment.astimezone(UTC).astimezone(zone) if isinstance(moment, datetime) else moment


def like(start: Moment, moment: Moment, home: tzinfo) -> Moment:
    """`moment` in the form of `start`. Programs mix dates, times and zones when they name an occurrence."""
    if isinstance(start, datetime):
        timed = moment if isinstance(moment, datetime) else datetime.combine(moment, start.time())
        return instant(timed, start.tzinfo or home)
    if not isinstance(moment, datetime) or moment.tzinfo is not UTC:
        return day_of(moment)
    # A day that is written in UTC is its first or last second on its author's clock.
    is_last = moment.second == 59
    midnight = moment + timedelta(seconds=is_last)
    local = midnight.astimezone(home)
    day = local.date() if local.time() == time() else (midnight + timedelta(hours=11, minutes=59)).date()
    return day - timedelta(days=is_last)


def values(event: Component, name: str) -> list[Any]:
    """icalendar gives a list only for a property that is there more than once."""
    found = event.get(name, [])
    return found if isinstance(found, list) else [found]


def first(event: Component, name: str) -> Any:
    return next(iter(values(event, name)), None)


def start_of(event: VEvent) -> Moment:
    return cast("Moment", first(event, "DTSTART").dt)


def end_of(event: VEvent) -> Moment:
    return cast("Moment", first(event, "DTEND" if "DTEND" in event else "DTSTART").dt)


def replaces(event: VEvent) -> Moment | None:
    return first(event, "RECURRENCE-ID").dt if "RECURRENCE-ID" in event else None


def changes_later_ones(event: VEvent) -> bool:
    link = first(event, "RECURRENCE-ID")
    return link is not None and str(link.params.get("RANGE")).upper() == "THISANDFUTURE"


def changed(event: VEvent, **properties: Any) -> VEvent:
    """A copy with these properties. A list gives a line each, None gives none, and `_` stands for `-`."""
    copy = event.copy()
    copy.subcomponents = event.subcomponents
    for key, value in properties.items():
        name = key.replace("_", "-")
        copy.pop(name, None)
        for each in value if isinstance(value, list) else [] if value is None else [value]:
            # Only UTC can name the second 1:30am of the night when the clocks go back.
            copy.add(name, each.astimezone(UTC) if getattr(each, "fold", 0) else each)
    return copy


def linked(event: VEvent, slot: Moment) -> VEvent:
    """A copy that stands in for the occurrence that starts at `slot`."""
    link = vDDDTypes(slot)
    if changes_later_ones(event):
        link.params["RANGE"] = "THISANDFUTURE"
    return changed(event, RECURRENCE_ID=link)
