"""What the house rules' budgets count."""

from datetime import timedelta

from homebase.actions.toolkit.tool import Call
from homebase.authority.facts import Spend
from homebase.common.purchases import NEAR, purchases
from homebase.common.times import DAY, instant

_REACH = timedelta(days=40) + NEAR  # past the start of this month and this week


def spent_lately(call: Call) -> tuple[Spend, ...]:
    """Secret purchases too: a secret never changes a verdict, and a verdict gives no total."""
    store, zone = call.store, call.household.zone
    start, end = call.now.date() - _REACH, call.now.date() + DAY
    orders = store.orders.placed_between(start, end)
    return tuple(
        Spend(instant(one.day, zone), one.person, one.words, one.amount)
        for one in purchases(store.expenses.between(start, end), orders, zone)
    )
