"""Checking and copying a database file, and turning SQLite's errors into a cause and a remedy."""

import os
import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from homebase.common.errors import DISK_FULL, FORESEEN, BadInput, HomebaseError, StorageError
from homebase.household.folder import HomeFolder
from homebase.storage.backup_folder import how_to_restore

BUSY_SECONDS = 30

# When SQLite's complaint quotes damaged bytes, Python fails to decode the complaint itself.
SqliteFailure = sqlite3.Error | UnicodeDecodeError

# A statement that is right for a sound database meets these in one that is not.
_SIGNS_OF_DAMAGE = ("unsupported file format", "no such table", "no such column", "already exists")


def code_of(error: SqliteFailure) -> int:
    """SQLite's primary result code; 0 for a complaint of Python's own."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def damage_shown_by(error: SqliteFailure) -> str | None:
    """None for a failure that has another cause, such as a busy database or a full disk."""
    if isinstance(error, UnicodeDecodeError) or str(error).startswith("Could not decode"):
        return "some of its text cannot be read"  # Python's own message would quote that text
    corrupt = code_of(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    return str(error) if corrupt or any(sign in str(error) for sign in _SIGNS_OF_DAMAGE) else None


def damage_in(path: Path) -> str | None:
    try:
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as db:
            [(verdict,)] = db.execute("PRAGMA integrity_check(1)").fetchall()
            if verdict != "ok":
                return " ".join(verdict.split())
            _read_every_row(db)  # SQLite checks its own structure, but not that text is still text
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if (damage := damage_shown_by(error)) is None:
            raise
        return damage
    return None


def _read_every_row(db: sqlite3.Connection) -> None:
    for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage").fetchall():
        deque(db.execute(f'SELECT * FROM "{table}"'), maxlen=0)


def copy_database(source: Path, target: Path) -> None:
    """One moment of `source`, put into `target` in one transaction. Either may be open elsewhere."""
    if not target.exists():
        target.touch(mode=0o600)
    with (
        closing(sqlite3.connect(source, timeout=BUSY_SECONDS)) as old,
        closing(sqlite3.connect(target, timeout=BUSY_SECONDS)) as new,
    ):
        old.backup(new)


def damaged(folder: HomeFolder, how: str, kind: type[HomebaseError] = BadInput) -> HomebaseError:
    return kind(f"{folder.database} is damaged ({how}). {how_to_restore(folder)}", remedy="restore")


def diagnose(
    error: SqliteFailure, folder: HomeFolder, kind: type[HomebaseError] = StorageError
) -> HomebaseError:
    if damage := damage_shown_by(error):
        return damaged(folder, damage, kind)
    return kind(f"I can't write to {folder.database}: {why_failed(error, folder)}")


def database_cause(error: Exception, folder: HomeFolder) -> HomebaseError | None:
    """What to raise if an unexpected exception was caused by the database, or else None.

    SQLite can hand back nonsense from a damaged page, which then fails somewhere else, as anything.
    """
    if isinstance(error, sqlite3.DatabaseError):
        return diagnose(error, folder)
    with suppress(OSError, sqlite3.Error):
        if damage := _damage_as_of(folder.database, folder.database.stat().st_mtime_ns):
            return damaged(folder, damage, StorageError)
    return None


@contextmanager
def suspecting_damage(folder: HomeFolder) -> Iterator[None]:
    try:
        yield
    except FORESEEN:
        raise
    except Exception as error:
        if trouble := database_cause(error, folder):
            raise trouble from error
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
