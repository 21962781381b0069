"""Shopping, tasks, the pantry and orders."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from homebase.actions.orders import MARK_ORDER, ORDER_ITEM
from homebase.actions.pantry import SET_COUNT
from homebase.actions.shopping import ADD_ITEM, REMOVE_ITEM
from homebase.actions.tasks import ADD_TASK, FINISH_TASK
from homebase.common.forecast import time_left
from homebase.common.list_names import is_for_packing, list_key, say_list
from homebase.common.records import Order, PantryItem, ShoppingItem, Task
from homebase.common.text import capitalised
from homebase.common.times import day_of, say_moment
from homebase.tui.background import flow, off_thread
from homebase.tui.import_export import import_pantry
from homebase.tui.page_host import PageHost
from homebase.tui.pages.page import Page
from homebase.tui.passing_on import pass_on
from homebase.tui.plain_text import cell, line
from homebase.tui.themes import BAD, BRAND, GOOD, MUTED, WAITING, YOURS
from homebase.tui.widgets.link import follow, openable
from homebase.tui.widgets.rows import Row, Rows, heading, if_allowed, secret_mark
from homebase.visibility.lookup import Lookup

_MOST_ARRIVED = 50  # `homebase orders` lists them all
_ORDER_STATES = {"prepared": ("to pay", YOURS), "ordered": ("ordered", WAITING), "arrived": ("arrived", GOOD)}
_BOX = cell("○", MUTED, 2)


def _shopping(look: Lookup) -> Iterator[Row]:
    """The main list, and then each of the others under its name."""
    items = sorted(look.every_list(), key=lambda item: list_key(item.list_name))
    for key, held in groupby(items, lambda item: list_key(item.list_name)):
        for place, item in enumerate(held):
            if item.list_name and place == 0:
                yield heading(capitalised(item.list_name), BRAND)
            text = line(cell(item.name), cell(item.quantity or "", MUTED), secret_mark(look.kept_from(item)))
            yield Row(f"{item.name} {key}".strip(), _BOX + text, item)


def _tasks(look: Lookup) -> Iterator[Row]:
    today = look.now.date()
    for task in look.tasks():
        late = task.due is not None and day_of(task.due) < today
        due = (say_moment(task.due, today) if task.due else "") + (" ↻" if task.repeat else "")
        text = line(cell(task.title), cell(task.assignee or "", BRAND), cell(due, BAD if late else MUTED))
        yield Row(str(task.id), _BOX + line(text, secret_mark(look.kept_from(task))), task)


def _pantry(look: Lookup) -> Iterator[Row]:
    forecasts = look.forecasts()
    for item in look.pantry():
        count = cell("?" if item.count is None else f"{item.count:g}", WAITING if item.is_low else "", 5)
        expected = forecasts.get(item.name) if item.count else None
        outlook = cell(time_left(expected, look.now.date()) if expected else "", MUTED)
        yield Row(item.name, count + line(cell(item.name), cell("low" * item.is_low, WAITING), outlook), item)


def _orders(look: Lookup) -> Iterator[Row]:
    for order in sorted(look.orders(_MOST_ARRIVED), key=lambda order: (order.state == "arrived", -order.id)):
        total = look.household.money(order.amount) if order.amount is not None else ""
        state, what = cell(*_ORDER_STATES[order.state], 7), cell(f"{order.quantity} × {order.item}")
        yield Row(
            str(order.id), line(state, what, cell(total, MUTED), secret_mark(look.kept_from(order))), order
        )


# Each list's rows, and what to say when it has none.
_LISTS: dict[str, tuple[Callable[[Lookup], Iterator[Row]], str]] = {
    "shopping": (_shopping, "Nothing to buy. Press a here to add something."),
    "tasks": (_tasks, "Nothing to do. Press a here to add a task."),
    "pantry": (
        _pantry,
        "Nothing is counted yet. Press a here to start. An adult can press i to import a spreadsheet.",
    ),
    "orders": (_orders, "No orders. Press o on anything in the pantry and I'll prepare one."),
}


class ListsPage(Page):
    title = "Lists"
    purpose = "Shopping, tasks, pantry, orders"
    help = (
        "Four lists; tab or the left and right keys move between them. Homebase never spends: it prepares "
        "an order as a link, you pay, and then you mark it ordered. Marking it arrived restocks the pantry. "
        "To start a list for a shop or a trip, add something to Shopping and give the list a name."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "add", "Add", tooltip="Add to this list"),
        Binding("space", "tick", "Tick off", tooltip="Tick this off"),
        Binding("plus,equals_sign", "count(1)", "More", key_display="+", tooltip="One more in the pantry"),
        Binding("minus", "count(-1)", "Fewer", tooltip="One fewer in the pantry"),
        Binding("s", "restock", "Shop", tooltip="Put this on the shopping list"),
        Binding("o", "order", "Order", tooltip="Prepare an order for this"),
        Binding("o", "pay('open')", "Open link", tooltip="Open this order's link"),
        Binding("c", "pay('copy')", show=False, tooltip="Copy this order's link"),
        Binding("m", "ordered", "Ordered", tooltip="Mark this order as placed"),
        Binding("r", "mark('arrived')", "Arrived", tooltip="Mark this order as arrived"),
        Binding("x", "mark('dropped')", "Drop", tooltip="Drop this order"),
        Binding("p", "pass_on", "Send", tooltip="Send this list to someone"),
        Binding("i", "import", "Import", tooltip="Import the pantry from a spreadsheet"),
        Binding("left", "app.focus_previous", show=False, priority=True),
        Binding("right", "app.focus_next", show=False, priority=True),
    ]

    def __init__(self, host: PageHost) -> None:
        super().__init__(host)
        self._lists = {name: Rows(id=name) for name in _LISTS}
        self.rows = self._lists["shopping"]  # whichever had the focus last

    def compose(self) -> ComposeResult:
        for name, rows in self._lists.items():
            rows.border_title = name.capitalize()
            yield rows

    def enter(self) -> None:
        self.rows.focus()

    def on_descendant_focus(self) -> None:
        self.rows = next((rows for rows in self._lists.values() if rows.has_focus), self.rows)
        self.refresh_bindings()

    def on_option_list_option_highlighted(self) -> None:
        self.refresh_bindings()

    async def load(self) -> None:
        for name, rows in (await off_thread(self._read)).items():
            self._lists[name].show(rows)
        self.refresh_bindings()

    def _read(self) -> dict[str, list[Row]]:
        look = self.session.look()
        return {name: if_allowed(partial(read, look), empty) for name, (read, empty) in _LISTS.items()}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "add":
            return self.rows.id != "orders"
        if action == "import":
            return self.status.adult
        match self.rows.selected(object):
            case ShoppingItem(list_name=name):
                return action in ("tick", "pass_on") or (action == "order" and not is_for_packing(name))
            case Task():
                return action in ("tick", "pass_on")
            case PantryItem():
                return action in ("count", "restock", "order")
            case Order(state="prepared", link=link):
                return action in ("ordered", "mark") or (action == "pay" and openable(link))
            case Order(state="ordered"):
                return action == "mark"
        return False

    @flow
    async def on_rows_chosen(self) -> None:
        match self.rows.selected(object):
            case ShoppingItem() | Task():
                self.action_tick()
            case PantryItem(name=name, count=count):
                await self._ask_for_count(name, count)
            case Order(state="prepared"):
                self.action_ordered()
            case Order(state="ordered"):
                self.action_mark("arrived")

    @flow
    async def action_add(self) -> None:
        title, action = {
            "shopping": ("Add to a list", ADD_ITEM),
            "tasks": ("Add a task", ADD_TASK),
            "pantry": ("Count something in the pantry", SET_COUNT),
        }[self.rows.id or ""]
        item = self.rows.selected(ShoppingItem)
        await self.fill_in(title, action, {"list": item.list_name} if item and item.list_name else {})

    @flow
    async def action_pass_on(self) -> None:
        item = self.rows.selected(ShoppingItem)
        await pass_on(self.host, say_list(item.list_name) if item else "the tasks")

    @flow
    async def action_import(self) -> None:
        await import_pantry(self.host)

    @flow
    async def action_tick(self) -> None:
        if item := self.rows.selected(ShoppingItem):
            await self.do(REMOVE_ITEM, {"item": item.name, "list": item.list_name})
        elif task := self.rows.selected(Task):
            await self.do(FINISH_TASK, {"title": task.title, "id": task.id})

    @flow
    async def action_count(self, change: int) -> None:
        if shown := self.rows.selected(PantryItem):
            pantry = await off_thread(lambda: self.session.look().pantry())  # the row may be behind
            count = next((item.count for item in pantry if item.name == shown.name), shown.count)
            if count is None:
                await self._ask_for_count(shown.name, None)
            else:
                await self.do(SET_COUNT, {"item": shown.name, "count": max(count + change, 0)})

    async def _ask_for_count(self, name: str, count: float | None) -> None:
        args = {"item": name} if count is None else {"item": name, "count": count}
        await self.fill_in(f"Count the {name}", SET_COUNT, args, "Save")

    @flow
    async def action_restock(self) -> None:
        if item := self.rows.selected(PantryItem):
            await self.do(ADD_ITEM, {"item": item.name})

    @flow
    async def action_order(self) -> None:
        if item := self.rows.selected(PantryItem) or self.rows.selected(ShoppingItem):
            await self.fill_in("Prepare an order", ORDER_ITEM, {"item": item.name}, "Prepare")

    def action_pay(self, how: str) -> None:
        if order := self.rows.selected(Order):
            follow(self, order.link, how)

    @flow
    async def action_ordered(self) -> None:
        if order := self.rows.selected(Order):
            paid = {} if order.amount is None else {"amount": str(order.amount)}
            args = {"order": order.id, "state": "ordered", **paid}
            await self.fill_in(f"You have ordered the {order.item}", MARK_ORDER, args, "Mark ordered")

    @flow
    async def action_mark(self, state: str) -> None:
        if order := self.rows.selected(Order):
            await self.do(MARK_ORDER, {"order": order.id, "state": state})
