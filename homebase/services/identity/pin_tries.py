"""Counting wrong tries at a PIN, and how long each makes the next one wait."""

import json
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from homebase.common.disk.writing import write_atomically
from homebase.storage.database import Database

_FREE_MISSES = 5
_FIRST_WAIT = 30
_LONGEST_WAIT = 900


@dataclass(frozen=True)
class Tries:
    """Times are seconds on the computer's own clock, since `--now` must not shorten a wait."""

    misses: int = 0
    missed_at: float | None = None
    restarted_at: float | None = None  # when the clock was first found to be behind `missed_at`

    def as_of(self, now: float) -> "Tries":
        """A clock that went back starts the wait again: neither sooner over, nor years long."""
        return replace(self, restarted_at=now) if now < self._waiting_since(now) else self

    def wait(self, now: float) -> float:
        """The seconds left before another try."""
        if self.misses < _FREE_MISSES:
            return 0
        length: int = min(_FIRST_WAIT * 2 ** (self.misses - _FREE_MISSES), _LONGEST_WAIT)
        return max(self._waiting_since(now) + length - now, 0)

    def _waiting_since(self, now: float) -> float:
        missed_at = self.missed_at or 0
        return missed_at if now >= missed_at or self.restarted_at is None else self.restarted_at


class Tally:
    """Each person's tries, kept beside their PIN."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, name: str) -> Tries:
        row = self._db.row("SELECT misses, missed_at FROM pins WHERE person = ?", name)
        restarted = self._db.get(f"pin_wait {name}")
        return Tries(row[0], row[1], float(restarted) if restarted else None) if row else Tries()

    def keep(self, name: str, tries: Tries) -> None:
        with self._db.transaction():
            query = "UPDATE pins SET misses = ?, missed_at = ? WHERE person = ?"
            self._db.execute(query, tries.misses, tries.missed_at, name)
            self._db.set(f"pin_wait {name}", str(tries.restarted_at) if tries.restarted_at else None)


class TallyInFile(Tally):
    """For a database that is a passing copy, where a count would be thrown away."""

    def __init__(self, db: Database, path: Path) -> None:
        super().__init__(db)
        self._path = path

    def of(self, name: str) -> Tries:
        kept = self._read().get(name)
        return Tries(*kept) if kept else super().of(name)

    def keep(self, name: str, tries: Tries) -> None:
        write_atomically(self._path, json.dumps(self._read() | {name: astuple(tries)}))

    def _read(self) -> dict[str, tuple[int, float | None, float | None]]:
        with suppress(FileNotFoundError, ValueError):
            return dict(json.loads(self._path.read_bytes()))
        return {}
