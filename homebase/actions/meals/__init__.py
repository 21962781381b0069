"""The meal plan: the actions and their arguments."""

from homebase.common.records import Sitting

from homebase.declarations import (  # isort: skip
    LOOKING, Action, Args, Domain, Effect, FormField, InRules, Line, Noun, Period, SingledOut, Tier, When,
)  # fmt: skip


class ListMeals(Period):
    query: Line | None = None


class SetMeal(Args):
    day: When
    dish: Line
    sitting: Sitting = "dinner"


class RemoveMeal(Args):
    id: int


# fmt: off
MEALS = Domain(
    "meal", __name__, position=11,
    called="the meal plan", spoken_of_as="dinner lunch menu cook eat", private=False, records="meal",
    checks=".checks:MealChecks",
    nouns=(
        Noun(
            "meal", "meal+, (meal|dinner) plan+, (dinner|weekly) menu", reading="read, check, use",
            singled_out=(SingledOut("called …", "plan meals", "plan meals called {}"),),
        ),
    ),
)
LIST_MEALS = Action(
    "meal.list", MEALS, ListMeals, Tier.DO, "read the meal plan", LOOKING,
    tool=".tools:ListPlannedMeals", resolve=".resolve:list_meals", reads=True, slots="when query",
)
SET_MEAL = Action(
    "meal.set", MEALS, SetMeal, Tier.DO, "plan meals", "A meal is easy to change.",
    tool=".tools:PlanMeal", resolve=".resolve:set_meal", slots="dish when", needs="dish",
    means="plan a meal for a day", schedule="own",
    rules=InRules("add, book, write"), effect=Effect("added"), about=("dish",),
    news="The meal plan now has {dish}.",
    form=(FormField("dish"), FormField("day", hint="tonight, Friday…"), FormField("sitting", "Meal")),
)
REMOVE_MEAL = Action(
    "meal.remove", MEALS, RemoveMeal, Tier.DO, "take meals off the plan", "It is easy to put back.",
    tool=".tools:UnplanMeal", rules=InRules("remove, delete", said="remove meals"), effect=Effect("removed"),
    wordless=True, form=(),
)
# fmt: on

ACTIONS = (LIST_MEALS, SET_MEAL, REMOVE_MEAL)
