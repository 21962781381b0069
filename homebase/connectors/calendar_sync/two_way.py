"""Two-way sync of the folder and one server calendar.

Each event is judged by its UID, against the link that remembers when both sides last agreed. Two sides
that say the same are simply linked. So a run that dies before it saves its links is made good by the next.
"""

from contextlib import AbstractContextManager
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Protocol

from homebase.common.disk.writing import write_atomically
from homebase.common.errors import HomebaseError
from homebase.common.text import counted
from homebase.connectors.calendar_sync.comparison import Comparison, compare_sides, describe, only_entry
from homebase.connectors.calendar_sync.server import Refused, Resource, Server
from homebase.connectors.calendar_sync.state import FOLDER, Conflict, Keep, Link, Links, Missing, fingerprint
from homebase.storage.calendar import CalendarFolder, Change
from homebase.storage.calendar.changes import write_change
from homebase.storage.calendar.documents import read_document, write_document
from homebase.storage.calendar.entries import Entry
from homebase.storage.calendar.event_times import changed, end_of, values
from homebase.storage.calendar.files import File, digest
from homebase.storage.calendar.index import new_name

_FEW = 20  # changes that are saved and logged one at a time; the rest of a long run go in batches
_BATCH = 100
_SECRET = "a secret event"  # in place of its title, since anyone may run a sync and read its report
_STILL_THERE = "a secret event is still on the server, where it has guests or cannot be removed."


class Vanished(HomebaseError):
    """So many events are gone from one side that it is more likely an accident than a decision."""


class Host(Protocol):
    """What a run needs from the home."""

    def proceed(self) -> None:
        """Raises if Homebase has been paused."""

    def is_secret(self, uid: str, *, wait: bool) -> bool:
        """Whether the event is kept from someone. `wait` counts a change that is being saved just now."""

    def replace(self, name: str, old: bytes | None, new: str | None, change: str | None) -> bool:
        """`replace_file`, with no other Homebase process writing. `change` is noted along with it."""

    def sending(self, title: str, change: str) -> AbstractContextManager[None]:
        """Goes round a request to the server, so that even one which is cut off has been noted."""

    def flush(self) -> None:
        """Log what has been noted."""


@dataclass
class Outcome:
    warnings: list[str] = field(default_factory=list)
    raced: bool = False  # an event changed during the run, so another run is needed
    folder: str = ""  # the fingerprint of the folder, as far as this run knows it


def replace_file(home: Path, folder: Path, name: str, old: bytes | None, new: str | None) -> bool:
    """Write or remove an event's file, unless it no longer holds `old`. What is removed is kept aside."""
    path = folder / name
    if (path.read_bytes() if path.exists() else None) != old:
        return False
    if old is not None and new is None:
        keep_aside(home, name, old)
    write_change(folder, Change({name: None}, {name: new}))
    return True


def keep_aside(home: Path, name: str, content: str | bytes) -> None:
    write_atomically(home / FOLDER / "removed" / name, content)


