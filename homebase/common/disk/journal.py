"""Making changes to files stand or fall with the database transaction that logs them.

Before a file changes, a note of how to take that back goes into `.journal/NAME/`, and the transaction
stores NAME. So whoever next finds the folder knows whether it was committed. Only the holder of the
database's write lock changes files, and it first clears up after the one before.
"""

import errno
import json
import os
import shutil
import sqlite3
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, Protocol

from homebase.common.disk.writing import flush_folder, keeper, make_folder, put_in_place, write_new
from homebase.common.errors import HomebaseError, explain

_COMMITTED = "journal"  # the key under which the database holds the last name
_WRITERS = 8  # a disk flushes several files in about the time that it takes for one
_NOTES = "notes"
_CROSSING = ".homebase.tmp"  # a file on its way to a folder that is on another disk


class Meta(Protocol):
    def get(self, key: str) -> str | None: ...

    def set(self, key: str, value: str | None) -> None: ...


class Note(NamedTuple):
    """One change. Paths are relative to the home, which may be moved before the note is read."""

    path: str
    digest: str | None = None  # of what was written; None if the file was removed or moved here
    kept: str | None = None  # the name, beside the notes, of what was there before
    moved_from: str | None = None


class _InThisThread(threading.local):
    def __init__(self) -> None:
        self.changes: Changes | None = None
        self.ready: dict[str, Path] = {}  # files that were written ahead, by digest


class Journal:
    def __init__(self, root: Path, folder: Path, locks: Path, meta: Meta) -> None:
        self._root, self._meta, self._local = root, meta, _InThisThread()
        self._folder, self._ahead = folder, locks / "written-ahead"

    def left_open(self) -> list[str]:
        """The transactions that are changing files now, or died doing so."""
        try:
            return os.listdir(self._folder)  # noqa: PTH208 (every transaction asks)
        except FileNotFoundError:
            return []

    @contextmanager
    def guarding(self, *, nested: bool, commit: Callable[[], object]) -> Iterator[None]:
        """Goes round the body of a transaction that has begun."""
        if nested:
            with self._local.changes.all_or_none() if self._local.changes else nullcontext():
                yield
            commit()
            return
        self._recover()
        changes = self._local.changes = self._changes(uuid.uuid4().hex)
        try:
            with changes.all_or_none():
                yield
                changes.flush()
        finally:
            self._local.changes = None
        try:
            commit()
        except sqlite3.Error:  # after anything else, such as Ctrl-C, the commit may have held
            with suppress(OSError):
                changes.take_back()
            raise
        changes.discard()

    @contextmanager
    def writing_ahead(self, contents: Iterable[bytes]) -> Iterator[None]:
        """Do the slow part of many writes now, so that the transaction which makes them only renames."""
        from concurrent.futures import ThreadPoolExecutor  # every command loads this module

        from filelock import FileLock

        with FileLock(self._ahead.with_suffix(".lock")):
            _remove_folder(self._ahead)
            try:
                self._ahead.mkdir(mode=0o700)
                ready = {_digest(content): content for content in contents}
                paths = {digest: self._ahead / digest for digest in ready}
                with ThreadPoolExecutor(_WRITERS) as pool:
                    list(pool.map(write_new, paths.values(), ready.values()))
                self._local.ready = paths
                yield
            finally:
                self._local.ready = {}
                _remove_folder(self._ahead)

    def _changes(self, name: str) -> "Changes":
        return Changes(self._root, self._folder / name, self._meta, self._local.ready)

    def _recover(self) -> None:
        try:
            for name in self.left_open():
                changes = self._changes(name)
                if name == self._meta.get(_COMMITTED):
                    changes.discard()
                else:
                    changes.read_notes()
                    changes.take_back()
        except OSError as error:
            raise HomebaseError(f"A change was cut off, and must be taken back. {explain(error)}") from None


