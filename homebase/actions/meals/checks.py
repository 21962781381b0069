"""What the gate asks about a change to the meal plan: which meals it would displace."""

from homebase.actions.meals import MEALS, SET_MEAL
from homebase.actions.toolkit.checks import Checks
from homebase.authority.steps import Step
from homebase.common.times import DAY, day_of, parse_moment
from homebase.storage import Store
from homebase.storage.secrets import thing


class MealChecks(Checks):
    def touches(self, step: Step, store: Store) -> set[str]:
        if step.declared is not SET_MEAL:
            return super().touches(step, store)
        day, sitting = day_of(parse_moment(step.args["day"])), step.args.get("sitting", "dinner")
        there = store.meals.entries(day, day + DAY)
        return {thing(MEALS.kind_of_thing, one.meal.id) for one in there if one.meal.sitting == sitting}
