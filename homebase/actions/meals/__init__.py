"""The meal plan: the actions and their arguments."""

from homebase.declarations import Args, Line, Period, Planned, Tier, When


class SetMeal(Args):
    day: When
    dish: Line


PLANNED = (
    Planned("meal.list", Period, Tier.DO, "look at a meal plan", "when query", reads=True),
    Planned("meal.set", SetMeal, Tier.DO, "plan meals", "dish when"),
)
