"""Copying and checking a whole database file, which others may be writing to."""

import sqlite3
from contextlib import closing
from pathlib import Path

BUSY_SECONDS = 30


def code_of(error: sqlite3.Error) -> int:
    """SQLite's primary result code; 0 for a complaint of Python's own."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def is_damage(error: sqlite3.Error) -> bool:
    """As opposed to a busy database or a full disk."""
    corrupt = code_of(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    return corrupt or "unsupported file format" in str(error)


def damage_in(path: Path) -> str | None:
    try:
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as db:
            [(verdict,)] = db.execute("PRAGMA integrity_check(1)").fetchall()
    except UnicodeDecodeError:  # SQLite's complaint quoted the damaged bytes
        return "its schema cannot be read"
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return str(error)
    return None if verdict == "ok" else " ".join(verdict.split())


def copy_database(source: Path, target: Path) -> None:
    """One moment of `source`, put into `target` in one transaction. Either may be open elsewhere."""
    if not target.exists():
        target.touch(mode=0o600)
    with (
        closing(sqlite3.connect(source, timeout=BUSY_SECONDS)) as old,
        closing(sqlite3.connect(target, timeout=BUSY_SECONDS)) as new,
    ):
        old.backup(new)