class TwoWaySync:
    """One run of the sync, which pushes, pulls or notes a conflict for each event."""

    def __init__(
        self, home: Path, calendar: CalendarFolder, server: Server, host: Host, now: datetime
    ) -> None:
        self._home, self._calendar, self._server, self._host, self._now = home, calendar, server, host, now
        links = Links.load(home)
        self._links = links if links.calendar == server.url else Links(calendar=server.url)
        self._sides, self._taken = Comparison(), set[str]()
        self._outcome, self._changes, self._saved = Outcome(), 0, 0

    def run(self, missing: Missing | None = None) -> Outcome:
        """`missing` is an adult's answer to Vanished."""
        before = self._links.model_dump_json()
        self._sides = compare_sides(self._calendar, self._server, self._links)
        self._check_vanished(missing)
        sides = self._sides
        self._taken = {name.lower() for name in sides.digests}
        uids = {*sides.files, *sides.fetched, *self._links.events, *self._links.conflicts} - sides.held
        try:
            for uid in sorted(uids):
                self._settle(uid)
                if self._changes - self._saved >= (1 if self._changes <= _FEW else _BATCH):
                    self._save()
        finally:
            self._host.flush()
            if self._links.model_dump_json() != before:
                self._save()
        self._outcome.warnings[:0] = sides.warnings
        self._outcome.folder = fingerprint(sides.digests)
        return self._outcome

    def _save(self) -> None:
        self._host.flush()
        self._saved = self._changes
        self._links.save(self._home)

    def _check_vanished(self, missing: Missing | None) -> None:
        sides, linked = self._sides, self._links.events
        judged = linked.keys() - sides.held - self._links.conflicts.keys()
        judged -= {uid for uid in judged if uid in sides.files and self._host.is_secret(uid, wait=False)}
        for where, gone in {
            "the server": [uid for uid in judged if uid in sides.files and not sides.on_server(uid)],
            "this home": [uid for uid in judged if uid not in sides.files and sides.on_server(uid)],
        }.items():
            is_all, is_most = 1 < len(gone) == len(judged), len(gone) > max(len(judged) / 2, 4)
            if not (is_all or is_most or len(gone) > 100) or missing == "delete":
                continue
            if missing is None:
                raise Vanished(
                    f"{counted(len(gone), 'event')} vanished from {where} at once, so I changed nothing. An "
                    "adult can have them restored or deleted: `homebase calendar sync` says how."
                )
            for uid in gone:
                del linked[uid]
        if missing == "restore":  # what has no link now is fetched or sent as if it were new
            self._sides = compare_sides(self._calendar, self._server, self._links)

    def _settle(self, uid: str) -> None:
        sides, link = self._sides, self._links.events.get(uid)
        file, (resource, theirs) = sides.files.get(uid), sides.fetched.get(uid, (None, None))
        changed_here = (sides.digests[file.name] if file else None) != (link.digest if link else None)
        changed_there = resource is not None or (link is not None and uid not in sides.unchanged)
        settled = link and not (changed_here or changed_there)
        if file and self._host.is_secret(uid, wait=not settled):
            self._withhold(uid, file, link, changed_here)
            return
        if link and file and settled:
            link.file = file.name
            self._links.conflicts.pop(uid, None)
            return
        self._host.proceed()
        mine = file.document.entries[0] if file else None
        if not file and not sides.on_server(uid):
            self._links.events.pop(uid, None)
        elif not changed_there:
            self._push(uid, file, link)
        elif not changed_here:
            self._pull(uid, file, resource, theirs)
        elif file and mine and resource and theirs and mine.meaning() == theirs.meaning():
            self._link(mine, resource, file.name, quiet=theirs.invites_nobody)
        else:
            self._note_conflict(uid, mine, resource, theirs)
            return
        self._links.conflicts.pop(uid, None)

    def _withhold(self, uid: str, file: File, link: Link | None, changed_here: bool) -> None:
        """Keep a secret event off the server, and take it off if it was there before it was a secret."""
        resource, theirs = self._sides.fetched.get(uid, (None, None))
        shared = theirs or file.document.entries[0]
        there = resource or (link if uid in self._sides.unchanged else None)
        if there and not (shared.invites_nobody or (link and link.quiet)):
            self._outcome.warnings.append(_STILL_THERE)  # the server would mail its guests a cancellation
            return
        self._host.proceed()
        if resource and theirs and changed_here:
            keep_aside(self._home, file.name, resource.text)
        elif resource and theirs:
            self._pull(uid, file, resource, theirs)
        self._links.conflicts.pop(uid, None)
        if self._links.events.pop(uid, None):
            self._save()  # first, or a run that died here would take its own removal for the family's
        if there:
            try:
                with self._host.sending(_SECRET, _said(_SECRET, "on the server", was=True, now=False)):
                    self._server.delete(there.href, there.etag)
            except Refused as refusal:
                self._outcome.raced |= refusal.status in (404, 412)
                self._outcome.warnings.append(_STILL_THERE)

    def _push(self, uid: str, file: File | None, link: Link | None) -> None:
        entry = file.document.entries[0] if file else None
        title = entry.title if entry else link.title if link else uid
        title = _SECRET if self._host.is_secret(uid, wait=False) else title
        try:
            with self._host.sending(title, _said(title, "on the server", was=bool(link), now=bool(file))):
                if file and entry:
                    self._upload(file, entry, link)
                elif link:
                    self._server.delete(link.href, link.etag)
                    del self._links.events[uid]
        except Refused as refusal:
            self._outcome.raced |= refusal.status in (404, 412)
            self._outcome.warnings.append(
                f"the server refused the change to “{title}” (HTTP {refusal.status}). It is kept here. "
                "Check that the calendar is not read-only."
            )
        else:
            self._changes += 1

    def _upload(self, file: File, entry: Entry, link: Link | None) -> None:
        # Only from an event's first upload on: taking invitations away from a server makes it cancel them.
        quiet = link is None or link.quiet
        href = link.href if link else self._server.href_for(new_name(entry.uid, set()))
        text = write_document([_with_ends(_uninviting(entry) if quiet else entry)])
        etag = self._server.put(href, text, link.etag if link else None)
        if not etag or etag.startswith("W/"):  # the server stored something other than what was sent
            [stored] = self._server.fetch([href])
            found = read_document(stored.text, entry.home).by_uid.get(entry.uid)
            etag = stored.etag if found and found.meaning() == entry.meaning() else ""
            self._outcome.raced |= not etag
        self._link(entry, Resource(href, etag, text), file.name, quiet=quiet)

    def _pull(self, uid: str, file: File | None, resource: Resource | None, theirs: Entry | None) -> None:
        mine = file.document.entries[0] if file else None
        name = file.name if file else new_name(uid, self._taken)
        text = resource.text if resource else None
        change, shown = None, theirs or mine
        if shown and not (mine and theirs and mine.meaning() == theirs.meaning()):
            title = _SECRET if self._host.is_secret(uid, wait=False) else shown.title
            change = _said(title, "here", was=bool(mine), now=bool(theirs))
        if not self._host.replace(name, file.data if file else None, text, change):
            self._outcome.raced = True
            return
        self._changes += bool(change)
        if resource and theirs:
            self._sides.digests[name] = digest(resource.text.encode())
            self._link(theirs, resource, name, quiet=False)
        elif mine:
            del self._sides.digests[name], self._links.events[uid]

    def _link(self, entry: Entry, resource: Resource, name: str, *, quiet: bool) -> None:
        self._links.events[entry.uid] = Link(
            href=resource.href,
            etag=resource.etag,
            file=name,
            digest=self._sides.digests[name],
            title=entry.title,
            quiet=quiet,
        )

    def _note_conflict(
        self, uid: str, mine: Entry | None, resource: Resource | None, theirs: Entry | None
    ) -> None:
        known = self._links.conflicts.get(uid)
        self._links.conflicts[uid] = Conflict(
            uid=uid,
            title=next(entry.title for entry in (mine, theirs) if entry),
            mine=describe(mine),
            theirs=describe(theirs),
            since=known.since if known else self._now,
            href=resource.href if resource else "",
            etag=resource.etag if resource else "",
            text=resource.text if resource else None,
        )


