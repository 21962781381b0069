"""Marking steps for the family's own suite, and what to say of it. All of this runs in a thread.

`evaluation` is imported only where it is used, so that the app starts without it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from homebase.session import Session

if TYPE_CHECKING:
    from homebase.evaluation.corrections import Mark

_NEXT = {
    "ASK": "To be asked next time, write a house rule (Rules) or move this action down (Ladder).",
    "ACT": "To be asked less, change the house rules (Rules) or tick “You may do this next time”.",
}


@dataclass(frozen=True)
class Marks:
    made: dict[str, str] = field(default_factory=dict)  # by step, in words
    offered: dict[str, "Mark"] = field(default_factory=dict)

    @classmethod
    def read(cls, session: Session, steps: Iterable[str]) -> "Marks":
        from homebase.evaluation import corrections

        made, offered = corrections.marks_on(session, steps)
        return cls({step: corrections.SAYINGS[one] for step, one in made.items()}, offered)


def mark(session: Session, step: str, expect: "Mark") -> str:
    from homebase.evaluation import corrections

    corrections.mark(session, step, expect)
    return (
        f"Noted: {corrections.SAYINGS[expect]}. This changes no rule or tier. {_NEXT[expect]} "
        "`homebase eval mine` shows whether I would now do as you said."
    )


def take_back(session: Session, step: str) -> str:
    from homebase.evaluation import corrections

    corrections.take_back(session, step)
    return "The mark is taken back, and the step is no longer one of your family’s scenarios."
