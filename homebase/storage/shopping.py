"""The shopping list, and those for a shop or a trip. Each add is an entry of its own.

An item is the sum of its entries on one list. Nothing is overwritten, so that any change can be undone
whatever has happened since, and so that one person's secret entry is untouched by what another does to the
same item.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from homebase.common.amounts import Amount, read_amount, sum_of
from homebase.common.list_names import list_key
from homebase.common.matching import item_key
from homebase.common.records import ShoppingItem
from homebase.storage.database import Records


class Entry(NamedTuple):
    id: int
    key: str
    name: str
    said: str | None  # the quantity that was added
    added_by: str | None
    taken: float  # how much of it has been taken off since
    list_name: str | None = None

    @property
    def amount(self) -> Amount | None:
        """What is left of it, if it is a number."""
        amount = read_amount(self.said)
        return amount.plus(-self.taken) if amount else None

    @property
    def quantity(self) -> str | None:
        return str(self.amount) if self.taken else self.said

    @property
    def is_wanted(self) -> bool:
        return not self.taken or bool(self.amount and self.amount.number > 0)


@dataclass
class Change:
    """What one step did to the list, by the ids of entries. It is the step's memo for undoing."""

    added: int | None = None
    lowered: list[tuple[int, float]] = field(default_factory=list)
    removed: list[int] = field(default_factory=list)

    @property
    def entries(self) -> list[int]:
        return [*filter(None, [self.added]), *(entry for entry, _ in self.lowered), *self.removed]


def summed(entries: Iterable[Entry]) -> list[ShoppingItem]:
    """One item for each name on each list, where its first entry stands."""
    by_item: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        if entry.is_wanted:
            by_item.setdefault((list_key(entry.list_name), entry.key), []).append(entry)
    return list(map(_item, by_item.values()))


def _item(entries: Sequence[Entry]) -> ShoppingItem:
    people = ", ".join(dict.fromkeys(entry.added_by for entry in entries if entry.added_by))
    quantity = sum_of(entry.quantity for entry in entries)
    ids = tuple(entry.id for entry in entries)
    return ShoppingItem(entries[0].name, quantity, people or None, ids, entries[0].list_name)


class Shopping(Records):
    def entries(self, name: str | None = None) -> list[Entry]:
        """Of one item or of all, on every list, including secret ones and those lowered to nothing."""
        query = "SELECT id, key, name, quantity, added_by, taken, list_name FROM shopping WHERE NOT removed"
        if name is None:
            return [Entry(*row) for row in self._db.rows(f"{query} ORDER BY place")]
        return [Entry(*row) for row in self._db.rows(f"{query} AND key = ? ORDER BY place", item_key(name))]

    def items(self) -> list[ShoppingItem]:
        return summed(self.entries())

    def add(
        self, name: str, quantity: str | None = None, by: str | None = None, list_name: str | None = None
    ) -> int:
        entry = self._db.insert(
            "shopping", key=item_key(name), name=name, quantity=quantity, added_by=by, list_name=list_name
        )
        self._put_last(entry)
        return entry

    def take_off(self, change: Change) -> None:
        self._mark(change, taken_off=True)

    def undo(self, change: Change) -> None:
        self._db.execute("DELETE FROM shopping WHERE id = ?", change.added)
        self._mark(change, taken_off=False)
        for entry in change.removed:
            self._put_last(entry)

    def _put_last(self, entry: int) -> None:
        last = "SELECT max(place) FROM shopping WHERE NOT removed"
        self._db.execute(f"UPDATE shopping SET place = ({last}) + 1 WHERE id = ?", entry)

    def _mark(self, change: Change, *, taken_off: bool) -> None:
        for entry, number in change.lowered:
            query = "UPDATE shopping SET taken = round(taken + ?, 6) WHERE id = ?"
            self._db.execute(query, number if taken_off else -number, entry)
        for entry in change.removed:
            self._db.execute("UPDATE shopping SET removed = ? WHERE id = ?", taken_off, entry)
