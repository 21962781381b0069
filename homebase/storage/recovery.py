"""Lists that must outlast the database: each has a copy in `.recovery/`, which a restore goes by."""

from contextlib import suppress
from pathlib import Path

from homebase.common.disk.writing import write_atomically
from homebase.storage.database import Database


class RecoverableList:
    """The JSON text of one list, kept in the database under `key`."""

    def __init__(self, db: Database, key: str) -> None:
        self._db, self._key, self._copy = db, key, f".recovery/{key}.json"

    def get(self) -> str:
        return self._db.get(self._key) or "[]"

    def set(self, text: str) -> None:
        with self._db.transaction():
            self._db.set(self._key, text)
            write_atomically(self._db.path.parent / self._copy, text)

    def copy_in(self, home: Path) -> bytes:
        """Raises OSError if that home folder has no copy."""
        return (home / self._copy).read_bytes()

    def keep_copy(self) -> None:
        """Write the copy if it is missing or behind, as after an upgrade or a restore."""
        with suppress(OSError):
            if self.copy_in(self._db.path.parent) == self.get().encode():
                return
        with self._db.transaction():
            write_atomically(self._db.path.parent / self._copy, self.get())
