"""Finding a file's UID and days with regular expressions, many times cheaper than parsing it.

In any doubt it claims nothing, and the file is parsed.
"""

import re
from datetime import date, datetime, timedelta
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from homebase.common.limits import LARGEST_EVENT, LONGEST_LINE, MOST_EVENT_PARTS

_FOLD = re.compile(rb"\n[\r\n]*[ \t]")
_ALARM = re.compile(rb"BEGIN:VALARM(?:[^B]|B(?!EGIN:))*?END:VALARM")
# A pasted character in a name, which only parsing sees past; or a title that parsing refuses.
_ODD = re.compile(rb"\n(?:[\w-]*+[\x80-\xff]|(?i:SUMMARY|LOCATION)[^\n]{%d})" % LONGEST_LINE)
_TELLING = re.compile(
    rb"\n(UID|DTSTART|DTEND|DURATION|R[DR]\w+|EX\w+|RECURRENCE-ID)\b([^\n]*)", re.IGNORECASE
)
_MESSAGE = re.compile(rb"(?i)METHOD(?!:(?:PUBLISH|REQUEST)\s)")  # a cancellation or a reply is no event
_PLAIN_UID = re.compile(rb":([!-\[\]-~]+)")
_PLAIN_TIME = re.compile(rb"(?:;VALUE=DATE|;TZID=([\w/+-]+))?:([1-8]\d{7}(?:T\d{6}Z?)?)")
_UNTIL = re.compile(rb"[:;]UNTIL=([1-8]\d{7})")


class Prescan(NamedTuple):
    """The file's only UID, and days outside which nothing in it happens."""

    uid: str | None = None
    first_day: date = date.min
    last_day: date = date.max
    sound: bool = False  # one plain event, in which parsing would find no fault


def prescan(data: bytes) -> Prescan:
    if len(data) > LARGEST_EVENT or data.count(b"\n") > MOST_EVENT_PARTS:
        return Prescan()
    begin, end = data.find(b"BEGIN:VEVENT"), data.rfind(b"END:VEVENT")
    if not 0 <= begin < end or data.upper().count(b"BEGIN:VEVENT") != 1:
        return Prescan()
    if _MESSAGE.search(data[:begin] + data[end:]):
        return Prescan()
    event = _ALARM.sub(b"", _FOLD.sub(b"", data[begin:end].replace(b"\r\n", b"\n")))
    lines = _TELLING.findall(event)
    found = dict(lines)
    uid = _PLAIN_UID.fullmatch(found.get(b"UID", b""))
    if not uid or len(lines) != len(found) or b"\r" in event or b"\nBEGIN:" in event or _ODD.search(event):
        return Prescan()
    name, start = uid[1].decode(), _day(found.get(b"DTSTART", b""))
    finish = _day(found[b"DTEND"]) if b"DTEND" in found else start
    if not (start and finish and found.keys() <= {b"UID", b"DTSTART", b"DTEND", b"RRULE", b"EXDATE"}):
        return Prescan(name)
    if b"RRULE" not in found:
        sound = b"EXDATE" not in found and data.rstrip().endswith(b"END:VCALENDAR")
        return Prescan(name, start, max(start, finish), sound)
    until = _UNTIL.search(found[b"RRULE"])
    last = _day(b":" + until[1]) if until and finish - start <= timedelta(days=1) else None
    return Prescan(name, start, last or date.max)


def _day(line: bytes) -> date | None:
    found = _PLAIN_TIME.fullmatch(line)
    try:
        plain = found and (not found[1] or _is_zone(found[1]))
        return datetime.fromisoformat(found[2].decode()).date() if found and plain else None
    except ValueError:
        return None


@cache
def _is_zone(name: bytes) -> bool:
    try:
        return bool(ZoneInfo(name.decode()))
    except (KeyError, ValueError, OSError):
        return False
