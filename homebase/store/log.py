"""The audit log: append-only, with each entry's hash covering the one before."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Any

from homebase.authority.steps import Step
from homebase.store.chain import Chain
from homebase.store.database import Database
from homebase.text import fold


@dataclass(frozen=True)
class Entry:
    """`kind` is attempt, verdict, approval or outcome for a step; other kinds record changes of authority."""

    id: int
    at: str
    kind: str
    step: str | None
    person: str | None  # who asked
    origin: str | None
    words: str | None
    action: str | None
    args: dict[str, Any] | None
    judgment: str | None
    verdict: str | None
    outcome: str | None
    decided_by: str | None
    because: str | None
    summary: str | None
    previous: str
    hash: str

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def mentions(self, words: str) -> bool:
        args = json.dumps(self.args, ensure_ascii=False) if self.args else None
        parts = (self.words, self.summary, self.because, args, self.action, self.person, self.decided_by)
        text = fold(" ".join(filter(None, (*parts, self.outcome, self.verdict, self.kind))))
        return all(word in text for word in fold(words).split())


COLUMNS = [field.name for field in fields(Entry)]


def _entry(row: sqlite3.Row) -> Entry:
    try:
        args = json.loads(row["args"] or "null")
    except ValueError:  # a log that was tampered with must still be readable
        args = {"unreadable": str(row["args"])}
    return Entry(**{column: row[column] for column in COLUMNS} | {"args": args})


class AuditLog:
    def __init__(self, db: Database) -> None:
        self._db, self._chain = db, Chain(db, COLUMNS)

    def append(
        self, kind: str, now: datetime, *, args: dict[str, Any] | None = None, **columns: str | None
    ) -> None:
        row = dict.fromkeys(COLUMNS) | columns | {"at": now.isoformat(timespec="seconds"), "kind": kind}
        row["args"] = None if args is None else json.dumps(args, ensure_ascii=False)
        with self._db.transaction():
            self._chain.extend(row)

    def record(
        self, kind: str, step: Step, now: datetime, *, by: str | None = None, note: str | None = None
    ) -> None:
        """An entry about a step. Each stands alone, so that any one line of an export tells its story."""
        attempt = kind == "attempt"
        self.append(
            kind,
            now,
            step=step.id,
            person=step.person,
            origin=step.origin,
            words=step.words,
            action=step.action,
            args=step.args,
            judgment=step.judgment,
            verdict=None if attempt else step.verdict,
            outcome=step.outcome if kind == "outcome" else None,
            decided_by=by or ", ".join(sorted(step.approved_by)) or None,
            because=note or (None if attempt else step.because),
            summary=step.preview.summary if step.preview else None,
        )

    def __len__(self) -> int:
        return self._chain.end().number

    def newest_first(self, **equal: str | None) -> Iterator[Entry]:
        """The entries whose columns equal the values given."""
        wanted = {column: value for column, value in equal.items() if value is not None}
        where = " AND ".join(f"{column} = ?" for column in wanted) or "1"
        before = 2**62
        # A page at a time: an open cursor would pin this connection to an old snapshot.
        query = f"SELECT * FROM log WHERE {where} AND id < ? ORDER BY id DESC LIMIT 500"
        while rows := self._db.rows(query, *wanted.values(), before):
            yield from map(_entry, rows)
            before = rows[-1]["id"]

    def first_break(self) -> str | None:
        """What is wrong with the chain, or None if it is intact."""
        return self._chain.first_break()
