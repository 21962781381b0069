"""Waiting for SQLite's write lock. Homebase's own long changes are waited out; another program's are not."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from homebase.common.errors import StorageError
from homebase.household.folder import HomeFolder
from homebase.storage.damage import BUSY_SECONDS, code_of

TRY_SECONDS = 1.0  # that SQLite waits each time
_TRIES_FOR_OTHERS, _TRIES_FOR_HOMEBASE = BUSY_SECONDS, 600
_STILL_BUSY = (
    "Another Homebase window or command has been making one change for ten minutes. "
    "Let it finish, or close it, and try again."
)


class WriteLock:
    def __init__(self, folder: HomeFolder) -> None:
        self._marker = folder.locks / "writing"  # locked too, since SQLite does not say who holds its lock

    @contextmanager
    def held(self) -> Iterator[None]:
        """Show other processes that it is Homebase that is writing. If that fails, the change goes ahead."""
        from filelock import FileLock  # slow to import, and a command that only reads locks nothing

        with ExitStack() as held:
            with suppress(OSError):
                held.enter_context(FileLock(self._marker).acquire(timeout=TRY_SECONDS, poll_interval=0.001))
            yield

    def waiting(self, statement: Callable[[], sqlite3.Cursor]) -> sqlite3.Cursor:
        """Run it, again and again while the database is busy."""
        ours = others = 0
        while ours < _TRIES_FOR_HOMEBASE:
            try:
                return statement()
            except sqlite3.OperationalError as error:
                if code_of(error) != sqlite3.SQLITE_BUSY or others >= _TRIES_FOR_OTHERS:
                    raise
            if self._is_homebase_writing():
                ours += 1
            else:
                others += 1
        raise StorageError(_STILL_BUSY)

    def _is_homebase_writing(self) -> bool:
        from filelock import FileLock, Timeout

        try:
            with FileLock(self._marker, timeout=0):
                return False
        except OSError as error:
            return isinstance(error, Timeout)
