"""One SQLite file, shared by every thread and process of a home."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

import sqlite_utils
from filelock import FileLock

from homebase.errors import BadInput, HomebaseError
from homebase.household.folder import HomeFolder
from homebase.store import backups
from homebase.store.copies import BUSY_SECONDS
from homebase.store.schema import migrations


class TooNew(BadInput):
    """It was written by a later version of Homebase, and is left as it is."""


class Database:
    def __init__(self, folder: HomeFolder) -> None:
        self.path = path = folder.database
        self._folder, self._local = folder, threading.local()
        try:
            folder.locks.mkdir(mode=0o700, exist_ok=True)
            with FileLock(folder.locks / "migrate"):
                if not path.exists():  # it holds the family's messages, so it is theirs alone to read
                    os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
                elif not path.stat().st_size and backups.newest_first(folder):
                    raise sqlite3.DatabaseError("it is empty")  # SQLite would take it for a new one
                self._migrate()
                self._file = path.stat().st_ino
        except sqlite3.OperationalError as error:
            raise HomebaseError(f"I can't open {path}: {error}.") from None
        except sqlite3.DatabaseError as error:
            raise BadInput(f"{path} is damaged ({error}). {backups.how_to_restore(folder)}") from None
        except OSError as error:
            raise HomebaseError(f"I can't write to {path.parent}: {error.strerror}.") from None
        folder.make_private()

    def _migrate(self) -> None:
        connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS)
        try:
            db = sqlite_utils.Database(connection, execute_plugins=False)
            pending, applied = migrations.pending(db), migrations.applied(db)
            if {done.name for done in applied} - _known_migrations():
                raise TooNew(f"{self.path} was written by a newer Homebase. Upgrade to open it.")
            if pending and applied:
                self._back_up_before(pending[0].name)
            if pending:
                db.enable_wal()
                migrations.apply(db)
        finally:
            connection.close()

    def _back_up_before(self, migration: str) -> None:
        from homebase.store.packing import pack_rolling  # needed once for each upgrade

        target = self._folder.backups / f"before-{migration}.zip"
        pack_rolling(self._folder, target, "before-", datetime.now(UTC))

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            self._local.connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
            self._local.connection.row_factory = sqlite3.Row
        connection: sqlite3.Connection = self._local.connection
        return connection

    @property
    def in_transaction(self) -> bool:
        return self._connection.in_transaction

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, with no other writer in between. May be nested."""
        connection = self._connection
        nested = connection.in_transaction
        # Restoring over a damaged file puts another in its place. This process still has the old one open.
        if not nested and self.path.stat().st_ino != self._file:
            raise HomebaseError(f"{self.path} was replaced. Start Homebase again.")
        try:
            # IMMEDIATE, because in WAL mode a read that becomes a write fails instead of waiting.
            connection.execute("SAVEPOINT inner" if nested else "BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            raise HomebaseError(f"I can't write to {self.path}: {error}. Try again in a moment.") from None
        try:
            yield
            connection.execute("RELEASE inner" if nested else "COMMIT")
        except BaseException:
            if connection.in_transaction:
                connection.execute("ROLLBACK TO inner" if nested else "ROLLBACK")
                if nested:
                    connection.execute("RELEASE inner")
            raise

    def execute(self, sql: str, *values: Any) -> sqlite3.Cursor:
        return self._connection.execute(sql, values)

    def rows(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        return self.execute(sql, *values).fetchall()

    def row(self, sql: str, *values: Any) -> sqlite3.Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def insert(self, table: str, /, **columns: Any) -> int:
        marks = ", ".join("?" * len(columns))
        cursor = self.execute(
            f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})", *columns.values()
        )
        return cursor.lastrowid or 0

    def get(self, key: str) -> str | None:
        row = self.row("SELECT value FROM meta WHERE key = ?", key)
        return row["value"] if row else None

    def set(self, key: str, value: str | None) -> None:
        if value is None:
            self.execute("DELETE FROM meta WHERE key = ?", key)
        else:
            self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)

    def close(self) -> None:
        """Close this thread's connection."""
        self._connection.close()
        del self._local.connection


def _known_migrations() -> set[str]:
    empty = sqlite_utils.Database(memory=True, execute_plugins=False)
    try:
        return {migration.name for migration in migrations.pending(empty)}
    finally:
        empty.close()
