"""Taking a step back: the actions and their arguments."""

from homebase.declarations import Action, Args, Domain, Line, Tier


class Undo(Args):
    step: Line


# fmt: off
UNDOING = Domain(
    "undo", __name__, position=10, private=False, pointer=None,
)
UNDO = Action(
    "undo", UNDOING, Undo, Tier.DO, "undo a step", "It puts things back as they were.",
    tool=".tools:UndoStep", by_hand=True, about=(), wordless=True, form=(),
)
# fmt: on

ACTIONS = (UNDO,)
