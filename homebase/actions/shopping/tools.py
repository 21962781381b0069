"""Reading and changing the lists. A person's change reaches only the entries that they can see."""

from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypeVar

from homebase.actions.shopping import ADD_ITEM, LIST_SHOPPING, AddItem, PickItem, ReadList
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Followup, Preview, Result, Reversal
from homebase.common.amounts import Amount, read_amount
from homebase.common.errors import BadInput, NotAllowed
from homebase.common.list_names import list_named, say_list
from homebase.common.matching import closest, told_apart
from homebase.common.records import ShoppingItem
from homebase.common.text import capitalised, listed
from homebase.storage.shopping import Change, Entry, summed

P = TypeVar("P", bound=PickItem)


def _described(name: str, quantity: object) -> str:
    return name if quantity is None else f"{name} ({quantity})"


def _listing(items: list[ShoppingItem]) -> str:
    return listed(map(str, items))


def _as_the_home_spells(words: str | None, call: Call) -> str | None:
    name = list_named(words)
    there = call.view.shopping(name) if name and not _cannot_read(call) else []
    return there[0].list_name if there else name


class ListShopping(ActingTool[ReadList]):
    def complete(self, args: ReadList, call: Call) -> ReadList:
        return args.model_copy(update={"list": _as_the_home_spells(args.list, call)})

    def preview(self, args: ReadList, call: Call) -> Preview:
        return Preview(summary=f"read {say_list(args.list)}")

    def run(self, args: ReadList, call: Call) -> Result:
        if args.item:
            return self._find(args.item, args, call)
        items, which = call.view.shopping(args.list), say_list(args.list)
        text = f"On {which}: {_listing(items)}." if items else f"{capitalised(which)} is empty."
        sizes = Counter(item.list_name for item in call.view.every_list() if item.list_name)
        if sizes and not (args.list and items):
            text += f" Other lists: {listed(_described(name, size) for name, size in sizes.items())}."
        return Result(text=text)

    def _find(self, name: str, args: ReadList, call: Call) -> Result:
        items = call.view.shopping(args.list) if args.list else call.view.every_list()
        found = closest(name, items, lambda item: item.name, at_least=0.7)
        if found := told_apart(name, found, lambda item: item.name) or found:
            holding = (
                f"{say_list(one)} has {_listing([item for item in found if item.list_name == one])}"
                for one in dict.fromkeys(item.list_name for item in found)
            )
            return Result(text=f"Yes, {'; '.join(holding)}.")
        which = say_list(args.list)
        add = Followup(label=f"Add to {which}", action=ADD_ITEM.name, args=args.as_json())
        return Result(text=f"No, {which} doesn't have {name}.", instead=add)


@dataclass(frozen=True)
class _Plan:
    """What a step would take off the list, and whether it would add an entry."""

    change: Change = field(default_factory=Change)
    adds: bool = False
    quantity: str | None = None  # of the new entry


def _cannot_read(call: Call) -> bool:
    """Someone who may change the list but not read it must learn nothing from changing it."""
    return not call.may(LIST_SHOPPING)


def _in_their_unit(amount: Amount, entries: list[Entry]) -> Amount:
    """To a list that has "2 gallons", the 3 of "make it 3" is gallons."""
    units = {one.amount.measure: one.amount.unit for one in entries if one.amount and one.is_wanted}
    return replace(amount, unit=units.popitem()[1]) if not amount.unit and len(units) == 1 else amount


def _stocks(amount: Amount, entries: list[Entry], person: str | None) -> dict[int, float]:
    """What is left of each entry in this measure. The person's own go first, and then the newest."""
    in_turn = sorted(entries, key=lambda entry: (entry.added_by != person, -entry.id))
    return {e.id: e.amount.number for e in in_turn if e.amount and e.amount.measure == amount.measure}


def _shared_out(number: float, stocks: dict[int, float]) -> list[tuple[int, float]]:
    shares = []
    for entry, stock in stocks.items():
        if (share := round(min(number, stock), 6)) > 0:
            shares.append((entry, share))
            number -= share
    return shares


def _lowering(amount: Amount | None, entries: list[Entry], person: str | None) -> _Plan:
    """Take `amount` off. The whole item goes if no amount is given, or the list gives none."""
    if amount and not amount.number:
        return _Plan()
    if amount is None or not any(entry.amount for entry in entries if entry.is_wanted):
        return _Plan(Change(removed=[entry.id for entry in entries]))
    amount = _in_their_unit(amount, entries)
    stocks = _stocks(amount, entries, person)
    others = [entry for entry in entries if entry.id not in stocks]
    is_all = abs(amount.number) >= sum(stocks.values()) and not any(e.said and e.is_wanted for e in others)
    removed = [entry.id for entry in others] if is_all else []
    return _Plan(Change(lowered=_shared_out(abs(amount.number), stocks), removed=removed))


def _setting(quantity: str, entries: list[Entry], person: str | None) -> _Plan:
    """Make the total `quantity`, changing as little of what others added as possible."""
    amount = read_amount(quantity)
    if amount and amount.number <= 0:
        return _lowering(None, entries, person)
    wanted = amount and _in_their_unit(amount, entries)
    stocks = _stocks(wanted, entries, person) if wanted else {}
    change = Change(removed=[entry.id for entry in entries if entry.said and entry.id not in stocks])
    if not (wanted and stocks):
        return _Plan(change, adds=True, quantity=quantity)
    lacking = wanted.plus(-sum(stocks.values()))
    change.lowered = _shared_out(-lacking.number, stocks)
    return _Plan(change, adds=lacking.number > 0, quantity=str(lacking))


