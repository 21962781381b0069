"""Routines: the actions and their arguments."""

from typing import Annotated

from pydantic import Field

from homebase.declarations import (  # isort: skip
    Action, Args, Domain, Effect, FormField, InRules, Line, Noun, Repeat, Tier, When,
)  # fmt: skip


class AddRoutine(Args):
    request: Annotated[Line, Field(max_length=1000)]
    repeat: Repeat
    start: When | None = None  # the first run; 9am unless it says


# fmt: off
ROUTINES = Domain(
    "routine", __name__, position=9, called="the routines", records="routine",
    nouns=(
        Noun("routine", "routine+, automation+", spares=dict.fromkeys(("change", "touch", "use"), "add")),
    ),
)
ADD_ROUTINE = Action(
    "routine.add", ROUTINES, AddRoutine, Tier.ASK, "add routines", "It goes on acting when nobody is there.",
    tool=".tools:AddOneRoutine", resolve=".resolve:add_routine", unattended=False,
    schedule="none", rules=InRules("-, add, book"), effect=Effect("added"), same_when=(),
    form=(FormField("request"), FormField("start", "When", "every Monday at 7am")),
)
# fmt: on

ACTIONS = (ADD_ROUTINE,)
