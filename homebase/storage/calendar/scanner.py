"""Keeping the index true to the folder, whoever edits it, while opening as few files as possible."""

import errno
import math
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from typing import Any

from homebase.common.disk.encodings import NotText, decode_folded
from homebase.common.disk.stamps import is_settled, signature
from homebase.common.disk.watch import Watch
from homebase.common.errors import HomebaseError
from homebase.common.limits import LARGEST_CALENDAR, MB
from homebase.storage.calendar.files import File, Shared, digest
from homebase.storage.calendar.index import Index, is_calendar_name

# Draws a progress bar. Given some items and what is being done with them, it hands them back one by one.
Progress = Callable[[Sequence[Any], str], Iterable[Any]]

_WORTH_A_BAR = 500  # files
_WORTH_WATCHING = 500  # files; fewer are looked at sooner than a watch is set up
_WATCH_TRUSTED_SECONDS = 60  # a write through a memory map, or through a new hard link, is not announced


def names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 (a Path each is slow)
    except FileNotFoundError:
        return []
    except OSError as error:
        raise HomebaseError(
            f"Could not read {folder}: {error.strerror}. Check that it is a folder that you can open."
        ) from error


class FolderScanner:
    """Compares the stamps of the folder's files with the index. It is for one thread at a time."""

    def __init__(self, shared: Shared, progress: Progress | None) -> None:
        self._shared, self._prefix, self._progress = shared, f"{shared.folder}{os.sep}", progress
        self.revision = 0
        self.brief = False  # while set, the folder is not watched, and one sweep of it serves every look
        self._watch, self._swept_at = Watch(), -math.inf
        self._linked: set[str] = set()  # these can change without their folder hearing of it
        self._doubted: set[str] = set()

    @cached_property
    def latest(self) -> Index:
        """The files at the last look, which at first is another process's."""
        shared = self._shared
        return Index().updated({name: File(shared, name, *row) for name, row in shared.cache.load().items()})

    def index(self) -> Index:
        """The files as they are now."""
        index = self.latest
        changed = set() if self.brief and self._swept_at > -math.inf else self._watch.changes()
        swept_at, self._swept_at = self._swept_at, -math.inf  # if this look is cut short, the next is whole
        self.doubt(path.removeprefix(self._prefix) for path in changed or ())
        if changed is None or time.monotonic() - swept_at > _WATCH_TRUSTED_SECONDS:
            swept_at, names = time.monotonic(), self._every_name(index)
        else:
            names = self._doubted | self._linked
        if news := dict(self._news(index, names)):
            index = self.latest = index.updated(news)
            self.revision += 1
        self._swept_at, self._doubted = swept_at, set()
        return index

    def doubt(self, names: Iterable[str]) -> None:
        """These are read at the next look, whatever their stamps say."""
        self._doubted.update(filter(is_calendar_name, names))

    def save(self) -> None:
        files = self.latest.files
        self._shared.cache.save_if_due(lambda: {name: f.row() for name, f in files.items() if not f.error})

    def _every_name(self, index: Index) -> Iterable[str]:
        if len(index.files) >= _WORTH_WATCHING and not self.brief:
            self._watch.add(self._shared.folder)
        unknown = filterfalse(index.files.__contains__, names_in(self._shared.folder))
        return [*index.files, *filter(is_calendar_name, unknown)]

    def _news(self, index: Index, names: Iterable[str]) -> Iterator[tuple[str, File | None]]:
        """Each file that differs from the index's, or None for one that is gone."""
        unsure = []
        for name in names:
            known, status = index.files.get(name), self._status(name)
            if status is None and known:
                self._shared.cache.news += 1
                yield name, None
            elif status and (not known or known.signature != signature(status) or name in self._doubted):
                unsure.append((name, status))
        progress = self._progress if len(unsure) >= _WORTH_A_BAR else None
        for name, status in progress(unsure, "Indexing the calendar") if progress else unsure:
            known = index.files.get(name)
            if (file := self._read(name, status, known)) is not known:
                yield name, file

    def _status(self, name: str) -> os.stat_result | None:
        """None unless it is a file. A Path for each would cost more than the system call."""
        try:
            status = os.lstat(self._prefix + name)
            if stat.S_ISLNK(status.st_mode) or status.st_nlink > 1:
                self._linked.add(name)
                status = os.stat(self._prefix + name)  # noqa: PTH116
        except OSError:
            return None  # it was removed, or is a link to nothing
        return status if stat.S_ISREG(status.st_mode) else None

    def _read(self, name: str, status: os.stat_result, known: File | None) -> File:
        """`known` itself, with all that was learned about it, if only its stamps have changed."""
        settled = is_settled(status)
        try:
            data = self._content(name, status.st_size)
            if not (same := known and not known.error and known.digest == digest(data)):
                decode_folded(data)  # parsing waits until a file is shown, which is too late to say
        except (OSError, NotText) as error:
            why = (
                f"{error.cause}. Save it as UTF-8, or remove it"
                if isinstance(error, NotText)
                else f"{error.strerror or 'an error'}. Check its permissions and size"
            )
            unread = File(self._shared, name, digest(b""), (), 0, 0, (), error=why, held=b"")
            return known if known and known.error == why else unread
        file = known if known and same else File.of(self._shared, name, data)
        self._shared.cache.news += bool(same and settled)
        file.signature = signature(status) if settled else None
        return file

    def _content(self, name: str, size: int) -> bytes:
        if size > LARGEST_CALENDAR:
            raise OSError(errno.EFBIG, f"it is too large: the limit is {LARGEST_CALENDAR // MB} MB")
        with open(self._prefix + name, "rb", buffering=0) as stream:  # noqa: PTH123
            return stream.read()
