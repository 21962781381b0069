"""Reading the folder and the server for a sync, and describing a version of an event in words."""

from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from homebase.common.repeats import say_repeat
from homebase.common.text import listed, one_line, shorten
from homebase.common.times import say_moment, say_span
from homebase.connectors.calendar_sync.server import Resource, Server
from homebase.connectors.calendar_sync.state import Links
from homebase.storage.calendar import CalendarFolder
from homebase.storage.calendar.documents import Document, read_document
from homebase.storage.calendar.entries import Entry, text_of
from homebase.storage.calendar.event_times import on_clock
from homebase.storage.calendar.files import File


@dataclass
class Comparison:
    """By UID. An event that is `held` cannot be read on one side, which must not pass for a deletion."""

    files: dict[str, File] = field(default_factory=dict)
    unchanged: set[str] = field(default_factory=set)  # on the server, as its link remembers it
    fetched: dict[str, tuple[Resource, Entry]] = field(default_factory=dict)
    held: set[str] = field(default_factory=set)
    digests: dict[str, str] = field(default_factory=dict)  # of every file, by its name
    warnings: list[str] = field(default_factory=list)

    def on_server(self, uid: str) -> bool:
        return uid in self.unchanged or uid in self.fetched


def compare_sides(calendar: CalendarFolder, server: Server, links: Links) -> Comparison:
    sides = Comparison()
    _read_server(sides, server, links, calendar.zone)
    _read_folder(sides, calendar, links)
    return sides


def _read_server(sides: Comparison, server: Server, links: Links, home: ZoneInfo) -> None:
    etags = server.etags()
    uids = {link.href: uid for uid, link in links.events.items()}
    sides.unchanged = {
        uid for uid, link in links.events.items() if link.etag and etags.get(link.href) == link.etag
    }
    links.others = {href: etag for href, etag in links.others.items() if etags.get(href) == etag}
    wanted = [
        href for href in sorted(etags) if href not in links.others and uids.get(href) not in sides.unchanged
    ]
    for resource in server.fetch(wanted):
        document = read_document(resource.text, home)
        entry = only_entry(document)
        if entry and resource.etag and not sides.on_server(entry.uid):
            sides.fetched[entry.uid] = resource, entry
        elif document.others and not (document.entries or document.faults):
            links.others[resource.href] = resource.etag
        else:
            sides.held |= {uids.get(resource.href, ""), *document.by_uid}
            why = next(iter(document.faults), "it is not one event with a UID and an ETag of its own")
            name = shorten(resource.href.rpartition("/")[2])
            sides.warnings.append(
                f"{name} on the server, {why}"
                if document.has_messages
                else f"{name} on the server was left out ({why}). Fix it in a calendar app."
            )


def _read_folder(sides: Comparison, calendar: CalendarFolder, links: Links) -> None:
    index = calendar.index()
    linked = {link.file: uid for uid, link in links.events.items()}
    for name, file in index.files.items():
        sides.digests[name], uid = file.digest, linked.get(name)
        known = uid is not None and links.events[uid].digest == sides.digests[name]
        if (known or only_entry(file.document)) and len(index.holders[file.uids[0]]) == 1:
            sides.files[file.uids[0]] = file
            if not (known and uid in sides.unchanged):
                file.held = file.data  # as it is now, so that an edit during the sync is noticed
            continue
        sides.held |= {uid or "", *file.uids}
        if file.document.entries and not file.document.faults:  # the folder reports its own faults
            sides.warnings.append(
                f"{one_line(name)} is not synced, because each event needs one file to itself. "
                "Move it out of the folder and import it."
            )


def only_entry(document: Document) -> Entry | None:
    alone = len(document.entries) == 1 and not (document.faults or document.others)
    return document.entries[0] if alone else None


def describe(entry: Entry | None) -> str:
    """One version of an event, in enough detail to choose between two."""
    if entry is None:
        return "deleted"
    main, *changed = (entry.event(part) for part in entry.parts)
    cancelled = [say_moment(on_clock(at, entry.home)) for at in (entry.main.exdates if entry.main else [])]
    notes = text_of(entry.parts[0], "DESCRIPTION")
    details = [
        f"“{main.title}”, {say_span(main.start, main.end)}",
        "cancelled" if not entry.find(None) else "",
        say_repeat(main.repeat) if main.repeat else "",
        f"at {main.location}" if main.location else "",
        f"with {listed(person.name for person in main.attendees)}" if main.attendees else "",
        f"not on {listed(cancelled[-3:])}" if cancelled else "",
        *(f"once as “{event.title}”, {say_span(event.start, event.end)}" for event in changed[-3:]),
        f"notes: {shorten(notes, 120)}" if notes else "",
    ]
    return "; ".join(filter(None, details))
