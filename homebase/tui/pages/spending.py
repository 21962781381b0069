"""What was spent, a month at a time."""

from datetime import date
from typing import ClassVar

from textual.binding import Binding, BindingType

from homebase.actions.spending import ADD_SPENDING, REMOVE_SPENDING
from homebase.common.purchases import Purchase, by_what, total
from homebase.common.times import say_day
from homebase.dates.arithmetic import add
from homebase.tui.background import flow
from homebase.tui.page_host import PageHost
from homebase.tui.pages.page import ListPage
from homebase.tui.plain_text import cell, line
from homebase.tui.themes import BRAND, MUTED
from homebase.tui.widgets.rows import Card, Row, heading, remark, secret_mark
from homebase.visibility.lookup import Lookup


def _row(one: Purchase, look: Lookup, card: Card) -> Row:
    record = one.expense or one.order
    text = line(
        cell(say_day(one.day), MUTED, 10),
        cell(f"{look.household.money(one.amount):>10}"),
        cell(one.what),
        cell(one.person, BRAND),
        cell("order" if one.order else "", MUTED),
        secret_mark(look.kept_from(record) if record else ()),
    )
    return Row(f"{type(record).__name__} {record and record.id}", text, one, card)


class SpendingPage(ListPage):
    title = "Spending"
    purpose = "What was spent, and on what"
    help = (
        "What people recorded, and the orders that were marked as placed. Both count towards the budgets in "
        "the house rules, and a purchase that is both counts once. A child's record waits for an adult."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "add", "Add", tooltip="Record money that was spent"),
        Binding("x", "remove", "Remove", tooltip="Remove this record"),
        Binding("left", "turn(-1)", "Earlier", key_display="←", tooltip="The month before", priority=True),
        Binding("right", "turn(1)", "Later", key_display="→", tooltip="The month after", priority=True),
    ]

    def __init__(self, host: PageHost) -> None:
        super().__init__(host)
        self._months_back = 0

    @property
    def _start(self) -> date:
        return add(self.status.today.replace(day=1), -self._months_back, "month")

    def read(self) -> list[Row]:
        look, start = self.session.look(), self._start
        found, money = look.purchases(start, add(start, 1, "month")), look.household.money
        title = heading(f"{start:%B %Y}: {money(total(found))}", BRAND)
        if not found:
            return [title, remark("Nothing is recorded. Press a to add what you spent.")]
        sums = (f"{money(total(group)):>10}  {group[0].what}" for group in by_what(found))
        card = Card("Where it went", text="\n".join(sums))
        return [title, *(_row(one, look, card) for one in reversed(found))]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "remove":
            return bool((one := self.rows.selected(Purchase)) and one.expense)
        return parameters != (1,) or self._months_back > 0

    def action_turn(self, months: int) -> None:
        self._months_back -= months
        self.host.reload()

    @flow
    async def action_add(self) -> None:
        await self.fill_in("Record what was spent", ADD_SPENDING, {}, "Record")

    @flow
    async def action_remove(self) -> None:
        if (one := self.rows.selected(Purchase)) and one.expense:
            await self.do(REMOVE_SPENDING, {"id": one.expense.id})
