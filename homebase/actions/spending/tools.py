"""Recording what was spent, and adding it up. A total holds only what its reader may see."""

from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from homebase.actions.spending import (
    ADD_SPENDING,
    LIST_SPENDING,
    REMOVE_SPENDING,
    AddSpending,
    ListSpending,
    RemoveSpending,
)
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.errors import BadInput
from homebase.common.matching import Query
from homebase.common.purchases import by_what, total
from homebase.common.records import Expense
from homebase.common.text import counted
from homebase.common.times import DAY, WEEK, day_of, say_day, say_days
from homebase.dates.arithmetic import month_of

_MOST_LISTED = 15
_SEARCH_REACH = 52 * WEEK  # for "how much did the Denver trip cost?"


def _described(expense: Expense, call: Call) -> str:
    day = "" if expense.day == call.asked_on else f" on {say_day(expense.day, call.asked_on)}"
    return f"{call.household.money(expense.amount)} for {expense.what}{day}"


class AddUpSpending(ActingTool[ListSpending]):
    def preview(self, args: ListSpending, call: Call) -> Preview:
        return Preview(summary="add up what was spent")

    def run(self, args: ListSpending, call: Call) -> Result:
        today, money = call.now.date(), call.household.money
        last = day_of(call.local(args.end)) - DAY if args.end else today
        first = args.start or (last - _SEARCH_REACH if args.what else month_of(last).first)
        start, end = call.days(first, args.end, max(today + DAY - day_of(first), DAY))
        found, period = call.view.purchases(start, end), say_days(start, end, today)
        if args.what:
            fit, period = Query(args.what).score, f"on {args.what} {period}"
            found = [one for one in found if fit(one.words) >= 0.7]
            lines = [f"{say_day(one.day, today)}: {money(one.amount)}, {one.what}" for one in found[::-1]]
        else:
            lines = [
                f"{group[0].what}: {money(total(group))}" + (f" ({len(group)} times)" if group[1:] else "")
                for group in by_what(found)
            ]
        if not found:
            return Result(text=f"Nothing is recorded as spent {period}.", data={"total": "0.00"})
        more = [f"and {counted(len(lines) - _MOST_LISTED, 'other')}"] if lines[_MOST_LISTED:] else []
        return Result(
            text=f"{money(total(found))} was spent {period}:",
            lines=(*lines[:_MOST_LISTED], *more),
            data={"total": f"{total(found):.2f}"},
        )


class RecordExpense(ActingTool[AddSpending]):
    def complete(self, args: AddSpending, call: Call) -> AddSpending:
        day = day_of(call.local(args.day or call.now))
        if day > call.now.date():
            raise BadInput(f"{say_day(day)} is still to come. Record the money once it is spent.")
        return args.model_copy(update={"day": day})

    def preview(self, args: AddSpending, call: Call) -> Preview:
        return Preview(summary=f"record {_described(self._expense(args, call), call)} as spent")

    def run(self, args: AddSpending, call: Call) -> Result:
        expense = self._expense(args, call)
        expense = replace(expense, id=call.store.expenses.put(expense))
        text = f"Recorded {_described(expense, call)}."
        for one in call.view.purchases(expense.day, expense.day + DAY):
            # Others may read this reply, so it names no order that is kept from any of them.
            is_paired = one.expense == expense and one.order and not call.view.secrets_holding(one.order)
            if is_paired and one.order and call.may(LIST_SPENDING):
                text += f" I took it for the order of {one.order.item}, so it counts once."
        return Result(
            text=text,
            data={"id": expense.id},
            reversal=Reversal(action=REMOVE_SPENDING.name, args={}, memo={"id": expense.id}),
        )

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        call.store.expenses.remove(memo["id"])

    def _expense(self, args: AddSpending, call: Call) -> Expense:
        return Expense(0, day_of(args.day or call.asked_on), args.amount, args.what, call.sender)


class RemoveExpense(ActingTool[RemoveSpending]):
    def preview(self, args: RemoveSpending, call: Call) -> Preview:
        return Preview(summary=f"remove the record of {_described(self._expense(args, call), call)}")

    def run(self, args: RemoveSpending, call: Call) -> Result:
        expense = self._expense(args, call)
        call.store.expenses.remove(expense.id)
        memo = TypeAdapter(Expense).dump_python(expense, mode="json")
        return Result(
            text=f"Removed the record of {_described(expense, call)}.",
            reversal=Reversal(action=ADD_SPENDING.name, args={}, memo=memo),
        )

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        call.store.expenses.put(TypeAdapter(Expense).validate_python(memo))

    def _expense(self, args: RemoveSpending, call: Call) -> Expense:
        expense = call.store.expenses.get(args.id)
        if expense is None or not call.view.shows_expense(expense):
            raise BadInput(f"There is no record of spending {args.id}. `homebase spending` lists them.")
        return expense
