"""The pantry's counts and the shopping list."""

from dataclasses import asdict
from typing import Any

from homebase.actions import ListItems, PickItem, SetCount
from homebase.authority.steps import Followup, Preview, Result, Reversal
from homebase.errors import HomebaseError
from homebase.forecast import forecast, say_forecast
from homebase.matching import closest
from homebase.records import PantryItem, ShoppingItem
from homebase.text import capitalised, listed
from homebase.tools.base import ActingTool, Call


def _stock(item: PantryItem) -> str:
    return f"{item.name}: {item.count:g}" + (" (running low)" if item.is_low else "")


def _outlook(item: PantryItem, call: Call, *, even_if_unknown: bool = False) -> str:
    expected = forecast(call.store.pantry.history(item.name), call.now)
    worth_saying = item.count and (expected or even_if_unknown)
    return _stock(item) + (f", {say_forecast(expected, call.now.date())}" if worth_saying else "")


def _entry(item: ShoppingItem) -> str:
    return f"{item.name} ({item.quantity})" if item.quantity else item.name


class ListPantry(ActingTool[ListItems]):
    def preview(self, args: ListItems, call: Call) -> Preview:
        return Preview(summary=f"check the pantry for {args.item}" if args.item else "check the pantry")

    def run(self, args: ListItems, call: Call) -> Result:
        items = call.view.pantry()
        if args.item:
            items = closest(args.item, items, lambda item: item.name, at_least=0.7)
            if not items:
                return Result(
                    text=f"I don't keep count of {args.item}, so I can't say. Tell me a count and I will."
                )
            said = (_outlook(item, call, even_if_unknown=True) for item in items)
            return Result(text=capitalised("; ".join(said)) + ".")
        if not items:
            return Result(text="Nothing is counted in the pantry yet. Try “we have 6 paper towels”.")
        low_first = sorted(items, key=lambda item: not item.is_low)
        return Result(text="In the pantry:", lines=tuple(_outlook(item, call) for item in low_first))


class SetPantryCount(ActingTool[SetCount]):
    def complete(self, args: SetCount, call: Call) -> SetCount:
        known = call.store.pantry.find(call.household, args.item)
        return SetCount(item=known.name if known else args.item, count=args.count)

    def preview(self, args: SetCount, call: Call) -> Preview:
        return Preview(summary=f"set the count of {args.item} to {args.count:g}")

    def run(self, args: SetCount, call: Call) -> Result:
        pantry = call.store.pantry
        before = pantry.find(call.household, args.item)
        pantry.set(args.item, args.count, call.now)
        after = pantry.find(call.household, args.item) or PantryItem(args.item, args.count)
        memo = {"item": args.item, "count": args.count, "old": before.count if before else None}
        needed = after.is_low and not call.view.on_the_list(args.item)
        restock = Followup(label="Add to the shopping list", action="shopping.add", args={"item": args.item})
        return Result(
            text=f"Noted. {capitalised(_stock(after))}.",
            instead=restock if needed else None,
            reversal=Reversal(action="pantry.set", args={"item": args.item}, memo=memo),
        )

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        item = call.store.pantry.find(call.household, memo["item"])
        if item is None or item.count != memo["count"]:
            raise HomebaseError(f"The count of {memo['item']} has changed since, so I left it alone.")
        call.store.pantry.revert(memo["item"], memo["old"])


class ListShopping(ActingTool[ListItems]):
    def preview(self, args: ListItems, call: Call) -> Preview:
        return Preview(summary="read the shopping list")

    def run(self, args: ListItems, call: Call) -> Result:
        items = call.view.shopping()
        if args.item:
            found = closest(args.item, items, lambda item: item.name, at_least=0.7)
            if found:
                return Result(text=f"Yes, the shopping list has {listed(map(_entry, found))}.")
            add = Followup(label="Add to the shopping list", action="shopping.add", args={"item": args.item})
            return Result(text=f"No, the shopping list doesn't have {args.item}.", instead=add)
        if not items:
            return Result(text="The shopping list is empty.")
        return Result(text=f"On the shopping list: {listed(map(_entry, items))}.")


class _ShoppingEdit(ActingTool[PickItem]):
    def complete(self, args: PickItem, call: Call) -> PickItem:
        known = call.view.on_the_list(args.item) or call.store.pantry.find(call.household, args.item)
        return PickItem(item=known.name if known else args.item, quantity=args.quantity)

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        if memo["old"]:
            call.store.shopping.put(ShoppingItem(**memo["old"]))
            return
        call.store.shopping.remove(memo["item"])
        if memo.get("unseen"):
            call.store.shopping.put(ShoppingItem(**memo["unseen"]))


class AddToShopping(_ShoppingEdit):
    def preview(self, args: PickItem, call: Call) -> Preview:
        amount = f" ({args.quantity})" if args.quantity else ""
        return Preview(summary=f"add {args.item}{amount} to the shopping list")

    def run(self, args: PickItem, call: Call) -> Result:
        old = call.view.on_the_list(args.item)
        item = ShoppingItem(args.item, str(args.quantity) if args.quantity else None, call.person)
        if old and item.quantity in (None, old.quantity):
            return Result(text=f"The shopping list already has {_entry(old)}.")
        # An entry that is kept from this person gives way to theirs, or the list would give it away.
        if unseen := None if old else call.store.shopping.find(args.item):
            call.store.shopping.remove(unseen.name)
        call.store.shopping.put(item)
        memo = {"item": args.item, "old": old and asdict(old), "unseen": unseen and asdict(unseen)}
        return Result(
            text=f"The shopping list now has {_entry(item)}."
            if old
            else f"Added {_entry(item)} to the shopping list.",
            reversal=Reversal(action="shopping.remove", args={"item": args.item}, memo=memo),
        )


class RemoveFromShopping(_ShoppingEdit):
    def preview(self, args: PickItem, call: Call) -> Preview:
        return Preview(summary=f"take {args.item} off the shopping list")

    def run(self, args: PickItem, call: Call) -> Result:
        old = call.view.on_the_list(args.item)
        if old is None:
            return Result(text=f"The shopping list doesn't have {args.item}, so nothing changed.")
        call.store.shopping.remove(args.item)
        return Result(
            text=f"Took {old.name} off the shopping list.",
            reversal=Reversal(action="shopping.add", args={"item": old.name}, memo={"old": asdict(old)}),
        )
