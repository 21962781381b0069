"""Toy actions that declare no more than they must: two more for the tasks, and a domain of their own."""

from homebase.actions.tasks import TASKS
from homebase.declarations import LOOKING, Action, Args, Domain, Line, Noun, Tier


class Named(Args):
    name: Line


class Retitle(Args):
    id: int
    new_title: Line


# fmt: off
PLANTS = Domain("plant", __name__, nouns=(Noun("plant", "plant+"),))
ACTIONS = (
    Action("task.jot", TASKS, Named, Tier.DO, "jot a task", "It is a toy.", tool=f"{__name__}.tools:Jot"),
    Action(
        "task.retitle", TASKS, Retitle, Tier.ASK, "retitle a task", "It is a toy.",
        tool=f"{__name__}.tools:RetitleTask",
    ),
    Action("plant.list", PLANTS, Args, Tier.DO, "list plants", LOOKING, tool=".tools:ListPlants", reads=True),
    Action("plant.add", PLANTS, Named, Tier.ASK, "add plants", "They need water.", tool=".tools:AddPlant"),
)
# fmt: on
