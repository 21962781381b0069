"""What the family spent: recorded expenses and placed orders, with each purchase counted once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta, tzinfo
from decimal import Decimal

from homebase.common.matching import keywords, name_words
from homebase.common.records import Expense, Order

# How far apart an order and the record of paying for it may be, in days and (for tax and postage) in price.
NEAR = timedelta(days=7)
_LEEWAY = Decimal("0.25")


@dataclass(frozen=True)
class Purchase:
    """An expense, a placed order, or one of each that are the same money."""

    day: date
    amount: Decimal
    what: str
    person: str
    expense: Expense | None = None
    order: Order | None = None

    @property
    def words(self) -> str:
        """All that it can be found by, so that "Amazon" still counts towards a budget for diapers."""
        return f"{self.what} {self.order.item}" if self.expense and self.order else self.what


def purchases(expenses: Iterable[Expense], orders: Iterable[Order], zone: tzinfo) -> list[Purchase]:
    """Oldest first. An expense stands for its order, since it says what was really paid."""
    unpaired = [
        Purchase(
            order.ordered_at.astimezone(zone).date(), order.amount, order.item, order.person, None, order
        )
        for order in orders
        if order.state in ("ordered", "arrived") and order.amount and order.ordered_at
    ]
    found = []
    for expense in expenses:
        if twin := _order_paid_by(expense, unpaired):
            unpaired.remove(twin)
        order = twin.order if twin else None
        found.append(Purchase(expense.day, expense.amount, expense.what, expense.person, expense, order))
    return sorted([*found, *unpaired], key=lambda purchase: purchase.day)


def total(some: Iterable[Purchase]) -> Decimal:
    return sum((purchase.amount for purchase in some), Decimal(0))


def by_what(some: Sequence[Purchase]) -> list[list[Purchase]]:
    """Those with the same name together, and the dearest group first."""
    groups = defaultdict(list)
    for purchase in some:
        groups[" ".join(name_words(purchase.what)) or purchase.what].append(purchase)
    return sorted(groups.values(), key=total, reverse=True)


def _order_paid_by(expense: Expense, orders: Sequence[Purchase]) -> Purchase | None:
    near = (order for order in orders if abs(order.day - expense.day) <= NEAR)
    same = (order for order in near if _is_same_money(expense, order))
    return min(
        same, key=lambda one: (abs(one.amount - expense.amount), abs(one.day - expense.day)), default=None
    )


def _is_same_money(expense: Expense, order: Purchase) -> bool:
    """The same thing at about the same price; or, under any name, an odd sum to the cent."""
    if expense.amount == order.amount and order.amount % 1:
        return True
    if abs(expense.amount - order.amount) > order.amount * _LEEWAY:
        return False
    said, ordered = set(keywords(expense.what)), set(keywords(order.what))
    return bool(said and ordered) and (said <= ordered or ordered <= said)
