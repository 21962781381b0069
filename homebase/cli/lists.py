"""Listing the shopping lists, the meal plan and what was spent. `homebase ask` changes them."""

from datetime import date, datetime
from typing import Annotated

import typer

from homebase.cli import display
from homebase.cli.command import DAILY, Invocation, app, command
from homebase.common.errors import BadInput
from homebase.common.list_names import list_key, list_named
from homebase.common.purchases import total
from homebase.common.text import capitalised
from homebase.common.times import DAY, WEEK, say_day, say_days

From = Annotated[
    datetime | None, typer.Option("--from", formats=["%Y-%m-%d"], metavar="DATE", help="The first day.")
]
To = Annotated[
    datetime | None, typer.Option("--to", formats=["%Y-%m-%d"], metavar="DATE", help="The last day.")
]


def _end(first: date, last: datetime | None, usual: date) -> date:
    end = min(last.date(), date.max - 2 * WEEK) + DAY if last else usual
    if not date(1900, 1, 1) <= first < end:
        raise BadInput("Give a --from that is after 1900, and no later than --to.")
    return end


@command(app, "lists", DAILY)
def lists(
    run: Invocation,
    name: Annotated[str | None, typer.Argument(help="Only this list, such as Costco.")] = None,
) -> None:
    """Show the shopping list, and the lists for each shop or trip."""
    look = run.session.look()
    items = look.shopping(list_named(name)) if name else look.every_list()
    items.sort(key=lambda item: list_key(item.list_name))
    rows = ((capitalised(one.list_name or "shopping"), one.name, one.quantity, one.added_by) for one in items)
    empty = 'Nothing is listed. Try: homebase ask "add foil to the Costco list" --as NAME'
    run.emit(
        [
            {"list": one.list_name, "item": one.name, "quantity": one.quantity, "added_by": one.added_by}
            for one in items
        ],
        display.table(("List", "Item", "How much", "Added by"), rows, empty),
    )


@command(app, "meals", DAILY)
def meals(run: Invocation, start: From = None, last: To = None) -> None:
    """Show the meal plan, for a week unless you say."""
    today = run.session.now().date()
    first = start.date() if start else today
    found = run.session.look().meals(first, _end(first, last, min(first, date.max - WEEK) + WEEK))
    rows = ((one.id, say_day(one.day, today), one.sitting, one.dish) for one in found)
    empty = 'No meal is planned. Try: homebase ask "tacos on Friday" --as NAME'
    run.emit(
        [{"id": one.id, "day": str(one.day), "sitting": one.sitting, "dish": one.dish} for one in found],
        display.table(("ID", "Day", "Meal", "Dish"), rows, empty),
    )


@command(app, "spending", DAILY)
def spending(run: Invocation, start: From = None, last: To = None) -> None:
    """Show what was spent, this month unless you say."""
    today, money = run.session.now().date(), run.session.household.money
    first = start.date() if start else (last.date() if last else today).replace(day=1)
    end = _end(first, last, today + DAY)
    found = run.session.look().purchases(first, end)
    rows = (
        (
            one.expense.id if one.expense else "order",
            say_day(one.day, today),
            money(one.amount),
            one.what,
            one.person,
        )
        for one in found
    )
    listed = [
        {"day": str(one.day), "amount": f"{one.amount:.2f}", "what": one.what, "person": one.person}
        | {"id": one.expense and one.expense.id, "order": one.order and one.order.id}
        for one in found
    ]
    empty = 'Nothing is recorded. Try: homebase ask "spent 40 on gas" --as NAME'
    run.emit(
        {"total": f"{total(found):.2f}", "purchases": listed},
        display.table(("ID", "Day", "Amount", "What", "Who"), rows, empty),
        f"In all, {say_days(first, end, today)}: {money(total(found))}",
    )
