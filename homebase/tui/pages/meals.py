"""The meal plan, a week at a time."""

from datetime import date, timedelta
from typing import ClassVar

from textual.binding import Binding, BindingType

from homebase.actions.meals import REMOVE_MEAL, SET_MEAL
from homebase.common.records import Meal
from homebase.common.times import DAY, WEEK, say_day, say_days
from homebase.tui.background import flow
from homebase.tui.page_host import PageHost
from homebase.tui.pages.page import ListPage
from homebase.tui.passing_on import pass_on
from homebase.tui.plain_text import cell, line
from homebase.tui.themes import BRAND, MUTED
from homebase.tui.widgets.rows import Row, secret_mark


class MealsPage(ListPage):
    title = "Meals"
    purpose = "What's for dinner"
    help = (
        "Seven days, starting today. Press Enter on a day to plan or change its dinner, or a to add a lunch "
        "or a breakfast. In the conversation, “tacos on Friday” does the same."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "plan", "Plan", tooltip="Plan a meal"),
        Binding("x", "remove", "Remove", tooltip="Take this meal off the plan"),
        Binding("p", "pass_on", "Send", tooltip="Send this week's meals to someone"),
        Binding("left", "turn(-1)", "Earlier", key_display="←", tooltip="The week before", priority=True),
        Binding("right", "turn(1)", "Later", key_display="→", tooltip="The week after", priority=True),
    ]

    def __init__(self, host: PageHost) -> None:
        super().__init__(host)
        self._ahead = timedelta()

    @property
    def _start(self) -> date:
        return self.status.today + self._ahead

    def read(self) -> list[Row]:
        look, start = self.session.look(), self._start
        meals, rows = look.meals(start, start + WEEK), []
        for day in (start + DAY * offset for offset in range(7)):
            name = "Today" if day == self.status.today else say_day(day)
            label = cell(name, f"bold {BRAND}" if name == "Today" else "", 11)
            for meal in (theirs := [meal for meal in meals if meal.day == day]):
                sitting = cell("" if meal.sitting == "dinner" else meal.sitting, MUTED)
                text = line(label, cell(meal.dish), sitting, secret_mark(look.kept_from(meal)))
                rows.append(Row(f"{day} {meal.sitting}", text, meal))
                label = cell(" ", width=11)
            if not any(meal.sitting == "dinner" for meal in theirs):
                rows.append(
                    Row(f"{day} dinner", line(label, cell("no dinner planned", f"italic {MUTED}")), day)
                )
        return rows

    async def load(self) -> None:
        await super().load()
        self.rows.border_title = f"Meals {say_days(self._start, self._start + WEEK, self.status.today)}"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "remove" or self.rows.selected(Meal) is not None

    def action_turn(self, weeks: int) -> None:
        self._ahead += WEEK * weeks
        self.host.reload()

    @flow
    async def on_rows_chosen(self) -> None:
        if meal := self.rows.selected(Meal):
            args = {"day": str(meal.day), "dish": meal.dish, "sitting": meal.sitting}
            await self.fill_in("Change a meal", SET_MEAL, args, "Save")
        else:
            self.action_plan()

    @flow
    async def action_plan(self) -> None:
        meal = self.rows.selected(Meal)
        day = meal.day if meal else self.rows.selected(date) or self.status.today
        await self.fill_in("Plan a meal", SET_MEAL, {"day": str(day)}, "Plan")

    @flow
    async def action_remove(self) -> None:
        if meal := self.rows.selected(Meal):
            await self.do(REMOVE_MEAL, {"id": meal.id})

    @flow
    async def action_pass_on(self) -> None:
        await pass_on(self.host, f"the meal plan from {self._start} to {self._start + WEEK - DAY}")
