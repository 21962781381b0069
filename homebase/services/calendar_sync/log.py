"""A sync's entries in the log. A long run logs in batches, so each change is first noted in the database."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from homebase.common.text import counted
from homebase.gate.context import HomeContext
from homebase.services import UNLOGGED_SYNC
from homebase.storage.mail import HOMEBASE


class SyncLog:
    """Only the holder of the sync's lock may note or flush."""

    def __init__(self, context: HomeContext, adult: str | None = None) -> None:
        self._context, self._db, self._adult = context, context.store.db, adult

    def unlogged(self) -> list[str]:
        changes: list[str] = json.loads(self._db.get(UNLOGGED_SYNC) or "[]")
        return changes

    def note(self, change: str) -> None:
        with self._noted() as changes:
            changes.append(change)

    def amend(self, change: str | None) -> None:
        """Replace the latest note, or withdraw it."""
        with self._noted() as changes:
            changes[-1:] = [change] if change else []

    def flush(self) -> None:
        if not self.unlogged():
            return
        with self._noted() as changes:
            several = len(changes) > 1
            summary = f"Synced {counted(len(changes), 'event')}." if several else changes[0]
            self.append(summary, {"changes": changes} if several else None)
            changes.clear()

    def append(self, summary: str, args: dict[str, list[str]] | None = None) -> None:
        # Children may read an entry that names no person, and these hold the titles of events.
        self._context.log("sync", summary, self._adult, person=HOMEBASE, action="calendar.sync", args=args)

    @contextmanager
    def _noted(self) -> Iterator[list[str]]:
        with self._db.transaction():
            yield (changes := self.unlogged())
            self._db.set(UNLOGGED_SYNC, json.dumps(changes) if changes else None)
