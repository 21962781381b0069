"""What resolving works from, and how it says that something is missing."""

import re
from calendar import day_name
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pydantic_core import to_jsonable_python

from homebase.actions.resolving.conversation import Focus, Option
from homebase.actions.resolving.sources import Ledger
from homebase.authority.steps import Proposal
from homebase.common.errors import NotAllowed
from homebase.common.records import Event, PantryItem, ShoppingItem, Task
from homebase.common.text import listed, one_line
from homebase.household.model import Household
from homebase.visibility.lookup import Lookup

if TYPE_CHECKING:
    from homebase.visibility.lookup import VisibleFiles

NO_REPEATS = "A routine can't set up something that repeats."
_MOST_OPTIONS = 4
# Names that are taken for ordinary words unless they are typed with a capital.
ALSO_WORDS = frozenset(
    {"will", "may", "mark", "bill", "grace", "hope", "rose", "pat", "max", "sue", "art", "drew", "chase"}
    | {"joy", "dawn", "penny", "home", "work"}
)
_POINTS_BACK = re.compile(r"(it|that|this|them|those|these|some|more|that one|this one|the same|some more)")


class Gap(Exception):
    """Only the person can fill `slot`. The step keeps whatever `Context.args` holds so far."""

    def __init__(
        self, slot: str, question: str, options: Sequence[Option] = (), unknown: str | None = None
    ) -> None:
        super().__init__(question)
        self.slot, self.question, self.options, self.unknown = slot, question, list(options), unknown


def which(slot: str, options: Sequence[Option]) -> Gap:
    labels = [option.label for option in options[:_MOST_OPTIONS]]
    labels += ["another"] if options[_MOST_OPTIONS:] else []
    return Gap(slot, f"Which one: {listed(labels, 'or')}?", options)


def points_back(words: str | None) -> bool:
    return bool(words and _POINTS_BACK.fullmatch(words.lower().strip(" .,!?")))


def trimmed(words: str, leading: str = "") -> str:
    """Without quotes, closing punctuation, "please", or any run of the `leading` words."""
    text = re.sub(r"(?i)[\s,]+(please|pls|plz|thanks)\W*$", "", one_line(words)).strip(" .,;:!?")
    if len(text) > 1 and text[0] in "\"“'‘" and text[-1] in "\"”'’":
        text = text[1:-1]
    return re.sub(rf"(?i)^(?:(?:{leading})(?:\s+|$))+", "", text) if leading else text


def _no_routines(request: str, lookup: Lookup) -> list[Proposal]:
    raise Gap("request", NO_REPEATS)


@dataclass
class Context:
    """One turn's view of the home. Each part is read at most once."""

    lookup: Lookup
    ledger: Ledger
    focus: Focus
    # The steps that a routine's words would give. Only the agent can read words, so it supplies this.
    plan_run: Callable[[str, Lookup], list[Proposal]] = _no_routines
    earlier: list[Proposal] = field(default_factory=list)  # the plan so far
    args: dict[str, Any] = field(default_factory=dict)  # of the step being resolved
    remarks: list[str] = field(default_factory=list)  # for the reply: what no step will say

    @property
    def household(self) -> Household:
        return self.lookup.household

    @property
    def person(self) -> str | None:
        return self.lookup.person

    @cached_property
    def events(self) -> list[Event]:
        return self.lookup.upcoming()

    @cached_property
    def pantry(self) -> list[PantryItem]:
        return self.lookup.pantry()

    @cached_property
    def shopping(self) -> list[ShoppingItem]:
        return self.lookup.shopping()

    @cached_property
    def tasks(self) -> list[Task]:
        return self.lookup.tasks()

    @cached_property
    def files(self) -> "VisibleFiles":
        return self.lookup.file_names()

    def propose(self, action: str, **more: Any) -> Proposal:
        """A step with the arguments found so far, and `more`."""
        args = {name: value for name, value in (self.args | more).items() if value is not None}
        return Proposal(action=action, args=to_jsonable_python(args))

    def names_a_file(self, words: str) -> bool:
        with suppress(NotAllowed):
            return self.files.has_name_like(words) and bool(self.files.closest(words, at_least=0.9))
        return False

    def proper_names(self, text: str) -> str:
        """ "feed biscuit" becomes "feed Biscuit"."""
        for name in (*(person.name for person in self.household.people), *self.household.pets, *day_name):
            if name.lower() not in ALSO_WORDS:
                parts = re.split(rf"\b{re.escape(name.lower())}\b", text)
                text = name.join(parts)
        return text


def pantry_names(context: Context) -> list[str]:
    with suppress(NotAllowed):
        return [item.name for item in context.pantry]
    return []


def shopping_names(context: Context) -> list[str]:
    with suppress(NotAllowed):
        return [item.name for item in context.shopping]
    return []
