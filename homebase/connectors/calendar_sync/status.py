"""Whether each calendar server or feed last synced: when to try again, and what to say of a stale copy."""

import re
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import BaseModel, Field

from homebase.common.errors import HomebaseError
from homebase.common.text import counted
from homebase.connectors.calendar_sync.state import FOLDER, Saved

CALDAV = ""  # the source that is no feed

_CALDAV_INTERVAL, _FEED_INTERVAL = timedelta(minutes=5), timedelta(hours=1)
_LONGEST_BACK_OFF = 60  # minutes
_STALE = timedelta(hours=6)


class Source(BaseModel, defer_build=True):
    name: str
    tried: datetime | None = None
    succeeded: datetime | None = None
    failures: int = 0
    error: str | None = None
    warnings: list[str] = []  # about single events, from the last run that finished
    folder: str = ""  # CalDAV: the folder's fingerprint when it was last pushed
    validators: dict[str, str] = {}  # a feed: the headers that make its GET conditional
    empty_since: datetime | None = None  # a feed: when its events first all vanished

    @property
    def label(self) -> str:
        return "The shared calendar" if self.name == CALDAV else f"The feed “{self.name}”"

    def is_due(self, now: datetime) -> bool:
        wait = _CALDAV_INTERVAL if self.name == CALDAV else _FEED_INTERVAL
        if self.failures:
            wait = timedelta(minutes=min(2 ** (self.failures - 1), _LONGEST_BACK_OFF))
        # A clock that was put back must not stop sync until it has caught up.
        return not self.tried or not timedelta() <= now - self.tried < wait

    def succeed(self, now: datetime, warnings: list[str]) -> None:
        self.tried, self.succeeded, self.failures, self.error = now, now, 0, None
        # These are shown to people from whom some events are kept, so they name none.
        self.warnings = [re.sub("“.*”", "an event", warning) for warning in warnings]
        self.empty_since = None

    def fail(self, now: datetime, error: str) -> None:
        self.tried, self.failures, self.error = now, self.failures + 1, error

    def staleness(self, now: datetime) -> str | None:
        """Why the copy may be behind, and by how much."""
        copy = f"My copy is {_age(now - self.succeeded)} old." if self.succeeded else "I have no copy yet."
        if self.error:
            return f"{self.label} could not be synced. {self.error} {copy}"
        if not self.succeeded or now - self.succeeded > _STALE:
            return f"{self.label} has not been synced lately. {copy} Run `homebase calendar sync`."
        return None


class SyncStatus(Saved):
    file_name = "health.json"
    sources: dict[str, Source] = Field(default_factory=dict)
    conflicts: int = 0

    def of(self, name: str) -> Source:
        return self.sources.setdefault(name, Source(name=name))


def sync_notices(home: Path, now: datetime) -> list[str]:
    """What someone who reads the calendar should know about its sources."""
    if not (home / FOLDER).exists():  # it has never synced, so no model need be built to read that
        return []
    try:
        status = SyncStatus.load(home)
    except HomebaseError as error:
        return [str(error)]
    notices = [stale for source in status.sources.values() if (stale := source.staleness(now))]
    if status.conflicts:
        events = counted(status.conflicts, "event")
        notices.append(f"{events} changed both here and on the server. See `homebase calendar conflicts`.")
    for source in status.sources.values():
        more = f" ({len(source.warnings) - 1} more in `homebase calendar sync`.)" * (len(source.warnings) > 1)
        notices += [f"{source.label}: {warning}{more}" for warning in source.warnings[:1]]
    return notices


def _age(age: timedelta) -> str:
    minutes = max(age // timedelta(minutes=1), 1)
    if minutes < 120:
        return counted(minutes, "minute")
    return counted(minutes // 60, "hour") if minutes < 48 * 60 else counted(age.days, "day")
