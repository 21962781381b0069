"""The log's hash chain: sealing an entry to the one before, and finding where that no longer holds."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from homebase.storage.database import Database

_PAGE = 500


class Link(NamedTuple):
    number: int
    hash: str


START = Link(0, "0" * 64)


class Chain:
    def __init__(self, db: Database, columns: Sequence[str]) -> None:
        self._db, self._sealed = db, [column for column in columns if column != "hash"]

    def extend(self, row: dict[str, Any]) -> None:
        """Within a transaction, number the row, seal it and store it."""
        end = self.end()
        row |= {"id": end.number + 1, "previous": end.hash}
        row["hash"] = self._hash(row)
        self._db.insert("log", **row)
        self._db.set("log_head", f"{row['id']} {row['hash']}")

    def end(self) -> Link:
        """Where the next entry joins on. If the head was lost or wound back, a gap keeps that in sight."""
        [(last,)] = self._db.rows("SELECT coalesce(max(id), 0) FROM log")
        head = self._head()  # read second, so that another writer can only put it ahead
        return head if head.number >= last else Link(last + 1, START.hash)

    def first_break(self) -> str | None:
        with self._db.snapshot():
            last = START
            for row in self._rows():
                if problem := self._fault_in(row, last):
                    return problem
                last = Link(row["id"], row["hash"])
            return self._fault_at_the_end(last) or self._steps_without_entries()

    def _head(self) -> Link:
        """The last entry's number and hash, kept apart so that cutting off the end shows."""
        number, _, digest = str(self._db.get("log_head")).partition(" ")
        return Link(int(number), digest) if number.isdecimal() else START

    def _hash(self, row: dict[str, Any] | sqlite3.Row) -> str:
        content = [row[column] for column in self._sealed]
        return hashlib.sha256(json.dumps(content, default=repr).encode()).hexdigest()

    def _rows(self) -> Iterator[sqlite3.Row]:
        after = -(2**63)
        while rows := self._db.rows("SELECT * FROM log WHERE id > ? ORDER BY id LIMIT ?", after, _PAGE):
            yield from rows
            after = rows[-1]["id"]

    def _fault_in(self, row: sqlite3.Row, last: Link) -> str | None:
        number, sealed = last.number + 1, row["hash"] == self._hash(row)
        if sealed and (row["id"], row["previous"]) == (number, last.hash):
            return None
        moved = self._db.row("SELECT id FROM log WHERE previous = ? AND id != ?", last.hash, number)
        if moved and last != START:
            return f"Entry {number} is out of order: it now stands as entry {moved['id']}."
        if row["id"] > number:
            return f"Entry {number} is missing."
        if row["id"] < number:
            return f"Entry {row['id']} was put in before the first."
        # If this entry is as it was written, the one before was changed and given a new hash.
        return _changed(last.number if sealed and last != START else number)

    def _fault_at_the_end(self, last: Link) -> str | None:
        head = self._head()
        if head == last:
            return None
        if head.number > last.number:
            return f"The entries from {last.number + 1} to {head.number} are missing."
        if head.number == last.number:
            return _changed(last.number)
        if head == START:
            return f"The record of where the log ends is gone, so entries after {last.number} may be missing."
        return f"Entry {head.number + 1} was not written by Homebase."

    def _steps_without_entries(self) -> str | None:
        """The rest of the database still knows of entries that went along with the head."""
        if step := self._db.row(
            """SELECT id FROM steps WHERE NOT EXISTS (
                SELECT 1 FROM log WHERE step = CAST(steps.id AS TEXT)
                AND (steps.outcome != 'done' OR +log.outcome = 'done')) LIMIT 1"""
        ):
            return f"The entries for step {step['id']} are missing."
        if self.end() == START and self._db.row("SELECT 1 FROM pins"):
            return "Every entry is missing."
        return None


def _changed(number: int) -> str:
    return f"Entry {number} was changed after it was written."
