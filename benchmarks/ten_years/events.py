"""The calendar: a thousand events a year, one to a file, written from next summer backwards."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import chain, count, islice
from pathlib import Path
from random import Random
from uuid import UUID

from homebase.storage.calendar.zones import definition

PEOPLE = ("Dana", "Sam", "Mia", "Leo", "Nora")
OUTINGS = (
    "dentist", "haircut", "playdate", "check-up", "recital", "match", "party", "eye test", "field trip",
    "lunch", "book club", "tutoring", "café visit", "museum visit", "flu shot", "rehearsal",
)  # fmt: skip
_CLASSES = ("swimming", "piano", "soccer", "gymnastics", "choir", "chess", "ballet", "karate", "art class")
_PLACES = ("Eastside Pool", "Summit Gym", "the library", "Riverside Park", "Maple Street School")
_ZONE = "America/Chicago"
_APART = timedelta(days=365.25 / 1000)
_AHEAD = timedelta(days=90)
_WEEK = timedelta(days=7)

Part = list[str]  # the lines of one VEVENT


def write_events(folder: Path, number: int, now: datetime, random: Random) -> None:
    head = f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Homebase//Benchmark//EN\r\n{_zone_block()}"
    events = chain(_standing(now.date(), random), _passing(now.date(), random))
    for parts in islice(events, number):
        uid = UUID(int=random.getrandbits(128), version=4)
        body = "".join(
            f"{line}\r\n"
            for part in parts
            for line in ("BEGIN:VEVENT", f"UID:{uid}", "DTSTAMP:20170101T000000Z", *part, "END:VEVENT")
        )
        (folder / f"{uid}.ics").write_bytes(f"{head}{body}END:VCALENDAR\r\n".encode())


def _zone_block() -> str:
    return str(definition(_ZONE).to_ical().decode())


def _standing(today: date, random: Random) -> Iterator[list[Part]]:
    """Series that began years ago and have no end."""
    for number in range(24):
        day = today - timedelta(days=random.randrange(400, 3650))
        yield [[*_all_day(f"Birthday of cousin {number + 1}", day, 1), "RRULE:FREQ=YEARLY"]]
    for title, rule in (
        ("Bins out", "WEEKLY"),
        ("Call Grandma", "WEEKLY"),
        ("Cleaner", "WEEKLY;INTERVAL=2"),
        ("Pay the mortgage", "MONTHLY"),
        ("Walk Biscuit", "DAILY"),
    ):
        day = (today - timedelta(days=random.randrange(400, 3650))).replace(day=random.randint(1, 28))
        yield [[*_timed(title, _some_time(day, random)), f"RRULE:FREQ={rule}"]]


def _passing(today: date, random: Random) -> Iterator[list[Part]]:
    for number in count():
        day, who, roll = today + _AHEAD - number * _APART, random.choice(PEOPLE), random.random()
        if roll < 0.05:
            yield _term(f"{who} {random.choice(_CLASSES)}", _some_time(day, random), random)
        elif roll < 0.15:
            yield [_all_day(f"{who} away", day, random.randint(1, 4))]
        else:
            title = f"{who} {random.choice(OUTINGS)}"
            yield [[*_timed(title, _some_time(day, random)), *_extras(random)]]


def _term(title: str, start: datetime, random: Random) -> list[Part]:
    """A weekly class, which may skip a week and move another."""
    weeks = random.randint(6, 14)
    ending = random.choice((f"COUNT={weeks}", f"UNTIL={start + weeks * _WEEK:%Y%m%d}T000000Z"))
    parts = [[*_timed(title, start), f"RRULE:FREQ=WEEKLY;{ending}", *_extras(random)]]
    if random.random() < 0.5:
        parts[0].insert(3, _at("EXDATE", start + 2 * _WEEK))
    if random.random() < 0.3:
        usual = start + 4 * _WEEK
        parts.append([*_timed(title, usual + timedelta(days=1)), _at("RECURRENCE-ID", usual)])
    return parts


def _extras(random: Random) -> Part:
    choices = (
        (0.5, [f"LOCATION:{random.choice(_PLACES)}"]),
        (0.2, ["DESCRIPTION:Bring the forms\\, a snack and a change of clothes."]),
        (0.1, ["ORGANIZER;CN=Dana:mailto:dana@example.org", "ATTENDEE;CN=Tom:mailto:tom@example.org"]),
        (0.2, ["BEGIN:VALARM", "ACTION:DISPLAY", "DESCRIPTION:Soon", "TRIGGER:-PT30M", "END:VALARM"]),
    )
    return [line for chance, lines in choices if random.random() < chance for line in lines]


def _some_time(day: date, random: Random) -> datetime:
    return datetime.combine(day, time(random.randint(7, 19), random.choice((0, 15, 30, 45))))


def _at(name: str, moment: datetime) -> str:
    return f"{name};TZID={_ZONE}:{moment:%Y%m%dT%H%M%S}"


def _timed(title: str, start: datetime) -> Part:
    return [f"SUMMARY:{title}", _at("DTSTART", start), _at("DTEND", start + timedelta(hours=1))]


def _all_day(title: str, day: date, days: int) -> Part:
    end = day + timedelta(days=days)
    return [f"SUMMARY:{title}", f"DTSTART;VALUE=DATE:{day:%Y%m%d}", f"DTEND;VALUE=DATE:{end:%Y%m%d}"]
