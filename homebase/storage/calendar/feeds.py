"""The copies of subscribed calendars, in `feeds/`, where no sync tool takes them for the family's own.

A copy is one file, so it is replaced in one step. Each event has a VCALENDAR to itself, so that a question
parses only the events near it.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfo

from homebase.common.disk.stamps import signature
from homebase.common.records import Event
from homebase.storage.calendar.cache import Cache, Rows
from homebase.storage.calendar.expansions import Window, as_event
from homebase.storage.calendar.files import File, Shared, Signature, digest
from homebase.storage.calendar.index import Index, is_calendar_name
from homebase.storage.calendar.scanner import names_in

_BEGIN = b"BEGIN:VCALENDAR\r\nVERSION:"
_UID = re.compile(r"feed/([^/]+)/(.*)", re.DOTALL)


class Feeds:
    def __init__(self, calendar: Path, home: ZoneInfo, cache: Path | None) -> None:
        self.folder, self._home = calendar / "feeds", home
        self._shared = Shared(self.folder, home, Cache(cache, "feeds", home))
        self._known: dict[str, tuple[Signature, Index]] = {}

    def path(self, feed: str) -> Path:
        return self.folder / f"{feed}.ics"

    def signatures(self) -> dict[str, Signature]:
        found = {}
        for name in filter(is_calendar_name, names_in(self.folder)):
            with suppress(OSError):  # removed since it was listed
                found[name] = signature((self.folder / name).stat())
        return found

    def indexes(self) -> dict[str, Index]:
        """By the feed's name."""
        known = {}
        for name, stamp in self.signatures().items():
            last = self._known.get(feed := name[: -len(".ics")])
            known[feed] = last if last and last[0] == stamp else (stamp, self._read(name))
        self._known = known
        return {feed: index for feed, (_, index) in sorted(known.items())}

    def within(self, window: Window) -> Iterator[tuple[str, Event]]:
        """Each occurrence, with the UID that its feed gives it."""
        for feed, index in self.indexes().items():
            events = (as_event(found, self._home) for found in index.within(window))
            yield from ((event.uid, from_feed(event, feed)) for event in events)

    def save(self) -> None:
        self._shared.cache.save_if_due(self._rows)

    def get(self, uid: str, occurrence: str | None) -> Event | None:
        named = _UID.fullmatch(uid)
        if named and (index := self.indexes().get(named[1])):
            for _, entry in index.copies(named[2])[:1]:
                if found := entry.find(occurrence):
                    return from_feed(entry.event(found), named[1])
        return None

    def _rows(self) -> Rows:
        return {file.digest: file.row() for _, index in self._known.values() for file in index.files.values()}

    def _read(self, name: str) -> Index:
        try:
            pieces = [_BEGIN + piece for piece in (self.folder / name).read_bytes().split(_BEGIN)[1:]]
        except OSError:
            pieces = []  # removed since it was listed
        shared, files = self._shared, {}
        rows = shared.cache.load() | self._rows()
        for number, piece in enumerate(pieces):
            row = rows.get(digest(piece))
            file = files[str(number)] = File(shared, name, *row) if row else File.of(shared, name, piece)
            file.held = piece
        return Index().updated(files)


def from_feed(event: Event, feed: str) -> Event:
    # Feeds number their events from 1, so a UID is unique only within its feed.
    return replace(event, uid=f"feed/{feed}/{event.uid}", feed=feed)
