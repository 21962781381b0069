"""Reading and changing the meal plan."""

from datetime import date
from typing import Any

from homebase.actions.meals import LIST_MEALS, REMOVE_MEAL, SET_MEAL, ListMeals, RemoveMeal, SetMeal
from homebase.actions.meals.wording import meal_line
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.errors import BadInput, HomebaseError
from homebase.common.matching import closest, spelling
from homebase.common.records import Meal
from homebase.common.text import capitalised, listed
from homebase.common.times import DAY, WEEK, day_of, say_day, say_days

_SEARCH_REACH = 26 * WEEK  # either side of today, for "when did we last have tacos?"


def _occasion(meal: Meal | SetMeal, today: date) -> str:
    return f"{meal.sitting} on {say_day(meal.day, today)}"


class ListPlannedMeals(ActingTool[ListMeals]):
    def preview(self, args: ListMeals, call: Call) -> Preview:
        return Preview(summary="read the meal plan")

    def run(self, args: ListMeals, call: Call) -> Result:
        today = call.now.date()
        if args.query and not (args.start or args.end):
            return self._search(args.query, call)
        start, end = call.days(args.start or today, args.end, DAY if args.start else WEEK)
        meals, period = call.view.meals(start, end), say_days(start, end, today)
        if not meals:
            return Result(text=f"No meal is planned {period}. Try “tacos on Friday”.")
        if end - start == DAY:
            dishes = listed(f"{meal.dish} for {meal.sitting}" for meal in meals)
            return Result(text=f"{capitalised(period)}: {dishes}.")
        lines = [meal_line(meal, today) for meal in meals]
        if start == today < meals[0].day:  # "what's for dinner?" is answered first
            lines.insert(0, f"{say_day(today)}: nothing planned")
        return Result(text=f"The meal plan {period}:", lines=tuple(lines))

    def _search(self, dish: str, call: Call) -> Result:
        today = call.now.date()
        meals = call.view.meals(today - _SEARCH_REACH, today + _SEARCH_REACH)
        found = closest(dish, meals, lambda meal: meal.dish)
        last = [meal for meal in found if meal.day < today][-1:]
        lines = [f"Last time, {meal_line(meal, today)}" for meal in last]
        lines += [meal_line(meal, today) for meal in found if meal.day >= today]
        if not lines:
            return Result(text=f"Nothing like “{dish}” is on the meal plan, or was in the last six months.")
        return Result(text="On the meal plan:", lines=tuple(lines))


class PlanMeal(ActingTool[SetMeal]):
    def complete(self, args: SetMeal, call: Call) -> SetMeal:
        return args.model_copy(update={"day": day_of(call.local(args.day))})

    def preview(self, args: SetMeal, call: Call) -> Preview:
        return Preview(summary=f"plan {args.dish} for {_occasion(args, call.asked_on)}")

    def run(self, args: SetMeal, call: Call) -> Result:
        day, occasion = day_of(args.day), _occasion(args, call.now.date())
        planned = [meal for meal in call.view.meals(day, day + DAY) if meal.sitting == args.sitting]
        before = [meal.dish for meal in planned] if call.may(LIST_MEALS) else []
        if list(map(spelling, before)) == [spelling(args.dish)]:
            return Result(text=f"{capitalised(occasion)} is already {args.dish}.")
        seen = (entry.meal for entry in call.view.meal_entries(day, day + DAY))
        replaces = [meal.id for meal in seen if meal.sitting == args.sitting]
        number = call.store.meals.add(Meal(0, day, args.dish, args.sitting), replaces)
        instead = f", in place of {listed(before)}" if before else ""
        return Result(
            text=f"Planned {args.dish} for {occasion}{instead}.",
            data={"id": number},
            reversal=Reversal(action=REMOVE_MEAL.name, args={}, memo={"id": number}),
        )

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        call.store.meals.delete(memo["id"])


class UnplanMeal(ActingTool[RemoveMeal]):
    def preview(self, args: RemoveMeal, call: Call) -> Preview:
        meal = self._meal(args, call)
        return Preview(summary=f"take {meal.dish} off the plan for {_occasion(meal, call.asked_on)}")

    def run(self, args: RemoveMeal, call: Call) -> Result:
        meal = self._meal(args, call)
        call.store.meals.mark(meal.id, removed=True)
        return Result(
            text=f"Took {meal.dish} off the plan for {_occasion(meal, call.now.date())}.",
            reversal=Reversal(action=SET_MEAL.name, args={}, memo={"id": meal.id}),
        )

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        call.store.meals.mark(memo["id"], removed=False)
        if self._planned(memo["id"], call) is None:
            raise HomebaseError("The plan for that day has changed since, so I left it alone.")

    def _planned(self, number: int, call: Call) -> Meal | None:
        meal = call.store.meals.get(number)
        return meal if meal and meal in call.view.meals(meal.day, meal.day + DAY) else None

    def _meal(self, args: RemoveMeal, call: Call) -> Meal:
        if meal := self._planned(args.id, call):
            return meal
        raise BadInput(f"There is no meal {args.id} on the plan. `homebase meals` lists them.")
