"""Staying inside ntfy's limits, across every process of a home.

A server allows each address 60 requests at once and then one every 5 seconds. Phones on the home's network
share that address, so Homebase takes two thirds of the first and half of the second.
"""

import json
from dataclasses import asdict, dataclass
from datetime import datetime

from homebase.storage.database import Database

BURST = 40
REFILL_SECONDS = 10
_KEPT_FOR_NEWS = 20  # polling never uses these up
_LONGEST_REST = 300
_KEY = "phone_pace"


@dataclass
class RateLimit:
    """Times are seconds on the home's clock."""

    now: float
    allowance: float = BURST
    polled_at: float = 0
    rest_until: float = 0
    faults: int = 0
    trouble: str | None = None

    @classmethod
    def load(cls, db: Database, moment: datetime) -> "RateLimit":
        now, saved = moment.timestamp(), db.get(_KEY)
        pace = cls(**json.loads(saved)) if saved else cls(now)
        if now < pace.now:  # the clock was put back, which must not become a long silence
            pace.polled_at = pace.rest_until = 0
        pace.allowance = min(BURST, pace.allowance + max(0, now - pace.now) / REFILL_SECONDS)
        pace.now = now
        return pace

    def save(self, db: Database) -> None:
        db.set(_KEY, json.dumps(asdict(self)))

    @staticmethod
    def reset(db: Database) -> None:
        db.set(_KEY, None)

    def allows(self, requests: int) -> bool:
        return self.now >= self.rest_until and self.allowance >= requests

    def allows_poll(self, every: float) -> bool:
        return self.allows(_KEPT_FOR_NEWS + 1) and self.now - self.polled_at >= every

    @property
    def recent_trouble(self) -> str | None:
        """A fault that lasts is met again after each rest."""
        return self.trouble if self.now < self.rest_until + _LONGEST_REST else None

    def note_success(self) -> None:
        self.faults, self.trouble = 0, None

    def note_fault(self, trouble: str) -> None:
        self.rest_until = self.now + min(REFILL_SECONDS * 2 ** min(self.faults, 10), _LONGEST_REST)
        self.faults, self.trouble = self.faults + 1, trouble
