"""Orders, which only a person pays for: the actions and their arguments."""

from typing import Annotated, Literal

from pydantic import Field

from homebase.declarations import Action, Args, Domain, Effect, InRules, Line, Money, Noun, Tier


class OrderItem(Args):
    item: Line
    quantity: Annotated[int, Field(ge=1, lt=10**6)] | None = None
    amount: Money | None = None


class MarkOrder(Args):
    order: int
    state: Literal["ordered", "arrived", "dropped"]
    amount: Money | None = None


ORDERS = Domain(
    "purchase",
    __name__,
    position=7,
    nouns=(
        Noun(
            "order",
            "order*, purchase*, buy*, bought, reorder*, re order*, restock*, pay* for, shop for, expense+",
            spares=dict.fromkeys(("change", "touch", "use"), "add"),
        ),
    ),
    records="order",
)

ACTIONS = (
    Action(
        "purchase.order",
        ORDERS,
        OrderItem,
        Tier.SUGGEST,
        "spend money",
        "Your money is yours to spend.",
        tool=".tools:PrepareOrder",
        resolve="homebase.actions.shopping.resolve:order",
        slots="item quantity amount",
        needs="item",
        means="buy or order",
        rules=InRules("-, add", doing="prepare an order"),
        effect=Effect("added", {"state": "ordered"}),
    ),
    Action(
        "purchase.mark",
        ORDERS,
        MarkOrder,
        Tier.ASK,
        "mark an order placed or arrived",
        "It counts against the family's budget.",
        tool=".tools:MarkAnOrder",
        by_hand=True,
        rules=InRules(broad=False),
    ),
)
