"""Whole `.ics` texts: taking one apart into entries, and putting entries together into one."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from zoneinfo import ZoneInfo

from icalendar import Calendar
from icalendar import Event as VEvent
from icalendar.parser import unescape_backslash

from homebase.common.text import shorten
from homebase.storage.calendar.blocks import Block, Fault, Line, split
from homebase.storage.calendar.cancellations import Cancellation
from homebase.storage.calendar.entries import Entry, text_of, version
from homebase.storage.calendar.event_reader import Reader
from homebase.storage.calendar.event_times import changed, end_of, first, replaces, start_of, values
from homebase.storage.calendar.rrules import rule_text
from homebase.storage.calendar.zones import definition, named_zone

_NAMING = ("UID", "SUMMARY", "SEQUENCE", "ORGANIZER", "RECURRENCE-ID")
# What a calendar is, by its METHOD, when it is a message about an event.
_MESSAGES = {
    "CANCEL": "it cancels {}, but nothing was removed. An adult can import it, or remove the event.",
    "ADD": "it adds a date to {}, but nothing was added. Add that date yourself.",
    "COUNTER": "it is a guest's proposal to change {}, so nothing was changed. Move the event if you agree.",
    "DECLINECOUNTER": "it turns down a proposal to change {}, so nothing was changed.",
    "REPLY": "it is a guest's answer about {}, so nothing was changed.",
    "REFRESH": "it is a guest's request to be sent {} again, so nothing was changed.",
}


@dataclass
class Document:
    entries: list[Entry] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # each begins "line 12: "
    cancellations: list[Cancellation] = field(default_factory=list)  # only if they were asked for
    has_messages: bool = False  # it holds a cancellation, a reply or the like, which is no event
    others: int = 0  # to-dos and journal entries
    is_calendar: bool = True

    @cached_property
    def by_uid(self) -> dict[str, Entry]:
        return {entry.uid: entry for entry in sorted(self.entries, key=lambda entry: entry.version)}


def read_document(source: str, home: ZoneInfo, *, importing: bool = False) -> Document:
    """Unless it is `importing`, a cancellation is a fault that suggests importing it."""
    try:
        calendars = split(source)
    except Fault as fault:
        return Document(faults=[f"line {fault.number}: {fault}"], is_calendar=False)
    if not calendars:
        rows = ((number, row) for number, row in enumerate(source.splitlines(), 1) if row.strip())
        number, row = next(rows, (1, ""))
        found = repr(shorten(row[:200], 30)) if row else "nothing"
        return Document(faults=[f"line {number}: expected BEGIN:VCALENDAR, found {found}"], is_calendar=False)
    document = Document()
    for calendar in calendars:
        _read_calendar(calendar, home, document, importing)
    return document


def _read_calendar(calendar: Block, home: ZoneInfo, document: Document, importing: bool) -> None:
    zones = {unescape_backslash(b.value("TZID")): b for b in calendar.blocks if b.name == "VTIMEZONE"}
    google_zone = calendar.value("X-WR-TIMEZONE")
    reader, events = Reader(home, zones, named_zone(google_zone) if google_zone else None), []
    blocks = [block for block in calendar.blocks if block.name == "VEVENT"]
    method = calendar.value("METHOD").upper()
    document.has_messages |= method in _MESSAGES and bool(blocks)
    for block in blocks:
        title = shorten(unescape_backslash(block.value("SUMMARY")), 40)
        try:
            if method == "CANCEL" and importing:
                document.cancellations.append(Cancellation.of(reader.event(_naming_only(block))))
            elif method in _MESSAGES:
                said = _MESSAGES[method].format(f"“{title}”" if title else "an event")
                document.faults.append(f"line {block.number}: {said}")
            else:
                events.append(reader.event(block))
        except Fault as fault:
            document.faults.append(f"line {fault.number}: {f'in “{title}”, ' if title else ''}{fault}")
    document.entries += [Entry(uid, parts, home) for uid, parts in _by_uid(events).items()]
    document.others += sum(block.name in ("VTODO", "VJOURNAL") for block in calendar.blocks)
    if not calendar.ended and all(block.ended for block in blocks):
        document.faults.append(f"line {calendar.number}: {calendar.cut_short()}")


def _naming_only(block: Block) -> Block:
    """A cancellation need not say when its event is, and its alarms and repeats do not matter."""
    lines, depth = [], 0
    for line in block.lines:
        depth += (line.name == "BEGIN") - (line.name == "END")  # an alarm has a UID too
        lines += [line] if line.name in _NAMING and not depth else []
    if not block.value("UID"):
        raise Fault(block.number, "there is no UID to say which event is cancelled")
    return replace(block, lines=[*lines, Line(block.number, "DTSTART", "DTSTART:20000101")])


def _by_uid(events: list[VEvent]) -> dict[str, list[VEvent]]:
    """Events with no UID, and different events that share one, get a UID made from what they say."""
    groups, named = defaultdict(list), defaultdict(list)
    for event in events:
        groups[str(first(event, "UID") or "").strip()].append(event)
    for uid, parts in groups.items():
        mains = [part for part in parts if not replaces(part)]
        # Revisions of one event differ in SEQUENCE. Events that merely share a UID do not.
        shared = len(mains) > 1 and len({version(part)[0] for part in mains}) == 1
        shared = shared and len(set(map(_identity, mains))) > 1
        shared = shared and (len(mains) > 2 or version(mains[0]) == version(mains[1]))
        for part in parts:
            kept = uid and not (shared and not replaces(part))
            name = uid if kept else f"{_identity(part)}@{uid or 'homebase'}"
            named[name].append(part if part.get("UID") == name else changed(part, UID=name))
    return named


def _identity(event: VEvent) -> str:
    words = [text_of(event, "SUMMARY"), text_of(event, "LOCATION"), *map(rule_text, values(event, "RRULE"))]
    times = start_of(event), end_of(event), replaces(event)
    return sha256("\n".join([*words, *map(str, times)]).encode()).hexdigest()[:24]


def write_document(entries: Iterable[Entry], *, known_zones: bool = True) -> str:
    """One VCALENDAR, with a VTIMEZONE for each zone. Homebase itself does not need the `known_zones`."""
    calendar = Calendar(VERSION="2.0", PRODID="-//Homebase//Calendar//EN")
    calendar.subcomponents = [part for entry in entries for part in entry.parts]
    used = {
        tzid
        for part in calendar.subcomponents
        for name in ("DTSTART", "DTEND", "RECURRENCE-ID")
        if name in part and (tzid := first(part, name).params.get("TZID"))
    }
    calendar.subcomponents[:0] = [definition(z) for z in sorted(used) if known_zones or not named_zone(z)]
    return str(calendar.to_ical().decode())
