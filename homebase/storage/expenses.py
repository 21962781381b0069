"""Money that people say they have spent."""

import sqlite3
from datetime import date
from decimal import Decimal

from homebase.common.records import Expense
from homebase.storage.database import Records


def _expense(row: sqlite3.Row) -> Expense:
    day, amount = date.fromisoformat(row["day"]), Decimal(row["amount"])
    return Expense(row["id"], day, amount, row["what"], row["person"])


class Expenses(Records):
    def between(self, start: date, end: date) -> list[Expense]:
        """Oldest first. `end` is exclusive."""
        query = "SELECT * FROM expenses WHERE day >= ? AND day < ? ORDER BY day, id"
        return list(map(_expense, self._db.rows(query, str(start), str(end))))

    def every(self) -> list[Expense]:
        return self.between(date.min, date.max)

    def get(self, number: int) -> Expense | None:
        row = self._db.row("SELECT * FROM expenses WHERE id = ?", number)
        return _expense(row) if row else None

    def put(self, expense: Expense) -> int:
        """Store the expense and return its id. Id 0 makes a new one."""
        return self._db.put("expenses", expense, day=str(expense.day), amount=f"{expense.amount:.2f}")

    def remove(self, number: int) -> None:
        self._db.execute("DELETE FROM expenses WHERE id = ?", number)