def _said(title: str, where: str, *, was: bool, now: bool) -> str:
    return f"{'Removed' if not now else 'Changed' if was else 'Added'} “{title}” {where}."


def _with_ends(entry: Entry) -> Entry:
    """iCloud refuses an event with no DTEND. Its file gets none, as khal warns of a length of zero."""
    return Entry(entry.uid, [changed(part, DTEND=end_of(part)) for part in entry.parts], entry.home)


def _uninviting(entry: Entry) -> Entry:
    """A copy whose guests the server will not email. Nobody approved such a message."""
    parts = []
    for part in entry.parts:
        people = {name: deepcopy(values(part, name)) for name in ("ORGANIZER", "ATTENDEE")}
        for person in people["ORGANIZER"] + people["ATTENDEE"]:
            person.params["SCHEDULE-AGENT"] = "CLIENT"
        parts.append(changed(part, **people))
    return Entry(entry.uid, parts, entry.home)


def settle(home: Path, calendar: CalendarFolder, links: Links, conflict: Conflict, keep: Keep) -> None:
    """Carry out an adult's choice between two versions of an event. It needs no network.

    The event is linked to the server's version that was shown, so that a still later one conflicts again.
    """
    index, uid, text = calendar.index(), conflict.uid, conflict.text
    file = next(iter(index.holders.get(uid, [])), None)
    if file and not only_entry(file.document):
        raise HomebaseError(f"{file.name} is broken or holds several events. Fix that first.")
    name = file.name if file else new_name(uid, {name.lower() for name in index.files})
    loser = text if keep == "mine" else file and file.data
    if loser:
        keep_aside(home, name, loser)
    if keep == "theirs" and not replace_file(home, calendar.folder, name, file.data if file else None, text):
        raise HomebaseError(f"“{conflict.title}” changed just now. Look at the conflict again.")
    old = links.events.pop(uid, None)
    if text is not None:
        links.events[uid] = Link(
            href=conflict.href,
            etag=conflict.etag,
            file=name,
            digest=digest(text.encode()) if keep == "theirs" else "",  # no file has this, so ours is pushed
            title=conflict.title,
            quiet=keep == "mine" and bool(old and old.quiet),
        )
    del links.conflicts[uid]
    links.save(home)
