"""Promotions, demotions and grants, and what Homebase remembers from remarks."""

from dataclasses import astuple, dataclass
from datetime import datetime
from typing import Literal

from homebase.authority.grants import Grant
from homebase.authority.ladder import Scope, Trust
from homebase.common.errors import BadInput
from homebase.common.text import shorten
from homebase.declarations import Tier
from homebase.storage.database import Records

_SCOPE = "action = ? AND person = ? AND target = ?"


class TrustRecords(Records):
    def every(self) -> dict[Scope, Trust]:
        records = {}
        for row in self._db.rows("SELECT * FROM trust ORDER BY action, person, target"):
            scope = Scope(row["action"], row["person"], row["target"])
            records[scope] = Trust(scope, row["tier"] and Tier(row["tier"]), row["streak"], row["moved_by"])
        return records

    def put(self, trust: Trust, now: datetime) -> None:
        values = (*astuple(trust.scope), trust.tier, trust.streak, trust.moved_by, now.isoformat())
        self._db.execute("INSERT OR REPLACE INTO trust VALUES (?, ?, ?, ?, ?, ?, ?, NULL)", *values)

    def remove(self, scope: Scope) -> None:
        self._db.execute(f"DELETE FROM trust WHERE {_SCOPE}", *astuple(scope))

    def restart_count(self, scope: Scope) -> None:
        self._db.execute(f"UPDATE trust SET streak = 0 WHERE {_SCOPE}", *astuple(scope))

    def mark_used(self, scope: Scope, now: datetime) -> None:
        self._db.execute(f"UPDATE trust SET used_at = ? WHERE {_SCOPE}", now.isoformat(), *astuple(scope))

    def promotions(self) -> list[tuple[Scope, datetime, datetime | None]]:
        """Each promoted scope, when it was promoted and when it was last used."""
        return [
            (
                Scope(row["action"], row["person"], row["target"]),
                datetime.fromisoformat(row["moved_at"]),
                row["used_at"] and datetime.fromisoformat(row["used_at"]),
            )
            for row in self._db.rows("SELECT * FROM trust WHERE tier = 'DO'")
        ]


class GrantRecords(Records):
    def add(self, grant: Grant) -> None:
        grant.id = str(self._db.insert("grants", state=grant.state, data=""))
        self.save(grant)

    def save(self, grant: Grant) -> None:
        query = "UPDATE grants SET state = ?, data = ? WHERE id = ?"
        self._db.execute(query, grant.state, grant.model_dump_json(), grant.id)

    def get(self, grant_id: str) -> Grant:
        row = self._db.row("SELECT data FROM grants WHERE id = ?", str(grant_id))
        if row is None:
            raise BadInput(f"There is no grant {shorten(str(grant_id))!r}. `homebase grants` lists them.")
        return Grant.model_validate_json(row["data"])

    def having(self, state: str) -> list[Grant]:
        rows = self._db.rows("SELECT data FROM grants WHERE state = ? ORDER BY id", state)
        return [Grant.model_validate_json(row["data"]) for row in rows]


MemoryKind = Literal["keepsake", "late"]


@dataclass(frozen=True)
class Memory:
    """`value` is the words that pick out precious files, or the hours in which someone regrets messages."""

    id: int
    kind: MemoryKind
    person: str | None
    value: str
    words: str
    at: str


class MemoryRecords(Records):
    def every(self) -> list[Memory]:
        return [Memory(**row) for row in self._db.rows("SELECT * FROM memories ORDER BY id")]

    def add(self, kind: MemoryKind, person: str | None, value: str, words: str, now: datetime) -> None:
        self._db.insert("memories", kind=kind, person=person, value=value, words=words, at=now.isoformat())

    def remove(self, memory_id: int) -> None:
        self._db.execute("DELETE FROM memories WHERE id = ?", memory_id)