class Changes:
    """What one transaction does to files."""

    def __init__(self, root: Path, folder: Path, meta: Meta, ready: dict[str, Path]) -> None:
        self._root, self._folder, self._meta, self._ready = root, folder, meta, ready
        self.notes: list[Note] = []
        self._touched: dict[Path, str] = {}  # each folder, and the way to it from the home

    @contextmanager
    def all_or_none(self) -> Iterator[None]:
        earlier, token = len(self.notes), keeper.set(self)
        try:
            yield
        except BaseException:
            with suppress(OSError):  # the notes stay, so the next transaction tries again
                self.take_back(earlier)
            raise
        finally:
            keeper.reset(token)

    def write(self, path: Path, content: bytes) -> None:
        digest = _digest(content)
        scratch = self._ready.pop(digest, None)
        # Flushing each of thousands of notes would take the time that writing ahead saved.
        self._note(Note(self._relative(path), digest, self._keep(path)), flush=scratch is None)
        if scratch is None:
            write_new(scratch := self._new_name(), content)
        _install(scratch, path)

    def remove(self, path: Path) -> None:
        self._note(Note(self._relative(path), kept=self._keep(path)))
        path.unlink()

    def move(self, source: Path, target: Path) -> None:
        self._note(Note(self._relative(target), moved_from=self._relative(source)))
        source.rename(target)

    def flush(self) -> None:
        for folder in self._touched:
            flush_folder(folder)

    def read_notes(self) -> None:
        with suppress(FileNotFoundError, NotADirectoryError):
            for line in (self._folder / _NOTES).read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # one that was cut short was never acted on
                    self.notes.append(Note(*json.loads(line)))

    def take_back(self, keeping: int = 0) -> None:
        """Safe to repeat, should it be cut off."""
        while len(self.notes) > keeping:
            self._reverse(self.notes.pop())
        if not keeping:
            self.discard()

    def discard(self) -> None:
        if self._folder.exists():
            with suppress(OSError):  # first, so that nothing is ever taken back from half a folder
                (self._folder / _NOTES).unlink()
            _remove_folder(self._folder)

    @cached_property
    def _real_root(self) -> Path:
        return self._root.resolve()

    def _relative(self, path: Path) -> str:
        if (parent := path.parent) not in self._touched:
            self._touched[parent] = os.path.relpath(parent.resolve(), self._real_root)
        return f"{self._touched[parent]}/{path.name}"

    def _reverse(self, note: Note) -> None:
        """A file that someone has changed since is theirs, and is left alone."""
        path = self._real_root / note.path
        if note.moved_from:
            source = self._real_root / note.moved_from
            if os.path.lexists(path) and not os.path.lexists(source):
                path.rename(source)
            return
        if (crossing := path.with_name(_CROSSING)).exists():
            crossing.unlink()
        if note.digest != (_digest(path.read_bytes()) if path.is_file() else None):
            return
        if note.kept is None:
            path.unlink(missing_ok=True)
        elif os.path.lexists(self._folder / note.kept):
            _install(self._folder / note.kept, path)

    def _new_name(self) -> Path:
        self._begin()
        return self._folder / uuid.uuid4().hex

    def _begin(self) -> None:
        if not self._folder.exists():
            make_folder(self._folder)
            (self._folder / _NOTES).touch(mode=0o600)

    def _keep(self, path: Path) -> str | None:
        if not os.path.lexists(path):
            return None
        kept = self._new_name()
        try:
            os.link(path, kept, follow_symlinks=False)
        except (OSError, NotImplementedError):  # it is on another disk, or on one without links
            shutil.copy2(path, kept, follow_symlinks=False)
        return kept.name

    def _note(self, note: Note, *, flush: bool = False) -> None:
        self._begin()
        self._meta.set(_COMMITTED, self._folder.name)  # each time: a savepoint may have undone the last
        with (self._folder / _NOTES).open("ab") as file:
            file.write(b"\n" + json.dumps(note).encode())
            if flush:
                file.flush()
                os.fsync(file.fileno())
        self.notes.append(note)


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def _remove_folder(folder: Path) -> None:
    """As far as it can. Not `rmtree`, whose relative names an evaluation's fence cannot place."""
    with suppress(OSError):
        for path in folder.iterdir():
            path.unlink(missing_ok=True)
        folder.rmdir()


def _install(scratch: Path, target: Path) -> None:
    try:
        put_in_place(scratch, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise OSError(error.errno, error.strerror, str(target)) from error
        crossing = target.with_name(_CROSSING)
        write_new(crossing, scratch.read_bytes())
        put_in_place(crossing, target)
        scratch.unlink()
