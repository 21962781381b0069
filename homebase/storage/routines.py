"""Routines, the runs that have been claimed, and news that its reader has not been told yet."""

import sqlite3
from datetime import date, datetime
from typing import NamedTuple

from homebase.common.records import Routine
from homebase.common.repeats import skipping_no_month
from homebase.common.times import DAY, stamp
from homebase.storage.database import Records


def _routine(row: sqlite3.Row) -> Routine:
    start, since = datetime.fromisoformat(row["start"]), datetime.fromisoformat(row["since"])
    repeat = skipping_no_month(row["repeat"], start)
    return Routine(row["id"], row["person"], row["request"], repeat, start, since, row["paused_by"])


class RoutineRecords(Records):
    def every(self) -> list[Routine]:
        return list(map(_routine, self._db.rows("SELECT * FROM routines ORDER BY id")))

    def get(self, routine_id: int) -> Routine | None:
        return next((routine for routine in self.every() if routine.id == routine_id), None)

    def put(self, routine: Routine) -> int:
        """Store the routine and return its id. Id 0 makes a new one."""
        return self._db.put("routines", routine, start=routine.start.isoformat(), since=stamp(routine.since))

    def remove(self, routine_id: int) -> None:
        self._db.execute("DELETE FROM routines WHERE id = ?", routine_id)


class Runs(Records):
    """One row for each time that a job has run. The row's uniqueness is what makes it once."""

    def claim(self, job: str, occasion: str, now: datetime) -> bool:
        """True for the one caller that may do it. Call this in the transaction that stores the work."""
        query = "INSERT OR IGNORE INTO runs VALUES (?, ?, ?)"
        return self._db.execute(query, job, occasion, stamp(now)).rowcount == 1

    def claimed(self, job: str, occasion: str) -> bool:
        return bool(self._db.row("SELECT 1 FROM runs WHERE job = ? AND occasion = ?", job, occasion))

    def ran_between(self, job: str, first: date, last: date, since: datetime | None = None) -> bool:
        """For a job whose occasions are days, or times on them. A run made before `since` does not count."""
        query = "SELECT 1 FROM runs WHERE job = ? AND occasion >= ? AND occasion < ? AND at >= ?"
        days = first.isoformat(), (last + DAY).isoformat()
        return bool(self._db.row(query, job, *days, stamp(since) if since else ""))

    def forget_reminders_after(self, moment: datetime) -> None:
        """Those that were given while the clock was ahead are owed again at their true time."""
        query = "DELETE FROM runs WHERE at > ? AND (job LIKE 'task %' OR job LIKE 'event %')"
        self._db.execute(query, stamp(moment))


class Item(NamedTuple):
    """How a step ended, to be worded when it is told; or else some ready `text`."""

    id: int
    person: str
    step: str | None
    text: str | None


class News(Records):
    def add(self, person: str, *, step: str | None = None, text: str | None = None) -> None:
        self._db.insert("news", person=person, step=step, text=text)

    def untold(self) -> list[Item]:
        return [Item(*row) for row in self._db.rows("SELECT id, person, step, text FROM news ORDER BY id")]

    def take(self, item: Item) -> bool:
        """True for the one caller that may tell it. Call this in the transaction that does."""
        return self._db.execute("DELETE FROM news WHERE id = ?", item.id).rowcount == 1
