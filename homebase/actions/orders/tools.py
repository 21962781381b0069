"""Preparing orders for a person to pay, and recording what they did with them."""

from dataclasses import asdict, replace
from typing import Any

from pydantic import TypeAdapter

from homebase.actions.orders import ORDERS, MarkOrder, OrderItem
from homebase.actions.orders.prices import Price, counted_price
from homebase.actions.toolkit.links import order_link
from homebase.actions.toolkit.tool import ActingTool, Call, Tool
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.errors import BadInput, HomebaseError
from homebase.common.records import Order


def _total(price: Price, call: Call) -> str:
    return price.note or ("" if price.counted is None else call.household.money(price.counted))


def _aside(price: Price) -> str:
    return f" ({price.note})" if price.note else ""


class PrepareOrder(Tool[OrderItem]):
    def complete(self, args: OrderItem, call: Call) -> OrderItem:
        usual = call.store.pantry.find(call.household, args.item)
        quantity = args.quantity or (usual.usual_quantity if usual else 1)
        amount = args.amount
        if amount is None and usual and usual.price is not None:
            amount = usual.price * quantity
        return OrderItem(item=usual.name if usual else args.item, quantity=quantity, amount=amount)

    def edited(self, args: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
        """A total that was left as it stood, while the rest changed, is the total of something else."""
        if args != old and args.get("amount") == old.get("amount"):
            return {name: value for name, value in args.items() if name != "amount"}
        return args

    def preview(self, args: OrderItem, call: Call) -> Preview:
        total = _total(counted_price(dict(args), call), call)
        details = (
            ("Item", args.item),
            ("Quantity", str(args.quantity)),
            ("Total", total or "not known"),
            ("Paid by", "a person"),
        )
        return Preview(
            summary=f"order {args.quantity} × {args.item}" + (f" ({total})" if total else ""),
            details=details,
        )

    def bridge(self, args: OrderItem, call: Call) -> Result:
        usual, quantity = call.store.pantry.find(call.household, args.item), args.quantity or 1
        link = order_link(args.item, quantity, usual)
        unplaced = next(
            (o.id for o in call.store.orders.of_item(args.item, "prepared") if o.person == call.person),
            0,
        )
        price = counted_price(dict(args), call)
        order = Order(
            unplaced, args.item, quantity, price.counted, link, call.person or "", "prepared", call.now
        )
        brand = f"{usual.brand} " if usual and usual.brand else ""
        total = f", {_total(price, call)}" if price.counted is not None else ""
        what = "the usual" if usual and usual.url else "a search"
        return Result(
            text=f"Here is {what} instead ({quantity} × {brand}{args.item}{total}):",
            link=link,
            data={"order": call.store.orders.put(order)},
        )


class MarkAnOrder(ActingTool[MarkOrder]):
    def preview(self, args: MarkOrder, call: Call) -> Preview:
        call.require_reading(ORDERS)
        order = self._order(args.order, call)
        price = self._paid(args, order, call)
        paid = (("Paid", _total(price, call)),) if args.amount is not None or price.note else ()
        summary = f"mark the order of {order.item} as {args.state}"
        return Preview(summary=summary + _aside(price), details=paid, state=order.state)

    def run(self, args: MarkOrder, call: Call) -> Result:
        store, old = call.store, self._order(args.order, call)
        if old.state in (args.state, "arrived"):
            raise HomebaseError(f"The order of {old.item} is already marked {old.state}.")
        price = self._paid(args, old, call)
        order = replace(old, state=args.state, amount=price.counted)
        if args.state != "dropped" and old.ordered_at is None:
            order = replace(order, ordered_at=call.now, ordered_by=call.person)
        store.orders.put(order)
        text = f"Marked the order of {order.item} as {args.state}{_aside(price)}."
        stock = store.pantry.find(call.household, order.item) if args.state == "arrived" else None
        added = stock.pack * order.quantity if stock and stock.count is not None else 0
        if stock and stock.count is None:
            text += " I had no count to add it to: tell me how many there are now."
        elif stock and stock.count is not None:
            store.pantry.set(stock.name, stock.count + added, call.now)
            text += f" The pantry now has {stock.count + added:g}."
        memo = {"old": TypeAdapter(Order).dump_python(old, mode="json"), "state": args.state, "added": added}
        return Result(text=text, reversal=Reversal(action="purchase.mark", args={}, memo=memo))

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        old = TypeAdapter(Order).validate_python(memo["old"])
        if self._order(old.id, call).state != memo["state"]:
            raise HomebaseError(f"The order of {old.item} has changed since, so I left it alone.")
        call.store.orders.put(old)
        stock = call.store.pantry.find(call.household, old.item)
        if stock and stock.count is not None and memo["added"]:
            call.store.pantry.revert(stock.name, max(stock.count - memo["added"], 0))

    def _paid(self, args: MarkOrder, order: Order, call: Call) -> Price:
        """What the budget will count. Only an adult's word on what was really paid can lower it."""
        if args.amount is not None and call.person in call.household.adults:
            return Price(args.amount)
        # An order that has been placed already holds the figure that counts.
        known = Price(order.amount) if order.ordered_at else counted_price(asdict(order), call)
        if args.amount is None:
            return known
        if known.counted is None or args.amount >= known.counted:
            return Price(args.amount)
        money = call.household.money
        return Price(known.counted, f"{money(known.counted)} as ordered, not the stated {money(args.amount)}")

    def _order(self, order_id: int, call: Call) -> Order:
        order = call.store.orders.get(order_id)
        if order is None or not call.view.shows_order(order):
            raise BadInput(f"There is no order {order_id}. `homebase orders` lists them.")
        return order
