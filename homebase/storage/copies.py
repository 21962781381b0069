"""Copying and checking a whole database file, which others may be writing to."""

import sqlite3
from collections import deque
from contextlib import closing
from pathlib import Path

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


def is_damage(error: SqliteFailure) -> bool:
    return damage_shown_by(error) is not None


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
