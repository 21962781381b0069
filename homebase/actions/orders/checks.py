"""What the gate asks about an order: what it counts as, what has been spent, and if it is a repeat."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Any

from homebase.actions.orders import MARK_ORDER, ORDER_ITEM
from homebase.actions.orders.prices import counted_price
from homebase.actions.spending.budget import spent_lately
from homebase.actions.toolkit.checks import Checks
from homebase.actions.toolkit.tool import Call
from homebase.authority.facts import Facts
from homebase.authority.steps import Concern, Step
from homebase.common.times import say_day
from homebase.declarations import Action
from homebase.storage import Store

_RECENT_ORDER = timedelta(days=7)


class OrderChecks(Checks):
    def facts(self, action: Action, facts: Facts, args: dict[str, Any], call: Call) -> Facts:
        if not action.spends:
            return facts
        return replace(facts, amount=counted_price(args, call).counted, spending=spent_lately(call))

    def caveat(self, action: Action, args: dict[str, Any], call: Call) -> str:
        note = counted_price(args, call).note if action.spends else ""
        return note and f"It counts as {note}."

    def concerns(self, step: Step, facts: Facts, call: Call) -> Iterator[Concern]:
        if not step.declared.spends or not facts.item:
            return
        for order in filter(call.view.shows_order, call.store.orders.of_item(facts.item, "ordered")):
            if order.state == "ordered" and order.ordered_at and call.now - order.ordered_at < _RECENT_ORDER:
                day = order.ordered_at.astimezone(call.household.zone).date()
                when = {0: "today", 1: "yesterday"}.get((call.now.date() - day).days, f"on {say_day(day)}")
                who = "you" if order.ordered_by == call.person else order.ordered_by or "someone"
                yield Concern(kind="ordered", fact=f"{who} already ordered some {when}")
                return

    def stands_for(self, step: Step, store: Store) -> tuple[Action, dict[str, Any]] | None:
        """Marking an order as placed answers anyone's request to order the same."""
        if step.declared is not MARK_ORDER:
            return super().stands_for(step, store)
        order = store.orders.get(step.args["order"]) if step.args["state"] == "ordered" else None
        return (ORDER_ITEM, {"item": order.item}) if order else None
