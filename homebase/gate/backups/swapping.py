"""Putting an unpacked backup in a home's place, and keeping everything that it replaces."""

import os
import shutil
from pathlib import Path

from filelock import FileLock

from homebase.disk import flush_folder, write_atomically
from homebase.household.folder import HomeFolder
from homebase.store.copies import copy_database


def swap_in(staged: HomeFolder, home: HomeFolder, folders: list[str], kept: Path, *, sound: bool) -> None:
    """The database goes last. Until then the home is paused or unusable, and restoring again is safe."""
    kept.mkdir(mode=0o700)
    if sound:
        copy_database(home.database, HomeFolder(kept).database)
    if home.household_file.is_file():
        shutil.copy2(home.household_file, kept)
    for name in folders:
        _swap_folder(staged.root / name, home.root / name, kept / name)
    for needed in (home.calendar, home.policies, home.files):
        if not os.path.lexists(needed):
            needed.mkdir(mode=0o700)
    if sound:
        write_atomically(home.household_file, staged.household_file.read_bytes())
        copy_database(staged.database, home.database)  # in place, so an open app or daemon follows
    else:
        with FileLock(home.locks / "migrate"):  # or a command could set up an empty home in between
            write_atomically(home.household_file, staged.household_file.read_bytes())
            _replace_damaged(staged, home, kept)
    flush_folder(home.root)


def _swap_folder(new: Path, place: Path, kept: Path) -> None:
    if place.is_dir() and (place.is_symlink() or place.is_mount()):  # another program may look there too
        kept.mkdir(mode=0o700)
        for old in list(place.iterdir()):
            shutil.move(old, kept / old.name)
        for part in list(new.iterdir()) if new.exists() else ():
            shutil.move(part, place / part.name)
        return
    if os.path.lexists(place):
        place.rename(kept)
    if new.exists():
        new.rename(place)


def _replace_damaged(staged: HomeFolder, home: HomeFolder, kept: Path) -> None:
    whole = staged.root / "whole.db"
    copy_database(staged.database, whole)
    if home.database.exists():
        shutil.copy2(home.database, kept)
    for suffix in ("-wal", "-shm", "-journal"):  # SQLite would apply these to the new file
        if (beside := home.database.with_name(home.database.name + suffix)).exists():
            beside.rename(kept / beside.name)
    if home.journal.exists():  # only the damaged database knew whether its changes were committed
        home.journal.rename(HomeFolder(kept).journal)
    whole.replace(home.database)
