"""The pantry and prepared orders."""

import sqlite3
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

from homebase.common.matching import item_key
from homebase.common.records import Order, OrderState, PantryItem
from homebase.common.times import Moment
from homebase.household.model import Household
from homebase.storage.database import Records


class Pantry(Records):
    """Counts live here. Prices, links and thresholds stay in `household.yaml`."""

    def items(self, household: Household) -> list[PantryItem]:
        items = {
            item_key(item.name): PantryItem(
                item.name, item.count, item.low, item.price, item.url, item.brand, item.quantity, item.pack
            )
            for item in household.pantry
        }
        for row in self._db.rows("SELECT * FROM pantry ORDER BY rowid"):
            items[row["key"]] = replace(items.get(row["key"], PantryItem(row["name"], 0)), count=row["count"])
        return list(items.values())

    def find(self, household: Household, name: str) -> PantryItem | None:
        return next((item for item in self.items(household) if item_key(item.name) == item_key(name)), None)

    def set(self, name: str, count: float, now: datetime) -> None:
        key = item_key(name)
        query = "INSERT INTO pantry VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE SET count = excluded.count"
        self._db.execute(query, key, name, count)
        self._db.insert("pantry_counts", key=key, count=count, at=now.isoformat())

    def revert(self, name: str, count: float | None) -> None:
        """Take back the latest count. None means that the item had no count before it."""
        key = item_key(name)
        self._db.execute(
            "DELETE FROM pantry_counts WHERE id = (SELECT max(id) FROM pantry_counts WHERE key = ?)", key
        )
        if count is None:
            self._db.execute("DELETE FROM pantry WHERE key = ?", key)
        else:
            self._db.execute("UPDATE pantry SET count = ? WHERE key = ?", count, key)

    def history(self, name: str) -> list[tuple[datetime, float]]:
        rows = self._db.rows("SELECT * FROM pantry_counts WHERE key = ?", item_key(name))
        return sorted(
            ((datetime.fromisoformat(row["at"]), row["count"]) for row in rows), key=lambda seen: seen[0]
        )


def _text(moment: Moment | None) -> str | None:
    return moment.isoformat() if moment else None


def _order(row: sqlite3.Row) -> Order:
    number, item, quantity, amount, link, person, state, prepared, ordered, ordered_by = row
    times = datetime.fromisoformat(prepared), ordered and datetime.fromisoformat(ordered)
    return Order(number, item, quantity, amount and Decimal(amount), link, person, state, *times, ordered_by)


class Orders(Records):
    def every(self) -> list[Order]:
        """Newest first."""
        return list(map(_order, self._db.rows("SELECT * FROM orders ORDER BY id DESC")))

    def having(self, *states: OrderState, limit: int = -1) -> list[Order]:
        """Newest first. `limit` is for each state."""
        query = "SELECT * FROM orders WHERE state = ? ORDER BY id DESC LIMIT ?"
        rows = [row for state in states for row in self._db.rows(query, state, limit)]
        return sorted(map(_order, rows), key=lambda order: -order.id)

    def arrivals(self, name: str) -> int:
        counts = self._db.rows("SELECT item, count(*) FROM orders WHERE state = 'arrived' GROUP BY item")
        return sum(count for item, count in counts if item_key(item) == item_key(name))

    def placed_between(self, start: date, end: date) -> list[Order]:
        """By the day in the zone that each was placed in. `end` is exclusive."""
        query = "SELECT * FROM orders WHERE ordered_at >= ? AND ordered_at < ? ORDER BY ordered_at"
        return list(map(_order, self._db.rows(query, str(start), str(end))))

    def of_item(self, name: str, *states: OrderState) -> list[Order]:
        """In any of `states`, or with none given, in any state."""
        key, orders = item_key(name), self.having(*states) if states else self.every()
        return [order for order in orders if item_key(order.item) == key]

    def get(self, order_id: int) -> Order | None:
        row = self._db.row("SELECT * FROM orders WHERE id = ?", order_id)
        return _order(row) if row else None

    def put(self, order: Order) -> int:
        """Store the order and return its id. Id 0 makes a new one."""
        amount = None if order.amount is None else str(order.amount)
        times = {"prepared_at": _text(order.prepared_at), "ordered_at": _text(order.ordered_at)}
        return self._db.put("orders", order, amount=amount, **times)
