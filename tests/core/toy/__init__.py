"""Toy actions that declare no more than they must: some for known domains, and a domain of their own."""

from homebase.actions.shopping import SHOPPING
from homebase.actions.tasks import TASKS
from homebase.declarations import LOOKING, Action, Args, Domain, Line, Noun, Tier, When


class Named(Args):
    name: Line


class Retitle(Args):
    id: int
    new_title: Line


class Pass(Args):
    id: int
    assignee: Line


class Relabel(Args):
    item: Line
    new_title: Line


class Water(Args):
    at: When


# fmt: off
_IDLE = f"{__name__}.tools:Idle"
PLANTS = Domain("plant", __name__, nouns=(Noun("plant", "plant+"),))
ACTIONS = (
    Action("task.jot", TASKS, Named, Tier.DO, "jot a task", "It is a toy.", tool=f"{__name__}.tools:Jot"),
    Action(
        "task.retitle", TASKS, Retitle, Tier.ASK, "retitle a task", "It is a toy.",
        tool=f"{__name__}.tools:RetitleTask",
    ),
    Action("task.pass", TASKS, Pass, Tier.DO, "pass a task on", "It is a toy.", tool=_IDLE),
    Action("shopping.relabel", SHOPPING, Relabel, Tier.DO, "relabel an item", "It is a toy.", tool=_IDLE),
    Action("plant.list", PLANTS, Args, Tier.DO, "list plants", LOOKING, tool=".tools:ListPlants", reads=True),
    Action("plant.add", PLANTS, Named, Tier.ASK, "add plants", "They need water.", tool=".tools:AddPlant"),
    Action("plant.water", PLANTS, Water, Tier.DO, "water plants", "It is a toy.", tool=_IDLE),
)
# fmt: on
