"""Small calendars and short ways to read them, for a household in Chicago."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from homebase.storage.calendar import CalendarFolder

CHICAGO = ZoneInfo("America/Chicago")
NOW = datetime(2026, 3, 1, 9, tzinfo=CHICAGO)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def at(text, zone=CHICAGO):
    """ "03-05 15:00" is a time in 2026, and "03-05" is a date."""
    full = text if text[2] != "-" else f"2026-{text}"
    return datetime.fromisoformat(full).replace(tzinfo=zone) if " " in text else date.fromisoformat(full)


def event(*lines, uid="one", title="Piano"):
    named = [f"UID:{uid}"] if uid else []
    return "\r\n".join(["BEGIN:VEVENT", *named, f"SUMMARY:{title}", *lines, "END:VEVENT"])


def ics(*blocks):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *blocks, "END:VCALENDAR", ""])


def zone_block(tzid, winter, summer):
    """A zone that changes its clocks on Europe's dates, as Outlook writes it."""
    return "\r\n".join(
        [
            f"BEGIN:VTIMEZONE\r\nTZID:{tzid}",
            f"BEGIN:STANDARD\r\nDTSTART:16010101T030000\r\nTZOFFSETFROM:{summer}\r\nTZOFFSETTO:{winter}",
            "RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10\r\nEND:STANDARD",
            f"BEGIN:DAYLIGHT\r\nDTSTART:16010101T020000\r\nTZOFFSETFROM:{winter}\r\nTZOFFSETTO:{summer}",
            "RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3\r\nEND:DAYLIGHT\r\nEND:VTIMEZONE",
        ]
    )


def folder_in(path, zone=CHICAGO):
    return CalendarFolder(path / "calendar", zone)


def bring_in(calendar, content, source="school.ics"):
    plan = calendar.plan_import(content.encode() if isinstance(content, str) else content, source)
    calendar.apply_import(plan)
    return plan


def add(calendar, start, repeat=None, title="Piano", **details):
    start = at(start, calendar.zone)
    end = start + (HOUR if isinstance(start, datetime) else DAY)
    return calendar.add(title, start, end, now=NOW, repeat=repeat, **details)


def agenda(calendar, start="01-01", end="2027-01-01"):
    return calendar.between(at(f"{start} 00:00", calendar.zone), at(f"{end} 00:00", calendar.zone))


def short(moment):
    return f"{moment:%m-%d %H:%M}" if isinstance(moment, datetime) else f"{moment:%m-%d}"


def starts(calendar, *window):
    return [short(found.start) for found in agenda(calendar, *window)]


def files(calendar):
    return {path.name: path.read_bytes() for path in calendar.folder.glob("*")}


def only_file(calendar):
    [path] = calendar.folder.glob("*.ics")
    return path
