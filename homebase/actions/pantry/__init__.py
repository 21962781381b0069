"""The pantry's counts: the actions and their arguments."""

from homebase.declarations import (
    LOOKING,
    Action,
    Args,
    Count,
    Domain,
    ImportFile,
    InRules,
    Line,
    ListItems,
    Noun,
    Tier,
)


class SetCount(Args):
    item: Line
    count: Count


PANTRY = Domain(
    "pantry",
    __name__,
    position=5,
    nouns=(
        Noun(
            "pantry",
            "pantry, [pantry] (count+|inventory|stock), pantry (number+|level+|quantity|quantities|total+)",
            changing="-, change, touch, avoid",
            reading="read, check, find",
        ),
    ),
    records="pantry",
)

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
        slots="item",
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
        slots="item count less more",
        needs="item count/less/more",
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
        rules=InRules(broad=False),
    ),
)
