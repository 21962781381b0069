"""Reading one VEVENT into standard form, which recurring-ical-events and stricter programs then agree on.

icalendar reads all but the times. It would take an unknown zone for no zone, and could name no line.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo
from itertools import chain
from typing import Any

from icalendar import Event as VEvent
from icalendar import vDuration, vRecur
from icalendar.parser import Contentline
from x_wr_timezone import UTCChangingWalker

from homebase.common.limits import DEEPEST, LONGEST_LINE, LONGEST_OCCURRENCE, MOST_EVENT_PARTS, MOST_REPEATS
from homebase.common.text import shorten
from homebase.common.times import Moment, day_of, instant
from homebase.storage.calendar.blocks import Block, Fault, Line
from homebase.storage.calendar.event_times import (
    LAST_YEAR,
    changed,
    first,
    like,
    linked,
    read_moment,
    zone_of,
)
from homebase.storage.calendar.rrules import read_rule, rule_text
from homebase.storage.calendar.zones import defined_zone, named_zone

_TIMING = ("DTSTART", "DTEND", "DURATION", "RRULE", "EXRULE", "RDATE", "EXDATE", "RECURRENCE-ID")
_STAMP = r"\d{8}(T\d{6}Z?)?"
_BOOKKEEPING = {"SEQUENCE": r"\d{1,9}", "DTSTAMP": _STAMP, "CREATED": _STAMP, "LAST-MODIFIED": _STAMP}
_BARE_ZONE = re.compile(r'(?<=;TZID=)\([^()"]*\)[^:;"]*', re.IGNORECASE)  # Outlook's (UTC+01:00) Oslo


class _Timing:
    """A line that says when."""

    def __init__(self, line: Line) -> None:
        self.line = line
        try:
            _, self.parameters, value = Contentline(_BARE_ZONE.sub(r'"\g<0>"', line.text)).parts()
        except ValueError:
            what = (
                "is not a line like DTSTART:20270311" if ":" in line.text else "has no colon before its value"
            )
            raise Fault(line.number, f"{shorten(line.text)!r} {what}") from None
        self.value = value.strip()
        self.stamps = [stamp for stamp in self.value.split(",") if stamp.strip()]

    def fault(self, what: str, value: str = "") -> Fault:
        return Fault(self.line.number, f"{self.line.name} {shorten(value or self.value)!r} {what}")


@dataclass(frozen=True)
class Reader:
    """Reads the events of one VCALENDAR."""

    home: tzinfo
    definitions: dict[str, Block]
    google_zone: tzinfo | None  # X-WR-TIMEZONE: series keep their time in it, though written in UTC

    def event(self, block: Block) -> VEvent:
        """Raises Fault."""
        if not block.ended:
            raise block.cut_short()
        block.check_size()
        found: dict[str, list[_Timing]] = {name: [] for name in _TIMING}
        own, alarms, depth = list[str](), list[list[str]](), 0
        for line in block.lines:
            depth += line.name == "BEGIN"
            _check_line(line, depth)
            if depth:
                alarms += [[]] if (depth, line.name) == (1, "BEGIN") else []
                alarms[-1].append(line.text)
            elif line.name not in _TIMING:
                own += [line.text] if _is_usable(line) else []
            elif (timing := _Timing(line)).value:  # feeds write empty ones, which mean nothing
                found[line.name].append(timing)
            depth -= depth and line.name == "END"
        return self._timed(_parsed(own, alarms, block), found, block)

    def _timed(self, event: VEvent, found: dict[str, list[_Timing]], block: Block) -> VEvent:
        for obsolete in found["EXRULE"]:
            raise obsolete.fault("is obsolete, and needs to be a list of EXDATEs")
        _check_repetition(found)
        begins = next(iter(found["DTSTART"] + found["RECURRENCE-ID"]), None)
        if not begins:
            raise Fault(block.number, "there is no DTSTART to say when it starts")
        start = self._moment(begins, begins.value, self.home)
        zone, end = zone_of(start) or self.home, start
        for line in (found["DTEND"] + found["DURATION"])[:1]:
            end = self._end(line, line.value, start, zone)
        end = _ending(start, end)
        rules: dict[str, vRecur] = {}
        for line in found["RRULE"]:
            if (day_of(end) - day_of(start)).days > LONGEST_OCCURRENCE:
                raise line.fault(f"repeats something that lasts over {LONGEST_OCCURRENCE:,} days")
            try:
                rules |= {rule_text(rule): rule for rule in [read_rule(line.value, start, self.home)] if rule}
            except ValueError as error:
                raise line.fault(str(error)) from None
        for line in found["RECURRENCE-ID"][:1]:
            event = linked(event, self._moment(line, line.value, zone))
            if "RANGE" in line.parameters:
                first(event, "RECURRENCE-ID").params["RANGE"] = line.parameters["RANGE"]
        extra, excluded = (
            [self._listed(line, stamp, start, zone) for line in found[name] for stamp in line.stamps]
            for name in ("RDATE", "EXDATE")
        )
        times = {
            "SEQUENCE": first(event, "SEQUENCE"),
            "DTSTART": start,
            "DTEND": end if end is not start or found["DTEND"] else None,
        }
        return changed(event, **times, RRULE=list(rules.values()), RDATE=extra, EXDATE=excluded)

    def _moment(self, line: _Timing, stamp: str, floating: tzinfo) -> Moment:
        try:
            moment = read_moment(stamp)
        except ValueError:
            raise line.fault("is not a real date or time like 20270311T150000", stamp) from None
        if not isinstance(moment, datetime):
            return moment
        if str(line.parameters.get("VALUE")).upper() == "DATE" and moment.timetz() == time():
            return moment.date()
        if (tzid := line.parameters.get("TZID")) and not moment.tzinfo:
            return moment.replace(tzinfo=self._zone(tzid if isinstance(tzid, str) else ",".join(tzid), line))
        if self.google_zone:
            return instant(UTCChangingWalker(self.google_zone).walk_value(moment), self.google_zone)
        return instant(moment, moment.tzinfo or floating)

    def _zone(self, tzid: str, line: _Timing) -> tzinfo:
        # A well-known name wins over the file's definition, which seldom has past or future laws.
        if zone := named_zone(tzid):
            return zone
        if tzid in self.definitions:
            return defined_zone(tzid, self.definitions[tzid])
        raise Fault(line.line.number, f"{shorten(tzid)!r} is not a time zone like America/Chicago")

    def _end(self, line: _Timing, text: str, start: Moment, zone: tzinfo) -> Moment:
        if line.line.name != "DURATION" and "P" not in text.upper():
            return self._moment(line, text, zone)
        try:
            length = vDuration.from_ical(text.upper())
            end = start + timedelta(days=length.days)  # days follow the clock, and hours do not
            if end.year >= LAST_YEAR:
                raise OverflowError
        except (ValueError, OverflowError):
            raise line.fault("is too long, or is not a length like PT1H30M", text) from None
        hours = timedelta(seconds=length.seconds)
        return (end.astimezone(UTC) + hours).astimezone(zone) if isinstance(end, datetime) else end

    def _listed(self, line: _Timing, stamp: str, start: Moment, zone: tzinfo) -> Any:
        """One RDATE or EXDATE: a moment, or a period as icalendar takes one."""
        begins, _, ends = stamp.partition("/")
        moment = like(start, self._moment(line, begins, zone), self.home)
        if not (ends and isinstance(moment, datetime) and line.line.name == "RDATE"):
            return moment
        return [(moment, instant(_ending(moment, self._end(line, ends, moment, zone)), zone))]


def _check_line(line: Line, depth: int) -> None:
    if depth > DEEPEST:
        raise Fault(line.number, "its parts are nested too deeply")
    if line.name in ("SUMMARY", "LOCATION") and len(line.value) > LONGEST_LINE:
        raise Fault(line.number, f"{line.name} is over {LONGEST_LINE:,} characters")


def _check_repetition(found: dict[str, list[_Timing]]) -> None:
    rules, dates = found["RRULE"], found["RDATE"] + found["EXDATE"]
    if len({line.value for line in rules}) > MOST_REPEATS:
        raise rules[-1].fault(f"is one of over {MOST_REPEATS} repeats")
    if sum(len(line.stamps) for line in dates) > MOST_EVENT_PARTS:
        raise dates[-1].fault(f"makes over {MOST_EVENT_PARTS:,} added or skipped dates")


def _is_usable(line: Line) -> bool:
    """icalendar reads a garbled stamp or count, and then fails when it compares or writes it."""
    return line.name != "END" and bool(re.fullmatch(_BOOKKEEPING.get(line.name, ".*"), line.value))


def _parsed(own: list[str], alarms: list[list[str]], block: Block) -> VEvent:
    """icalendar refuses an event for one broken alarm, so then that alarm is left out."""
    event = _event_of(chain(own, *alarms))
    if event is None:
        event = _event_of(chain(own, *(alarm for alarm in alarms if _event_of(alarm) is not None)))
    if event is None:
        raise Fault(block.number, "the event cannot be read")
    return event


def _event_of(lines: Iterable[str]) -> VEvent | None:
    try:
        event = VEvent.from_ical("\n".join(["BEGIN:VEVENT", *lines, "END:VEVENT"]))
    except (ValueError, TypeError, OverflowError, OSError):
        return None
    return event if isinstance(event, VEvent) else None


def _ending(start: Moment, end: Moment) -> Moment:
    """`end` of the same kind as `start`, and never before it. An all-day event lasts at least a day."""
    if isinstance(start, datetime):
        finish = instant(end, zone_of(end) or start.tzinfo or UTC)  # a flight ends in a zone of its own
        return finish if finish.timestamp() > start.timestamp() else start
    spills = isinstance(end, datetime) and end.time() > time()
    return max(day_of(end) + timedelta(days=spills), start + timedelta(days=1))
