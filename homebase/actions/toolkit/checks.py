"""What the gate asks a domain about any change to it, even by an action that is declared later."""

from collections.abc import Iterable
from datetime import datetime
from functools import cache
from typing import Any, Protocol

from homebase.actions.toolkit.tool import Call
from homebase.authority.facts import Facts
from homebase.authority.steps import Concern, Step
from homebase.declarations import Action, Domain
from homebase.household.folder import HomeFolder
from homebase.storage import Store
from homebase.storage.calendar import CalendarFolder
from homebase.storage.secrets import thing
from homebase.visibility.view import secret_file


class Records(Protocol):
    """The home's records, as they are and not as one person may see them."""

    folder: HomeFolder
    store: Store

    @property
    def calendar(self) -> CalendarFolder: ...


class Checks:
    """The answers for a domain that gives none of its own."""

    warns_the_hand = False  # whether concerns are also raised about what a person does on a screen

    def facts(self, action: Action, facts: Facts, args: dict[str, Any], call: Call) -> Facts:
        """Add what the house rules must know and the arguments do not say. Any of `args` may be absent."""
        return facts

    def caveat(self, action: Action, args: dict[str, Any], call: Call) -> str:
        """A sentence for the end of a verdict that was only asked about, and so has no preview."""
        return ""

    def concerns(self, step: Step, facts: Facts, call: Call) -> Iterable[Concern]:
        """What Homebase knows and the person may have forgotten."""
        return ()

    def touches(self, step: Step, store: Store) -> set[str]:
        """The things that the step reaches, by their keys in the register of secrets."""
        args, domain = step.args, step.declared.domain
        keys = set(map(secret_file, paths_in(args)))
        if domain.pointer and domain.pointer in args:
            keys.add(thing(domain.kind_of_thing, args[domain.pointer]))
        entries = store.shopping.entries(args["item"]) if "item" in args else []
        return keys | {thing("item", entry.id) for entry in entries}

    def adds_up(self, step: Step) -> bool:
        """Whether doing it twice does twice as much."""
        return False

    def stands_for(self, step: Step, store: Store) -> tuple[Action, dict[str, Any]] | None:
        """The request that needs no answer once this step is done."""
        return step.declared, step.args

    def maybe_gone(self, steps: list[Step], records: Records) -> list[Step]:
        """The waiting steps to ask `gone` about, where most can be cleared more cheaply all at once."""
        return steps

    def gone(self, step: Step, records: Records, now: datetime) -> str | None:
        """A sentence that says so, if what a waiting step is about is no longer there."""
        return None


def paths_in(args: dict[str, Any]) -> list[str]:
    return [*(args.get("paths") or []), *([args["path"]] if args.get("path") else [])]


@cache
def checks_of(domain: Domain) -> Checks:
    checks: Checks = domain.load(domain.checks)()
    return checks
