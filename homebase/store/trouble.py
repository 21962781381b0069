"""Turning SQLite's complaints into a cause and a remedy."""

import os
import sqlite3

from homebase.errors import DISK_FULL
from homebase.household.folder import HomeFolder
from homebase.store.backups import how_to_restore
from homebase.store.copies import BUSY_SECONDS, code_of, is_damage

# When SQLite's complaint quotes damaged bytes, Python fails to decode the complaint itself.
SqliteFailure = sqlite3.DatabaseError | UnicodeDecodeError

# A statement that is right for a sound database meets these in one that is not.
_SIGNS_OF_DAMAGE = ("Could not decode to UTF-8", "no such table", "no such column", "already exists")


def shows_damage(error: SqliteFailure) -> bool:
    if isinstance(error, UnicodeDecodeError):
        return True
    return is_damage(error) or any(sign in str(error) for sign in _SIGNS_OF_DAMAGE)


def damaged(folder: HomeFolder, how: str) -> str:
    return f"{folder.database} is damaged ({how}). {how_to_restore(folder)}"


def diagnose(error: SqliteFailure, folder: HomeFolder) -> str:
    if isinstance(error, UnicodeDecodeError) or str(error).startswith("Could not decode"):
        return damaged(folder, "some of its text cannot be read")  # Python's message would quote that text
    if shows_damage(error):
        return damaged(folder, str(error))
    return f"I can't write to {folder.database}: {_cause(error, folder)}"


def _cause(error: sqlite3.Error, folder: HomeFolder) -> str:
    code = code_of(error)
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return f"another program has held it for {BUSY_SECONDS} seconds. Close that, and try again."
    if code == sqlite3.SQLITE_FULL:
        return DISK_FULL
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM) or _is_read_only(folder):
        return f"it or its folder is read-only. Give yourself permission to write to all of {folder.root}."
    if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):  # a quota or a size limit is reported so
        return (
            f"the disk is full, unplugged or failing ({error}). Check it, or free some space."
        )
    return f"{error}. Run `homebase doctor`."


def _is_read_only(folder: HomeFolder) -> bool:
    return any(path.exists() and not os.access(path, os.W_OK) for path in (folder.root, folder.database))
