"""The calendar folder: answering questions about it and changing it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from homebase.common.errors import BadInput, HomebaseError
from homebase.common.records import Attendee, Event
from homebase.common.text import listed, one_line, shorten
from homebase.common.times import Moment, instant
from homebase.storage.calendar.cache import Cache
from homebase.storage.calendar.changes import Change, Details, ImportPlan, Removal, Snapshot, write_change
from homebase.storage.calendar.description import Description
from homebase.storage.calendar.expansions import Occurrence, Window, as_event
from homebase.storage.calendar.feeds import Feeds
from homebase.storage.calendar.files import File, Outdated, Shared, advised
from homebase.storage.calendar.index import Index, is_calendar_name, new_name
from homebase.storage.calendar.scanner import FolderScanner, Progress

if TYPE_CHECKING:
    from icalendar import Event as VEvent

    from homebase.storage.calendar.cancellations import Cancellation
    from homebase.storage.calendar.entries import Entry


class CalendarFolder:
    """Every call looks at the folder afresh, so other programs' edits show at once. Safe across threads."""

    def __init__(
        self, folder: Path, zone: ZoneInfo, cache: Path | None = None, progress: Progress | None = None
    ) -> None:
        """`cache` is a folder in which the index may be kept for the next process."""
        self.folder, self.zone = folder, zone
        self.feeds = Feeds(folder, zone, cache)
        self._scanner = FolderScanner(Shared(folder, zone, Cache(cache, "calendar", zone)), progress)
        self._lock = RLock()
        # Every request asks about the same year ahead.
        self._events, self._titles = lru_cache(4)(self._find_events), lru_cache(2)(self._find_titles)
        # Every pass over the queue asks about the events of the waiting steps. An edit makes a new entry.
        self._has = lru_cache(1024)(lambda entry, occurrence: entry.find(occurrence) is not None)

    @contextmanager
    def one_look(self) -> Iterator[None]:
        """For a process that reads and then ends: what other programs change meanwhile may go unseen.

        Starting and closing a watch on a large folder would take it 20 ms, and a second sweep 40.
        """
        with self._lock:
            self._scanner.brief = True
            try:
                yield
            finally:
                self._scanner.brief = False

    def between(self, start: datetime, end: datetime) -> list[Event]:
        """The occurrences that overlap [start, end), in order, with all-day ones first."""
        with self._lock:
            return list(self._events(self._window(start, end), self.revision()))

    def titles(self, start: datetime, end: datetime) -> set[str]:
        """The titles of what `between` would give, for a fraction of its cost."""
        with self._lock:
            return set(self._titles(self._window(start, end), self.revision()))

    def latest(self, words: str, before: datetime, wanted: Callable[[Event], bool]) -> Event | None:
        """Of the wanted events that fit the words best, the last one that was over by then."""
        from homebase.storage.calendar.history import latest

        with self._lock:
            found = latest(words, before, wanted, [(None, self.index()), *self.feeds.indexes().items()])
            self._scanner.save()
            return found

    def get(self, uid: str, occurrence: str | None = None, *, now: datetime | None = None) -> Event | None:
        """With no `occurrence`, a series gives its first from `now` that was neither cancelled nor moved."""
        for _, entry in self.index().copies(uid)[:1]:
            if found := entry.find(occurrence, now):
                return entry.event(found)
        return self.feeds.get(uid, occurrence)

    def holding(self, events: Iterable[tuple[str, str | None]]) -> set[tuple[str, str | None]]:
        """Which of these (UID, occurrence) pairs are among the family's own, from one look at the folder."""
        index = self.index()
        return {
            (uid, occurrence)
            for uid, occurrence in events
            if any(self._has(entry, occurrence) for _, entry in index.copies(uid)[:1])
        }

    def problems(self) -> list[str]:
        index, found = self.index(), []
        for file in index.faulty:
            path = one_line(f"{self.folder.name}/{file.name}")
            if file.error:
                found.append(f"{path} cannot be read: {file.error}.")
            found += [advised(f"{path}, {fault}", ". Fix it or remove the file.") for fault in file.faults]
        for uid in sorted(index.doubled):
            if len(names := [one_line(file.name) for file, _ in index.copies(uid)]) > 1:
                found.append(f"{listed(names)} hold the same event. The first is shown; remove the rest.")
        return found

    def revision(self) -> Hashable:
        with self._lock:
            self._scanner.index()
            return self._scanner.revision, frozenset(self.feeds.signatures().items())

    def add(
        self,
        title: str,
        start: Moment,
        end: Moment,
        *,
        now: datetime,
        repeat: str | None = None,
        location: str = "",
        attendees: Sequence[Attendee] = (),
        organizer: Attendee | None = None,
        notes: str = "",
        whose: Sequence[str] = (),
        dropoff: str = "",
        pickup: str = "",
    ) -> tuple[Event, Change]:
        """A series begins on the first day from `start` that its rule gives."""
        from homebase.storage.calendar.edits import created

        described = Description(notes, tuple(whose), dropoff, pickup)
        entry = created(title, start, end, self.zone, now, repeat, location, attendees, organizer, described)
        name = new_name(entry.uid, set())
        return entry.event(entry.parts[0]), self._write(Change({name: None}, {name: _text(entry)}))

    def move(self, uid: str, occurrence: str | None, start: Moment, end: Moment, *, now: datetime) -> Change:
        """With no `occurrence`, a series moves such that `get(uid, now=now)` starts at `start`.

        What has already happened stays where it was.
        """
        from homebase.storage.calendar.edits import moved, moved_series, split

        with self._lock:
            file, entry, found = self._locate(uid, occurrence)
            if occurrence is not None or not entry.repeats:
                return self._rewrite(file, moved(entry, found, start, end, now))
            found = entry.find(None, now) or found
            past, rest = split(entry, found, now)
            return self._rewrite(file, moved_series(rest, found, start, end, now), past)

    def title_of(self, uid: str) -> str:
        """The series' own title. Any of its occurrences may have another."""
        with self._lock:
            return self._locate(uid, None)[1].title

    def edit(self, uid: str, occurrence: str | None, details: Details, *, now: datetime) -> Change:
        """With no `occurrence`, a series changes from now on. What is over stays as it was."""
        from homebase.storage.calendar.edits import amended, split

        with self._lock:
            file, entry, found = self._locate(uid, occurrence)
            if occurrence is not None or not entry.repeats:
                return self._rewrite(file, amended(entry, found if occurrence else None, details, now))
            ahead = entry.first_not_over(now)
            past, rest = split(entry, ahead, now) if ahead else (None, entry)
            return self._rewrite(file, amended(rest, None, details, now), past)

    def rename_people(self, renamed: dict[str, str], *, now: datetime, since: date = date.min) -> None:
        """In each of the family's own events that can be rewritten, unless it was over before `since`."""
        from homebase.storage.calendar.edits import with_people_renamed

        with self._lock:
            files = (file for file in self.index().files.values() if file.last_day >= since.toordinal())
            for file in [file for file in files if "ATTENDEE" in file.text or "DESCRIPTION" in file.text]:
                for entry in file.document.entries:
                    with suppress(HomebaseError):  # its file holds more than one event, or has a fault
                        self._alone(file)
                        if new := with_people_renamed(entry, renamed, now):
                            self._rewrite(file, new)

    def cancel(self, uid: str, occurrence: str | None, *, now: datetime) -> Change:
        from homebase.storage.calendar.edits import without

        with self._lock:
            file, entry, found = self._locate(uid, occurrence)
            if occurrence is not None and (rest := without(entry, found, now)):
                return self._rewrite(file, rest)
            files = [self._alone(copy) for copy, _ in self.index().copies(uid)]
            return self._write(Change({f.name: f.text for f in files}, {f.name: None for f in files}))

    def revert(self, change: Change) -> None:
        """Undo `change`. Raises HomebaseError, changing nothing, if an event was edited since."""
        with self._lock:
            index = self.index()
            current: Snapshot = {}
            for name, expected in change.after.items():
                if Path(name).name != name or not is_calendar_name(name):
                    raise BadInput(f"{shorten(name)!r} is not a calendar file, so this cannot be undone.")
                current[name] = index.files[name].text if name in index.files else None
                # A cancelled event may have come back under another name.
                gone = self._entries(change.before[name]) if expected is None else []
                returned = any(index.copies(entry.uid) for entry in gone)
                if returned or not self._same(current[name], expected):
                    titles = (e.title for e in gone or self._entries(expected))
                    raise HomebaseError(
                        f"“{next(titles, name)}” has been changed since, so nothing was undone. "
                        "Move or cancel it instead."
                    )
            self._write(Change(current, change.before))

    def plan_import(self, data: bytes, source: str) -> ImportPlan:
        """Read an `.ics`, or a `.zip` of them. `source` is what messages call it. Writes nothing."""
        from homebase.storage.calendar.imports import cancellations_in, read_export

        offered, cancellations, skipped = read_export(data, source, self.zone)
        index, entries = self.index(), []
        for entry in offered:
            notices = [
                one for _, ours in index.copies(entry.uid)[:1] for one in cancellations_in(ours, entry)
            ]
            cancellations += notices
            entries += [] if notices else [entry]
        news = self._news(entries)
        new = sum(file is None for file, _ in news)
        changed = {entry.uid for _, entry in news}
        texts = {entry: _text(entry) for entry in entries if entry.uid in changed}
        versions = [(file.document.entries[0] if file else None, entry) for file, entry in news]
        unchanged = len(entries) - len(news)
        return ImportPlan(new, len(news) - new, unchanged, skipped, texts, cancellations, versions)

    def apply_import(self, plan: ImportPlan) -> Change:
        """All or nothing. The folder is compared again, so edits made since the plan survive."""
        with self._lock:
            taken = {name.lower() for name in self.index().files}
            change = Change({}, {})
            for file, entry in self._news(plan.texts):
                name = file.name if file else new_name(entry.uid, taken)
                change.before[name] = file.text if file else None
                change.after[name] = plan.texts.get(entry) or _text(entry)
            return self._write(change)

    def plan_removal(self, notice: Cancellation, now: datetime, shows: Callable[[Event], bool]) -> Removal:
        """Writes nothing. An event that `shows` hides is not there. Raises BadInput, with only the cause."""
        from homebase.storage.calendar.cancellations import after, first_cancelled

        copies = self.index().copies(notice.uid)
        if not (copies and shows(copies[0][1].event(copies[0][1].parts[0]))):
            raise BadInput("it is not among the family's own events")
        (file, entry), before = copies[0], Snapshot()
        occurrence = first_cancelled(entry, notice)
        for copy, _ in copies:
            if len(copy.document.entries) > 1 or copy.document.others or copy.document.faults:
                raise BadInput(
                    f"{one_line(copy.name)} holds more than this event, and must be imported first"
                )
            before[copy.name] = copy.text
        rest = after(entry, notice, occurrence, now)
        left = dict.fromkeys(before) | {file.name: _text(rest) if rest.parts else None}
        return Removal(entry.event(occurrence), Change(before, left))

    def apply_removal(self, removal: Removal) -> Change:
        return self._write(removal.change)

    def export(self) -> bytes:
        """The family's own events, without those of feeds."""
        return _text(*sorted(self.index().entries(), key=lambda entry: entry.uid)).encode()

    def index(self) -> Index:
        """The family's own files, as they are now."""
        with self._lock:
            return self._scanner.index()

    def _window(self, start: datetime, end: datetime) -> Window:
        start, end = (edge if edge.tzinfo else instant(edge, self.zone) for edge in (start, end))
        return Window.of(start, end, self.zone)

    def _find_events(self, window: Window, _revision: Hashable) -> list[Event]:
        own, subscribed = self._within(window)
        events = [as_event(found, self.zone) for found in own]
        # An event that was imported, or is in two feeds, shows once.
        seen = {(event.uid, event.title, event.start) for event in events} if subscribed else set()
        for uid, event in subscribed:
            if (uid, event.title, event.start) not in seen:
                seen.add((uid, event.title, event.start))
                events.append(event)
        return sorted(events, key=self._order)

    def _find_titles(self, window: Window, _revision: Hashable) -> set[str]:
        own, subscribed = self._within(window)
        return {title for _, _, _, title, _ in own} | {event.title for _, event in subscribed}

    def _within(self, window: Window) -> tuple[list[Occurrence], list[tuple[str, Event]]]:
        """The family's own occurrences as of the last look, and those of feeds."""
        try:
            own = self._scanner.latest.within(window)
        except Outdated:  # another program is writing
            self._scanner.doubt(self._scanner.latest.files)
            own = self.index().within(window)
        subscribed = list(self.feeds.within(window))
        self._scanner.save()
        self.feeds.save()
        return own, subscribed

    def _write(self, change: Change) -> Change:
        with self._lock:
            self._scanner.doubt(change.after)
            write_change(self.folder, change)
        return change

    def _rewrite(self, file: File, entry: Entry, past: Entry | None = None) -> Change:
        """`past` is the part of its series that was split off, which gets a file of its own."""
        kept: Snapshot = {new_name(past.uid, set()): _text(past)} if past else {}
        return self._write(
            Change(dict.fromkeys(kept) | {file.name: file.text}, kept | {file.name: _text(entry)})
        )

    def _locate(self, uid: str, occurrence: str | None) -> tuple[File, Entry, VEvent]:
        for file, entry in self.index().copies(uid)[:1]:
            if found := entry.find(occurrence):
                return self._alone(file), entry, found
        if event := self.feeds.get(uid, occurrence):
            raise BadInput(f"“{event.title}” comes from {event.feed}, which only its owner can change.")
        raise HomebaseError("That event is no longer on the calendar. Look at the calendar and ask again.")

    def _alone(self, file: File) -> File:
        """Rewriting a file for one event must not lose whatever else is in it."""
        document, path = file.document, one_line(f"{self.folder.name}/{file.name}")
        if len(document.entries) > 1 or document.others:
            raise HomebaseError(
                f"{path} holds several events. Move it out of the folder and import it, then try again."
            )
        if document.faults:
            raise HomebaseError(f"{path}, {document.faults[0]}. Fix that first, then try again.")
        return file

    def _news(self, entries: Iterable[Entry]) -> list[tuple[File | None, Entry]]:
        """The entries to write, each with the file that it replaces."""
        from homebase.storage.calendar.imports import merged

        index = self.index()
        news: list[tuple[File | None, Entry]] = []
        for entry in entries:
            copies = index.copies(entry.uid)
            if not copies:
                news.append((None, entry))
            elif newer := merged(copies[0][1], entry):
                news.append((self._alone(copies[0][0]), newer))
        return news

    def _entries(self, text: str | None) -> list[Entry]:
        from homebase.storage.calendar.documents import read_document

        return read_document(text, self.zone).entries if text else []

    def _same(self, one: str | None, other: str | None) -> bool:
        if one == other or one is None or other is None:
            return one == other
        ours, theirs = ({e.uid: e.meaning() for e in self._entries(text)} for text in (one, other))
        return ours == theirs

    def _order(self, event: Event) -> tuple[float, bool, str, str]:
        return instant(event.start, self.zone).timestamp(), not event.all_day, event.title, event.uid


def _text(*entries: Entry) -> str:
    from homebase.storage.calendar.documents import write_document

    return write_document(entries)
