"""Taking a step back: the actions and their arguments."""

from homebase.declarations import Action, Args, Domain, Line, Tier
from homebase.declarations import as_list as as_list


class Undo(Args):
    step: Line


UNDOING = Domain("undo", __name__, position=10)

ACTIONS = (
    Action(
        "undo",
        UNDOING,
        Undo,
        Tier.DO,
        "undo a step",
        "It puts things back as they were.",
        tool=".tools:UndoStep",
        by_hand=True,
    ),
)
