"""One calendar file: the little that every question needs of it, and the rest on demand."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from zoneinfo import ZoneInfo

from homebase.common.disk.encodings import decode_folded
from homebase.common.errors import HomebaseError
from homebase.common.text import fold, one_line
from homebase.common.times import instant
from homebase.storage.calendar.cache import Cache
from homebase.storage.calendar.expansions import Expansion, Occurrence, Window, pack

if TYPE_CHECKING:
    from homebase.storage.calendar.documents import Document

Signature = int

_SLACK_DAYS = 4  # by which two clocks can disagree, and one for an event that runs overnight
_LAST_DAY = date.max.toordinal() - _SLACK_DAYS
_EXPANDED_WHOLE = 200  # days, so a school term
_LONGEST_KEPT, _MOST_KEPT = 800, 3  # days in an expansion; expansions of a file
_NAMING = re.compile(r"(?i)\n(?:(?:SUMMARY|LOCATION)[^:\n]*:(.*)|(?:ATTENDEE|ORGANIZER).*?;CN=([^;:\n]*))")
_FOLD = re.compile(r"\r?\n[ \t]")
_MOST_LETTERS = 1000  # that a file is searched by


class Outdated(HomebaseError):
    """The file was edited between the look at its folder and the reading of it."""


class Shared(NamedTuple):
    """What the files of one folder have in common."""

    folder: Path
    home: ZoneInfo
    cache: Cache


def advised(fault: str, advice: str) -> str:
    """A document's fault as a sentence. One that ends in a full stop has its own advice."""
    return fault if fault.endswith(".") else fault + advice


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


@dataclass(slots=True, eq=False)
class File:
    """One file as it was when its `digest` was taken. Nothing in it happens outside its two days."""

    shared: Shared
    name: str
    digest: str
    uids: tuple[str, ...]
    first_day: int  # an ordinal
    last_day: int
    faults: tuple[str, ...]
    words: str = ""  # its titles, places and guests, for searching the past without parsing it
    expansions: tuple[Expansion, ...] = ()
    signature: Signature | None = None  # None while it cannot vouch for the content
    error: str = ""  # why it cannot be read
    held: bytes | None = None
    _document: Document | None = None

    @classmethod
    def of(cls, shared: Shared, name: str, data: bytes) -> File:
        from homebase.storage.calendar.prescan import prescan  # most commands meet no new file

        scan, faults = prescan(data), list[str]()
        uids, days = [scan.uid or ""], [(scan.first_day, scan.last_day)]
        if not scan.sound:
            document = _parsed(data, shared.home)
            uids, faults = list(document.by_uid), document.faults
            days = [entry.days() for entry in document.by_uid.values()]
        first = min((day.toordinal() - _SLACK_DAYS for day, _ in days), default=_LAST_DAY)
        last = max((day.toordinal() + _SLACK_DAYS for _, day in days), default=0)
        shared.cache.news += 1
        return cls(shared, name, digest(data), tuple(uids), first, last, tuple(faults), _words(data))

    def row(self) -> tuple[Any, ...]:
        """What the cache keeps: `File(shared, name, *row)` makes it again."""
        return (
            self.digest,
            self.uids,
            self.first_day,
            self.last_day,
            self.faults,
            self.words,
            self.expansions,
            self.signature,
        )

    @property
    def data(self) -> bytes:
        if self.held is None:
            self.held = self._read()
        return self.held

    @property
    def text(self) -> str:
        return decode_folded(self.data)

    @property
    def document(self) -> Document:
        if self._document is None:
            self._document = _parsed(self.data, self.shared.home)
        return self._document

    def written(self) -> int:
        """When, in nanoseconds; 0 if it is gone."""
        try:
            return (self.shared.folder / self.name).stat().st_mtime_ns
        except OSError:
            return 0

    def within(self, window: Window) -> Iterator[Occurrence]:
        first, last = max(window.first_day, self.first_day), min(window.last_day, self.last_day)
        for since, through, packed in self.expansions:
            if since <= first and last <= through:
                return window.sift(packed)
        if self.last_day - self.first_day <= _EXPANDED_WHOLE:
            first, last = self.first_day, self.last_day
        return window.sift(self._expand(first, last))

    def _expand(self, first: int, last: int) -> bytes:
        home, days = self.shared.home, (max(first, _SLACK_DAYS), min(last + 1, _LAST_DAY))
        start, end = (instant(date.fromordinal(day), home) for day in days)
        # Not `self.document`, which would keep every event that was ever shown in memory.
        entries = (self._document or _parsed(self.held or self._read(), home)).by_uid.values()
        packed = pack((event for entry in entries for event in entry.between(start, end)), home)
        if last - first <= _LONGEST_KEPT:
            others = (one for one in self.expansions if one[0] < first or last < one[1])
            self.expansions = ((first, last, packed), *others)[:_MOST_KEPT]
            self.shared.cache.news += 1
        return packed

    def _read(self) -> bytes:
        try:
            data = (self.shared.folder / self.name).read_bytes()
        except OSError:
            data = b""
        if digest(data) != self.digest:
            self.signature = None
            raise Outdated(f"{one_line(self.name)} changed just now. Try again.")
        return data


def _words(data: bytes) -> str:
    named = _NAMING.findall(_FOLD.sub("", decode_folded(data)))
    return fold(" ".join(dict.fromkeys(title or guest for title, guest in named))[:_MOST_LETTERS])


@lru_cache(maxsize=64)
def _parsed(data: bytes, home: ZoneInfo) -> Document:
    from homebase.storage.calendar.documents import read_document

    return read_document(decode_folded(data), home)
