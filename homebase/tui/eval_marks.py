"""Marking steps for the family's own suite, and what to say of it. All of this runs in a thread.

`evaluation` is imported only where it is used, so that the app starts without it.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pydantic import ValidationError

from homebase.common.errors import HomebaseError
from homebase.home import Home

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
    def read(cls, home: Home, steps: Iterable[str]) -> "Marks":
        """The log must stay readable whatever has become of the suite's file or of a step."""
        from homebase.evaluation import corrections

        made, offered = {}, {}
        with suppress(HomebaseError):
            made = corrections.marks(home.folder)
        for step in steps:
            with suppress(HomebaseError, ValidationError):
                asked = home.step(step)  # a scenario quotes its step to every adult, so a secret makes none
                if (
                    not asked.secret
                    and (fitting := corrections.mark_for(asked))
                    and fitting != made.get(step)
                ):
                    offered[step] = fitting
        return cls({step: corrections.SAYINGS[one] for step, one in made.items()}, offered)


def mark(home: Home, step: str, expect: "Mark", by: str) -> str:
    from homebase.evaluation import corrections

    corrections.mark(home, step, expect, by)
    return (
        f"Noted: {corrections.SAYINGS[expect]}. This changes no rule or tier. {_NEXT[expect]} "
        "`homebase eval mine` shows whether I would now do as you said."
    )


def take_back(home: Home, step: str, by: str) -> str:
    from homebase.evaluation import corrections

    corrections.take_back(home, step, by)
    return "The mark is taken back, and the step is no longer one of your family’s scenarios."
