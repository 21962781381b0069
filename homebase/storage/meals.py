"""The meal plan. A new dish is an entry of its own, which names those that it replaces.

Nothing is overwritten, so an undo brings the old dish back, and a secret dish displaces one only for those
who can see it.
"""

import json
import sqlite3
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from homebase.common.records import Meal
from homebase.storage.database import Records

_IN_A_DAY = ("breakfast", "lunch", "dinner")


class MealEntry(NamedTuple):
    meal: Meal
    replaces: list[int]
    removed: bool


def planned(entries: Sequence[MealEntry]) -> list[Meal]:
    """The meals that stand, in the order that they are eaten."""
    replaced = {number for entry in entries for number in entry.replaces}
    meals = (entry.meal for entry in entries if not entry.removed and entry.meal.id not in replaced)
    return sorted(meals, key=lambda meal: (meal.day, _IN_A_DAY.index(meal.sitting), meal.id))


def _meal(row: sqlite3.Row) -> Meal:
    return Meal(row["id"], date.fromisoformat(row["day"]), row["dish"], row["sitting"])


class Meals(Records):
    def entries(self, start: date, end: date) -> list[MealEntry]:
        """Secret, replaced and removed ones too. `end` is exclusive."""
        rows = self._db.rows("SELECT * FROM meals WHERE day >= ? AND day < ?", str(start), str(end))
        return [MealEntry(_meal(row), json.loads(row["replaces"]), bool(row["removed"])) for row in rows]

    def every(self) -> list[Meal]:
        return planned(self.entries(date.min, date.max))

    def get(self, number: int) -> Meal | None:
        row = self._db.row("SELECT * FROM meals WHERE id = ?", number)
        return _meal(row) if row else None

    def add(self, meal: Meal, replaces: Sequence[int] = ()) -> int:
        return self._db.put("meals", meal, day=str(meal.day), replaces=json.dumps(replaces))

    def mark(self, number: int, *, removed: bool) -> None:
        self._db.execute("UPDATE meals SET removed = ? WHERE id = ?", removed, number)

    def delete(self, number: int) -> None:
        self._db.execute("DELETE FROM meals WHERE id = ?", number)
