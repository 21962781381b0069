"""The audit log: append-only, with each entry's hash covering the one before."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from datetime import date, datetime
from typing import Any

from homebase.authority.steps import Step
from homebase.common.text import fold
from homebase.storage.database import Database
from homebase.storage.log_chain import Chain
from homebase.storage.log_index import LogIndex

_PAGE = 500
_BEYOND = 2**62  # any entry's number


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

    def searchable(self) -> str:
        args = json.dumps(self.args, ensure_ascii=False) if self.args else None
        parts = (self.words, self.summary, self.because, args, self.action, self.person, self.decided_by)
        return fold(" ".join(map(str, filter(None, (*parts, self.outcome, self.verdict, self.kind)))))

    def mentions(self, words: str) -> bool:
        text = self.searchable()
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
        self._db, self._chain, self._index = db, Chain(db, COLUMNS), LogIndex(db)

    def append(
        self, kind: str, now: datetime, *, args: dict[str, Any] | None = None, **columns: str | None
    ) -> None:
        row = dict.fromkeys(COLUMNS) | columns | {"at": now.isoformat(timespec="seconds"), "kind": kind}
        row["args"] = None if args is None else json.dumps(args, ensure_ascii=False)
        with self._db.transaction():
            self._chain.extend(row)
            self._index.add((entry.id, entry.searchable()) for entry in self._unindexed())

    def _unindexed(self) -> Iterator[Entry]:
        behind = self._index.behind(len(self))
        first, query = behind.start, f"SELECT * FROM log WHERE id >= ? AND id < ? ORDER BY id LIMIT {_PAGE}"
        while first < behind.stop and (rows := self._db.rows(query, first, behind.stop)):
            yield from map(_entry, rows)
            first = rows[-1]["id"] + 1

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

    def newest_first(
        self, *, words: str = "", since: date | None = None, **equal: str | None
    ) -> Iterator[Entry]:
        """The entries from the day `since` whose columns equal the values given.

        `words` skips most of those that do not mention them, but not all: check what comes.
        """
        wanted = {column: value for column, value in equal.items() if value is not None}
        day = since.isoformat() if since else ""
        where = " AND ".join([*(f"{column} = ?" for column in wanted), "+at >= ? AND id >= ? AND id < ?"])
        # A page at a time: an open cursor would pin this connection to an old snapshot.
        query = f"SELECT * FROM log WHERE {where} ORDER BY id DESC LIMIT {_PAGE}"
        hints = [] if "step" in wanted else [words, *wanted.values()]
        for span in self._index.spans(" ".join(hints), self._from(day)):
            before = span.stop
            while rows := self._db.rows(query, *wanted.values(), day, span.start, before):
                yield from map(_entry, rows)
                before = rows[-1]["id"] if len(rows) == _PAGE else span.start

    def latest_of(self, step: str) -> int | None:
        """The number of a step's latest outcome; or of its latest attempt, if it has no outcome yet."""
        query = (
            "SELECT id FROM log WHERE step = ? AND kind IN ('outcome', 'attempt') "
            "ORDER BY kind = 'outcome' DESC, id DESC LIMIT 1"
        )
        return next((row["id"] for row in self._db.rows(query, step)), None)

    def _from(self, day: str) -> range:
        """The numbers that entries from that day on can have, even if the clock has jumped."""
        if not day:
            return range(-_BEYOND, _BEYOND)
        [(first,)] = self._db.rows("SELECT min(id) FROM log INDEXED BY log_by_time WHERE at >= ?", day)
        return range(_BEYOND if first is None else first, _BEYOND)

    def first_break(self) -> str | None:
        """What is wrong with the chain, or None if it is intact."""
        return self._chain.first_break()
