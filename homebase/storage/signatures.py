"""The versions of the rules and of the list of people that were put in force."""

import json
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from homebase.storage.database import Records

Kind = Literal["people", "rules"]


class Signature(NamedTuple):
    id: int
    content: dict[str, Any]
    signed_by: str | None  # None: taken as found, in a demo home or on first use
    at: datetime


@lru_cache(maxsize=8)
def _signature(number: int, content: str, signed_by: str | None, at: str) -> Signature:
    """Every verdict reads the latest ones. They are shared, so `content` is never changed in place."""
    return Signature(number, json.loads(content), signed_by, datetime.fromisoformat(at))


class Signatures(Records):
    def latest(self, kind: Kind, *, by_a_person: bool = False) -> Signature | None:
        signed = "AND signed_by IS NOT NULL" if by_a_person else ""
        query = f"SELECT id, content, signed_by, at FROM signatures WHERE kind = ? {signed} ORDER BY id DESC"
        row = self._db.row(f"{query} LIMIT 1", kind)
        return _signature(*row) if row else None

    def every(self, kind: Kind) -> list[Signature]:
        """Oldest first."""
        query = "SELECT id, content, signed_by, at FROM signatures WHERE kind = ? ORDER BY id"
        return [_signature(*row) for row in self._db.rows(query, kind)]

    def add(self, kind: Kind, content: dict[str, Any], by: str | None, now: datetime) -> int:
        return self._db.insert(
            "signatures", kind=kind, content=json.dumps(content), signed_by=by, at=now.isoformat()
        )
