"""Every action, gathered from the domains' folders under `actions/`."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

from homebase.common.errors import BadInput
from homebase.declarations import Action, Domain, Planned


def _declared(kind: str) -> list[Any]:
    folders = sorted(file.parent.name for file in Path(__file__).parent.glob("actions/*/__init__.py"))
    domains = (import_module(f"homebase.actions.{folder}") for folder in folders)
    return [declaration for domain in domains for declaration in getattr(domain, kind, ())]


def _by_name(named: Iterable[tuple[str, Action]]) -> dict[str, Action]:
    """A second action under one name would take over the first one's steps and rules, so it is an error."""
    found: dict[str, Action] = {}
    for name, action in named:
        if name in found:
            raise ValueError(f"{name} is declared twice. Give it another name in {action.domain.package}.")
        found[name] = action
    return found


CATALOGUE = _by_name(
    (action.name, action) for action in sorted(_declared("ACTIONS"), key=lambda one: one.domain.position)
)
PLANNED: list[Planned] = _declared("PLANNED")
# The action that each of a planner's readings ends in. Mere talk, such as thanks, has none.
ACTION_FOR = _by_name((intent, action) for action in CATALOGUE.values() for intent in action.intents)


def action_of(intent: str) -> str:
    return ACTION_FOR[intent].name if intent in ACTION_FOR else intent


def domain_of(intent: str) -> Domain | None:
    return ACTION_FOR[intent].domain if intent in ACTION_FOR else None


def readings_of(domain: Domain) -> list[Action]:
    """The reading actions that show what the domain holds."""
    shown_with = domain.listed_with or (domain,)
    return [action for action in CATALOGUE.values() if action.reads and action.domain in shown_with]


def find_action(name: str) -> Action:
    if name not in CATALOGUE:
        raise BadInput(f"There is no action {name!r}. Choose one of: {', '.join(CATALOGUE)}.")
    return CATALOGUE[name]
