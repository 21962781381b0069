"""The pantry's counts."""

from typing import Any

from homebase.actions.pantry import SetCount
from homebase.actions.shopping import ADD_ITEM
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Followup, Preview, Result, Reversal
from homebase.common.errors import HomebaseError
from homebase.common.forecast import forecast, say_forecast
from homebase.common.list_names import is_for_packing
from homebase.common.matching import closest, told_apart
from homebase.common.records import PantryItem
from homebase.common.text import capitalised
from homebase.declarations import ListItems


def _stock(item: PantryItem) -> str:
    if item.count is None:
        return f"{item.name}: count unknown"
    return f"{item.name}: {item.count:g}" + (" (running low)" if item.is_low else "")


def _outlook(item: PantryItem, call: Call, *, even_if_unknown: bool = False) -> str:
    expected = forecast(call.store.pantry.history(item.name), call.now)
    worth_saying = item.count and (expected or even_if_unknown)
    return _stock(item) + (f", {say_forecast(expected, call.now.date())}" if worth_saying else "")


class ListPantry(ActingTool[ListItems]):
    def preview(self, args: ListItems, call: Call) -> Preview:
        return Preview(summary=f"check the pantry for {args.item}" if args.item else "check the pantry")

    def run(self, args: ListItems, call: Call) -> Result:
        items = call.view.pantry()
        if args.item:
            items = closest(args.item, items, lambda item: item.name, at_least=0.7)
            items = told_apart(args.item, items, lambda item: item.name) or items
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
        memo["was_kept"] = before is not None  # though perhaps with no count
        needed = after.is_low and all(map(is_for_packing, call.view.lists_with(args.item)))
        restock = Followup(label="Add to the shopping list", action=ADD_ITEM.name, args={"item": args.item})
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
