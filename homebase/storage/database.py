"""One SQLite file, shared by every thread and process of a home."""

import atexit
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from functools import partial
from typing import Any, TypeVar

from homebase.common.disk.journal import Journal
from homebase.common.errors import BadInput, HomebaseError, StorageError, explain, why_refused
from homebase.household.folder import HomeFolder
from homebase.storage.damage import BUSY_SECONDS, damage_shown_by, damaged, diagnose
from homebase.storage.migrations import applied_migrations, is_up_to_date
from homebase.storage.write_lock import TRY_SECONDS, WriteLock

T = TypeVar("T")

_SMALLEST_PAGE = 512


_open: "weakref.WeakSet[Database]" = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    """Closing moves SQLite's -wal file into the database, which the next command would otherwise wait for."""
    for database in list(_open):
        with suppress(sqlite3.Error):
            database.close()


class _InThisThread(threading.local):
    connection: sqlite3.Connection | None = None
    writing = False
    failure: HomebaseError | None = None  # what has doomed the transaction that it is in


class Database:
    def __init__(self, folder: HomeFolder) -> None:
        self.path = folder.database
        self._folder, self._local, self._write_lock = folder, _InThisThread(), WriteLock(folder)
        self.journal = Journal(folder.root, folder.journal, folder.locks, self)
        # SQLite takes an emptied file for a new one. This marker tells it from a set-up that was cut off.
        self._setting_up = folder.locks / "setting-up"
        try:
            folder.locks.mkdir(mode=0o700, exist_ok=True)
            self._file = self._inode_if_ready() or self._prepare()
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise diagnose(error, folder, BadInput if damage_shown_by(error) else HomebaseError) from None
        except OSError as error:
            raise HomebaseError(f"I can't write to {folder.root}: {why_refused(error)}") from None
        _open.add(self)
        folder.make_private()
        if self.journal.left_open():  # a transaction first takes back what a killed one did to files
            with suppress(HomebaseError), self.transaction():
                pass

    def _inode_if_ready(self) -> int | None:
        """None unless the database is there and in the present format, so that opening it takes no lock."""
        with suppress(OSError, sqlite3.Error, UnicodeDecodeError):
            inode, existing = self.path.stat().st_ino, f"{self.path.absolute().as_uri()}?mode=rw"
            with closing(sqlite3.connect(existing, timeout=TRY_SECONDS, uri=True)) as connection:
                if is_up_to_date(applied_migrations(connection)) and not self._setting_up.exists():
                    return inode
        return None

    def _prepare(self) -> int:
        """Create or upgrade the database, one process at a time. Returns its inode."""
        from filelock import FileLock

        with FileLock(self._folder.locks / "migrate"):
            if not self.path.exists():
                self._setting_up.touch(mode=0o600)
                self.path.touch(mode=0o600)  # SQLite gives its -wal and -shm files the same mode
            elif self.path.stat().st_size < _SMALLEST_PAGE and not self._setting_up.exists():
                raise damaged(self._folder, "it is empty or cut short")
            with closing(sqlite3.connect(self.path, timeout=BUSY_SECONDS)) as connection:
                if not is_up_to_date(applied := applied_migrations(connection)):
                    from homebase.storage.migrations.upgrade import upgrade

                    upgrade(connection, self._folder, applied)
            if self._setting_up.exists():
                self._setting_up.unlink()
            return self.path.stat().st_ino

    @property
    def _connection(self) -> sqlite3.Connection:
        if self._local.connection is None:
            self._local.connection = self._explained(self._connect)
        return self._local.connection

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=TRY_SECONDS, isolation_level=None)
        connection.row_factory = sqlite3.Row
        # In KiB; every thread has a connection.
        self._write_lock.waiting(partial(connection.execute, "PRAGMA cache_size = -256"))
        return connection

    def _explained(self, work: Callable[[], T]) -> T:
        """Call `work`, turning SQLite's errors into a StorageError that says what to do."""
        if self._local.failure:  # SQLite may have rolled back, and would now commit each statement alone
            raise self._local.failure
        try:
            return work()
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError, StorageError):
            raise  # the first two are the statement's fault
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            failure = diagnose(error, self._folder)
            self._local.failure = failure if self._local.writing else None
            raise failure from error

    @property
    def in_transaction(self) -> bool:
        return self._connection.in_transaction

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, with no other writer in between. May be nested."""
        nested = self.in_transaction
        # Restoring over a damaged file puts another in its place. This process still has the old one open.
        if not nested and self.path.stat().st_ino != self._file:
            raise HomebaseError(f"{self.path} was replaced. Start Homebase again.")
        # IMMEDIATE, because in WAL mode a read that becomes a write fails instead of waiting.
        self.execute("SAVEPOINT inner" if nested else "BEGIN IMMEDIATE")
        commit = partial(self.execute, "RELEASE inner" if nested else "COMMIT")
        with self._inner() if nested else self._outer(), self.journal.guarding(nested=nested, commit=commit):
            yield

    @contextmanager
    def _outer(self) -> Iterator[None]:
        try:
            self._local.writing = True
            with self._write_lock.held():
                yield
        except OSError as error:
            raise HomebaseError(explain(error)) from error
        finally:
            self._local.writing, self._local.failure = False, None
            if self.in_transaction:  # on a full disk, SQLite may have rolled it all back already
                self.execute("ROLLBACK")

    @contextmanager
    def _inner(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            if self.in_transaction:
                self.execute("ROLLBACK TO inner")
                self.execute("RELEASE inner")
            raise

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Several reads of one moment. It keeps no writer waiting, so write nothing within it."""
        self.execute("SAVEPOINT snapshot")
        try:
            yield
        finally:
            with suppress(StorageError):  # a failure within it may have ended it, and is the one to report
                self.execute("RELEASE snapshot")

    def execute(self, sql: str, *values: Any) -> sqlite3.Cursor:
        return self._explained(lambda: self._run(sql, values))

    def rows(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        return self._explained(lambda: self._run(sql, values).fetchall())

    def _run(self, sql: str, values: tuple[Any, ...]) -> sqlite3.Cursor:
        return self._write_lock.waiting(partial(self._connection.execute, sql, values))

    def row(self, sql: str, *values: Any) -> sqlite3.Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def insert(self, table: str, /, **columns: Any) -> int:
        return self._store("INSERT", table, columns)

    def put(self, table: str, record: Any, /, **columns: Any) -> int:
        """Store a dataclass as a row and return its id. Id 0 makes a new one. `columns` replace fields."""
        return self._store("REPLACE", table, vars(record) | {"id": record.id or None} | columns)

    def _store(self, verb: str, table: str, columns: dict[str, Any]) -> int:
        query = f"{verb} INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        return self.execute(query, *columns.values()).lastrowid or 0

    def get(self, key: str) -> str | None:
        row = self.row("SELECT value FROM meta WHERE key = ?", key)
        return row["value"] if row else None

    def moment(self, key: str) -> datetime | None:
        return datetime.fromisoformat(text) if (text := self.get(key)) else None

    def set(self, key: str, value: str | None) -> None:
        if value is None:
            self.execute("DELETE FROM meta WHERE key = ?", key)
        else:
            self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)

    def close(self) -> None:
        """Close this thread's connection, if it has one."""
        if self._local.connection:
            self._local.connection.close()
        self._local.connection = None


class Records:
    """The base of each class that reads and writes one kind of record."""

    def __init__(self, db: Database) -> None:
        self._db = db
