"""Changing files so that a crash never leaves half of one.

Within a database transaction, these changes stand or fall with it: see `common/disk/journal.py`.
"""

import os
import shutil
import uuid
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Protocol


class Keeper(Protocol):
    """Makes changes in such a way that it can take them back."""

    def write(self, path: Path, content: bytes) -> None: ...

    def remove(self, path: Path) -> None: ...

    def move(self, source: Path, target: Path) -> None: ...


keeper: ContextVar[Keeper | None] = ContextVar("keeper", default=None)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, keeping its permissions and any symlink that leads to it.

    A new file, and a new folder for it, are private to their owner.
    """
    target, data = path.resolve(), content.encode() if isinstance(content, str) else content
    make_folder(target.parent)
    if journal := keeper.get():
        return journal.write(target, data)
    scratch = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        write_new(scratch, data)
        return put_in_place(scratch, target)
    finally:
        scratch.unlink(missing_ok=True)


def remove_file(path: Path) -> None:
    if not os.path.lexists(path):
        return None
    journal = keeper.get()
    return journal.remove(path) if journal else path.unlink(missing_ok=True)


def move_file(source: Path, target: Path) -> None:
    """Nothing may be at `target`."""
    if journal := keeper.get():
        journal.move(source, target)
    else:
        source.rename(target)


def make_folder(path: Path) -> None:
    """Private to its owner, as is each folder made on the way to it."""
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)


def write_new(path: Path, content: bytes) -> None:
    """A private file, all the way to the disk."""
    path.touch(mode=0o600, exist_ok=False)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def put_in_place(scratch: Path, target: Path) -> None:
    if target.exists():
        shutil.copymode(target, scratch)
    scratch.replace(target)


def clear_scratch(folder: Path) -> None:
    """Remove what a killed `write_atomically` left. Nobody else may be writing there."""
    for scratch in folder.glob(".*.tmp"):
        scratch.unlink(missing_ok=True)


def flush_folder(path: Path) -> None:
    """Make a rename in it outlast a power cut, where the system can."""
    with suppress(OSError):
        handle = os.open(path, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
