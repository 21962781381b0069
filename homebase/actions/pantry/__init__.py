"""The pantry's counts: the actions and their arguments."""

from homebase.declarations import (
    LOOKING,
    Action,
    Args,
    Count,
    Domain,
    ImportFile,
    Line,
    ListItems,
    Tier,
)
from homebase.declarations import as_list as as_list


class SetCount(Args):
    item: Line
    count: Count


PANTRY = Domain("pantry", __name__, position=5)

ACTIONS = (
    Action(
        "pantry.list",
        PANTRY,
        ListItems,
        Tier.DO,
        "check the pantry",
        LOOKING,
        tool=".tools:ListPantry",
        resolve="homebase.actions.shopping.resolve:look_at",
        reads=True,
    ),
    Action(
        "pantry.set",
        PANTRY,
        SetCount,
        Tier.DO,
        "change pantry counts",
        "A count is easy to correct.",
        tool=".tools:SetPantryCount",
        resolve="homebase.actions.shopping.resolve:set_counts",
    ),
    Action(
        "pantry.import",
        PANTRY,
        ImportFile,
        Tier.ASK,
        "import the pantry",
        "It can change many counts and prices at once.",
        tool=".importing:ImportPantry",
        by_hand=True,
    ),
)
