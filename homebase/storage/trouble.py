"""Turning SQLite's complaints into a cause and a remedy."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from homebase.common.errors import DISK_FULL, FORESEEN, StorageError
from homebase.household.folder import HomeFolder
from homebase.storage.backups import how_to_restore
from homebase.storage.copies import BUSY_SECONDS, SqliteFailure, code_of, damage_in, damage_shown_by


def damaged(folder: HomeFolder, how: str) -> str:
    return f"{folder.database} is damaged ({how}). {how_to_restore(folder)}"


def diagnose(error: SqliteFailure, folder: HomeFolder) -> str:
    if damage := damage_shown_by(error):
        return damaged(folder, damage)
    return f"I can't write to {folder.database}: {why_failed(error, folder)}"


def trouble_behind(error: Exception, folder: HomeFolder) -> str | None:
    """The database's part in a failure that nobody foresaw, if it has one.

    SQLite can hand back nonsense from a damaged page, which then fails somewhere else, as anything.
    """
    if isinstance(error, sqlite3.DatabaseError):
        return diagnose(error, folder)
    with suppress(OSError, sqlite3.Error):
        if damage := _damage_as_of(folder.database, folder.database.stat().st_mtime_ns):
            return damaged(folder, damage)
    return None


@contextmanager
def suspecting_damage(folder: HomeFolder) -> Iterator[None]:
    try:
        yield
    except FORESEEN:
        raise
    except Exception as error:
        if trouble := trouble_behind(error, folder):
            raise StorageError(trouble) from error
        raise


@lru_cache(maxsize=1)
def _damage_as_of(path: Path, modified: int) -> str | None:
    """Remembered, since the check reads the whole file and a timer may meet the same failure each second."""
    return damage_in(path)


def why_failed(error: SqliteFailure, folder: HomeFolder) -> str:
    code = code_of(error)
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return f"another program has held it for {BUSY_SECONDS} seconds. Close that, and try again."
    if code == sqlite3.SQLITE_FULL:
        return DISK_FULL
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM) or _is_read_only(folder):
        return f"it or its folder is read-only. Give yourself permission to write to all of {folder.root}."
    if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):  # a quota or a size limit is reported so
        return f"the disk is full, unplugged or failing ({error}). Check it, or free some space."
    return f"{error}. Run `homebase doctor`."


def _is_read_only(folder: HomeFolder) -> bool:
    return any(path.exists() and not os.access(path, os.W_OK) for path in (folder.root, folder.database))