def lowers(args: dict[str, Any], call: Call) -> bool:
    """Whether an add would leave less of the item, or means to. The gate judges that as removing."""
    quantity = args.get("quantity")
    if (amount := read_amount(quantity)) and amount.number <= 0:
        return True
    if not (args.get("total") and args.get("item") and quantity):
        return False
    entries = call.view.shopping_entries(args["item"], list_named(args.get("list")))
    return _cannot_read(call) or bool(_setting(str(quantity), entries, call.person).change.entries)


class _ShoppingEdit(ActingTool[P]):
    def complete(self, args: P, call: Call) -> P:
        which = _as_the_home_spells(args.list, call)
        listed_as = None if _cannot_read(call) else call.view.on_the_list(args.item, which)
        known = listed_as or call.store.pantry.find(call.household, args.item)
        return args.model_copy(update={"item": known.name if known else args.item, "list": which})

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        call.store.shopping.undo(Change(**memo))

    def _carry_out(self, plan: _Plan, args: P, call: Call) -> Result:
        name, change, shopping = args.item, plan.change, call.store.shopping
        before = call.view.on_the_list(name, args.list)
        shopping.take_off(change)
        if plan.adds:
            change.added = shopping.add(name, plan.quantity, call.person, args.list)
        reverse = "shopping.remove" if plan.adds else "shopping.add"
        reversal = Reversal(action=reverse, args={"item": name}, memo=asdict(change))
        if _cannot_read(call):
            return Result(text=f"Done: {self.preview(args, call).summary}.", reversal=reversal)
        after = call.view.on_the_list(name, args.list)
        which = say_list(args.list)
        if plan.adds and not (before and after):
            text = f"Added {_described(name, plan.quantity)} to {which}."
        elif before is None:
            text = f"{capitalised(which)} doesn't have {name}, so nothing changed."
        elif after is None:
            text = f"Took {before.name} off {which}."
        elif after.quantity != before.quantity:
            text = f"{capitalised(which)} now has {_listing([after])}."
        elif plan.adds or isinstance(args, AddItem):
            text = f"{capitalised(which)} already has {_listing([after])}."
        else:
            text = f"{capitalised(which)} has {_listing([after])}, so I couldn't take {args.quantity} off."
        return Result(text=text, reversal=reversal if change.entries else None)


class AddToShopping(_ShoppingEdit[AddItem]):
    def preview(self, args: AddItem, call: Call) -> Preview:
        amount = read_amount(args.quantity)
        if args.total and args.quantity is None:
            raise BadInput(f"Say how much {args.item} {say_list(args.list)} should have in all.")
        if args.total:
            return Preview(summary=f"set {args.item} to {args.quantity} on {say_list(args.list)}")
        if amount and amount.number < 0:
            less = replace(amount, number=-amount.number)
            return Preview(summary=f"take {_described(args.item, less)} off {say_list(args.list)}")
        return Preview(summary=f"add {_described(args.item, args.quantity)} to {say_list(args.list)}")

    def run(self, args: AddItem, call: Call) -> Result:
        entries = call.view.shopping_entries(args.item, args.list)
        quantity = None if args.quantity is None else str(args.quantity)
        if args.total and quantity:
            plan = _setting(quantity, entries, call.person)
            # The gate judged it as removing, but a change of unit also adds.
            if plan.adds and plan.change.entries and not call.may(ADD_ITEM, item=args.item):
                raise NotAllowed(f"That would also add {args.item}, which takes someone else's yes.")
        elif (amount := read_amount(quantity)) and amount.number <= 0:
            plan = _lowering(amount, entries, call.person)
        else:
            plan = _Plan(adds=bool(quantity) or not self._is_a_repeat(entries, call), quantity=quantity)
        return self._carry_out(plan, args, call)

    def _is_a_repeat(self, entries: list[Entry], call: Call) -> bool:
        """Whether this person already listed it. Another's wish, or a secret one, gets its own entry."""
        is_theirs = any(entry.added_by == call.person and entry.is_wanted for entry in entries)
        return is_theirs and not call.store.steps.get(call.step).secret


class RemoveFromShopping(_ShoppingEdit[PickItem]):
    def complete(self, args: PickItem, call: Call) -> PickItem:
        """With no list named, the main one goes first, and then the only other that has the item."""
        holders = [] if args.list or _cannot_read(call) else call.view.lists_with(args.item)
        if holders and None not in holders:
            if holders[1:]:
                raise BadInput(f"{args.item} is on {listed(map(say_list, holders))}. Say which list.")
            args = args.model_copy(update={"list": holders[0]})
        return super().complete(args, call)

    def preview(self, args: PickItem, call: Call) -> Preview:
        return Preview(summary=f"take {_described(args.item, args.quantity)} off {say_list(args.list)}")

    def run(self, args: PickItem, call: Call) -> Result:
        entries = call.view.shopping_entries(args.item, args.list)
        plan = _lowering(read_amount(args.quantity), entries, call.person) if summed(entries) else _Plan()
        return self._carry_out(plan, args, call)
