"""A planned meal, as every listing and message words it."""

from datetime import date

from homebase.common.records import Meal
from homebase.common.times import say_day


def meal_line(meal: Meal, today: date) -> str:
    sitting = "" if meal.sitting == "dinner" else f", {meal.sitting}"
    return f"{say_day(meal.day, today)}{sitting}: {meal.dish}"
