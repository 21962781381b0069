"""The shopping list: the actions and their arguments."""

from homebase.declarations import (
    LOOKING,
    Action,
    Args,
    Domain,
    Effect,
    InRules,
    Intent,
    Line,
    ListItems,
    Noun,
    Tier,
)


class PickItem(Args):
    item: Line
    quantity: int | Line | None = None


class AddItem(PickItem):
    """`quantity` is added to what the list has, unless it is the `total` that the list should have."""

    total: bool = False


SHOPPING = Domain(
    "shopping",
    __name__,
    position=6,
    nouns=(Noun("shopping", "[family] (shopping|grocery) list+, list", reading="read, check, use"),),
    records="shopping",
)

ACTIONS = (
    Action(
        "shopping.list",
        SHOPPING,
        ListItems,
        Tier.DO,
        "read the shopping list",
        LOOKING,
        tool=".tools:ListShopping",
        resolve=".resolve:look_at",
        reads=True,
        slots="item",
    ),
    Action(
        "shopping.add",
        SHOPPING,
        AddItem,
        Tier.DO,
        "add to the shopping list",
        "A list buys nothing.",
        tool=".tools:AddToShopping",
        resolve=".resolve:add_to_list",
        other_intents={
            "shopping.swap": Intent(
                ".resolve:swap_on_list", "old item", "old item", "replace an item on the shopping list"
            )
        },
        slots="item quantity",
        needs="item",
        rules=InRules("add, write"),
        effect=Effect("added"),
    ),
    Action(
        "shopping.remove",
        SHOPPING,
        PickItem,
        Tier.DO,
        "take things off the shopping list",
        "It is easy to put back.",
        tool=".tools:RemoveFromShopping",
        resolve=".resolve:take_off_list",
        slots="item quantity",
        needs="item",
        rules=InRules("remove, delete, finish"),
        effect=Effect("removed"),
    ),
)
