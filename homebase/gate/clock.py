"""A home's time, which never runs backwards unnoticed."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from homebase.common.times import stamp
from homebase.storage.database import Database

Clock = Callable[[], datetime]

SMALL_CORRECTION = timedelta(minutes=5)


def system_clock() -> datetime:
    return datetime.now(UTC)


class HomeClock:
    """Holds the computer's clock to the latest time that the home has seen.

    Both are in UTC, so daylight saving and travel are no jump. A clock that a caller supplies is believed.
    """

    def __init__(self, source: Clock, db: Database) -> None:
        self._source, self._db = source, db
        self.watched = source is system_clock

    @property
    def latest_seen(self) -> datetime | None:
        return self._db.moment("clock_seen") if self.watched else None

    def now(self) -> datetime:
        """After a small correction, time stands still until the clock has caught up."""
        seen, now = self.latest_seen, self._source()
        return seen if seen and now < seen <= now + SMALL_CORRECTION else now

    def went_back_from(self) -> datetime | None:
        """The latest time seen, while the clock is behind it by more than a small correction."""
        seen = self.latest_seen
        return seen if seen and seen > self._source() + SMALL_CORRECTION else None

    def remember(self, moment: datetime) -> None:
        self._db.set("clock_seen", stamp(moment))
