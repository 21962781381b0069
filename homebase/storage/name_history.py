"""Who a name stood for, and when. Records hold today's names; the log keeps those of its own day."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from homebase.storage.database import Database
from homebase.storage.recovery import RecoverableList

_Changes = tuple[tuple[int, dict[str, str]], ...]
_CHANGES = TypeAdapter(_Changes, config={"defer_build": True})


class NameHistory(NamedTuple):
    # Oldest first: the number of the log entry that records a change, and each name before and after it.
    changes: _Changes = ()

    def identity(self, name: str) -> tuple[str, int]:
        """What tells the present holder of a name from everyone else. No rename changes it.

        It is their first name here, and the entry at which that came free if someone had it before.
        """
        for entry, renamed in reversed(self.changes):
            earlier = {new: old for old, new in renamed.items()}
            if name in renamed and name not in earlier:
                return name, entry
            name = earlier.get(name, name)
        return name, 0

    def today(self, name: str, entry: int) -> str:
        """What the person whom that log entry calls `name` is called now."""
        for since, renamed in self.changes:
            if entry < since:
                name = renamed.get(name, name)
        return name

    def former_names(self) -> dict[str, str]:
        """Each name that was given up, and what the last to give it up is called today."""
        return {old: self.today(old, entry - 1) for entry, renamed in self.changes for old in renamed}


@lru_cache(maxsize=4)
def _read(text: str) -> NameHistory:
    return NameHistory(_CHANGES.validate_json(text))


class Renames:
    def __init__(self, db: Database) -> None:
        self.saved = RecoverableList(db, "renames")

    def history(self) -> NameHistory:
        return _read(self.saved.get())

    def copied_history(self, home: Path) -> NameHistory:
        """Whom the names in that home's copy of the secrets stand for, when its database is lost."""
        try:
            return _read(self.saved.copy_in(home).decode())
        except (OSError, UnicodeError, ValidationError):
            return NameHistory()

    def note(self, renamed: dict[str, str], entry: int) -> None:
        self.saved.set(_CHANGES.dump_json((*self.history().changes, (entry, renamed))).decode())
