"""Chores, to-dos and reminders, as they were last stored. `View.tasks` has them as they stand today."""

import json
import sqlite3
from typing import Any

from homebase.common.records import Follows, Task
from homebase.common.repeats import skipping_no_month
from homebase.common.times import parse_moment
from homebase.storage.database import Records


def as_json(task: Task) -> dict[str, Any]:
    return vars(task) | {
        "due": task.due and task.due.isoformat(),
        "usual": task.usual and task.usual.isoformat(),
        "rotate": list(task.rotate),
        "follows": task.follows and vars(task.follows) | {"at": task.follows.at.isoformat()},
    }


def from_json(fields: dict[str, Any]) -> Task:
    due, usual, follows = (fields[name] for name in ("due", "usual", "follows"))
    due, usual, repeat = due and parse_moment(due), usual and parse_moment(usual), fields["repeat"]
    return Task(
        fields["id"],
        fields["title"],
        fields["assignee"],
        due,
        skipping_no_month(repeat, usual or due) if repeat and due else repeat,
        bool(fields["done"]),
        tuple(fields["rotate"]),
        usual,
        follows and Follows(**follows | {"at": parse_moment(follows["at"])}),
    )


def _task(row: sqlite3.Row) -> Task:
    return from_json(dict(row) | {name: json.loads(row[name]) for name in ("rotate", "follows")})


class Tasks(Records):
    def open(self) -> list[Task]:
        """Soonest first, then those with no date."""
        rows = self._db.rows("SELECT * FROM tasks WHERE NOT done ORDER BY due IS NULL, due, id")
        return list(map(_task, rows))

    def every(self) -> list[Task]:
        return list(map(_task, self._db.rows("SELECT * FROM tasks ORDER BY id")))

    def get(self, task_id: int) -> Task | None:
        row = self._db.row("SELECT * FROM tasks WHERE id = ?", task_id)
        return _task(row) if row else None

    def put(self, task: Task) -> int:
        """Store the task and return its id. Id 0 makes a new one."""
        fields = as_json(task)
        nested = {name: json.dumps(fields[name]) for name in ("rotate", "follows")}
        return self._db.put("tasks", task, due=fields["due"], usual=fields["usual"], **nested)

    def remove(self, task_id: int) -> None:
        self._db.execute("DELETE FROM tasks WHERE id = ?", task_id)
