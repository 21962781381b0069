"""Putting an unpacked backup in a home's place, and keeping everything that it replaces."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock

from homebase.common.disk.writing import flush_folder, write_atomically
from homebase.common.errors import HomebaseError
from homebase.household.folder import HomeFolder
from homebase.storage.damage import copy_database

Undo = list[Callable[[], object]]  # how to take back each change so far


class HalfRestored(HomebaseError):
    """A restore failed, and so did putting the home back as it was."""


def swap_in(staged: HomeFolder, home: HomeFolder, folders: list[str], kept: Path, *, sound: bool) -> None:
    """A failure puts the home back as it was, or else raises HalfRestored.

    The database goes last, so after a crash the home is paused or unusable, and restoring again is safe.
    """
    kept.mkdir(mode=0o700)
    undo: Undo = []
    try:
        _swap(staged, home, folders, kept, undo, sound=sound)
    except BaseException:
        try:
            for step in reversed(undo):
                step()
        except Exception as error:
            raise HalfRestored(
                f"The restore failed midway, and I can't put the home back ({error}). It stays paused, "
                f"and what was replaced is in {kept}. Mend that, and restore again."
            ) from error
        for copy in (home.household_file.name, home.database.name):
            (kept / copy).unlink(missing_ok=True)
        raise
    flush_folder(home.root)


def _swap(
    staged: HomeFolder, home: HomeFolder, folders: list[str], kept: Path, undo: Undo, *, sound: bool
) -> None:
    if sound:
        copy_database(home.database, HomeFolder(kept).database)
    if home.household_file.is_file():
        shutil.copy2(home.household_file, kept)
    for name in folders:
        _swap_folder(staged.root / name, home.root / name, kept / name, undo)
    for needed in (home.calendar, home.policies, home.files):
        if not os.path.lexists(needed):
            needed.mkdir(mode=0o700)
            undo.append(needed.rmdir)
    if sound:
        _replace_household(staged, home, undo)
        copy_database(staged.database, home.database)  # in place, so an open app or daemon follows
    else:
        with FileLock(home.locks / "migrate"):  # or a command could set up an empty home in between
            _replace_household(staged, home, undo)
            _replace_damaged(staged, home, kept, undo)


def _leads_elsewhere(folder: Path) -> bool:
    """A symlink, a Windows junction or a mount. On Windows, `Path.is_mount` raises before Python 3.12."""
    return folder.resolve() != folder.parent.resolve() / folder.name or os.path.ismount(folder)


def _swap_folder(new: Path, place: Path, kept: Path, undo: Undo) -> None:
    if place.is_dir() and _leads_elsewhere(place):  # another program may look there too
        kept.mkdir(mode=0o700)
        undo.append(partial(remove_if_empty, kept))
        for old in list(place.iterdir()):
            shutil.move(old, kept / old.name)
            undo.append(partial(shutil.move, kept / old.name, old))
        for part in list(new.iterdir()) if new.exists() else ():
            undo.append(partial(_discard, place / part.name))  # a move between disks can stop halfway
            shutil.move(part, place / part.name)
        return
    if os.path.lexists(place):
        _rename(place, kept, undo)
    if new.exists():
        _rename(new, place, undo)


def _rename(source: Path, target: Path, undo: Undo) -> None:
    source.rename(target)
    undo.append(partial(target.rename, source))


def _discard(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def remove_if_empty(path: Path) -> None:
    with suppress(OSError):
        path.rmdir()


def _replace_household(staged: HomeFolder, home: HomeFolder, undo: Undo) -> None:
    file = home.household_file
    before = file.read_bytes() if file.is_file() else None
    write_atomically(file, staged.household_file.read_bytes())
    undo.append(lambda: file.unlink() if before is None else write_atomically(file, before))


def _replace_damaged(staged: HomeFolder, home: HomeFolder, kept: Path, undo: Undo) -> None:
    whole = staged.root / "whole.db"
    copy_database(staged.database, whole)
    if home.database.exists():
        shutil.copy2(home.database, kept)
    for suffix in ("-wal", "-shm", "-journal"):  # SQLite would apply these to the new file
        if (beside := home.database.with_name(home.database.name + suffix)).exists():
            _rename(beside, kept / beside.name, undo)
    if home.journal.exists():  # only the damaged database knew whether its changes were committed
        _rename(home.journal, HomeFolder(kept).journal, undo)
    whole.replace(home.database)
