"""Every action, gathered from the domains' folders under `actions/`."""

from importlib import import_module
from pathlib import Path

from homebase.common.errors import BadInput
from homebase.declarations import Action


def _declared() -> list[Action]:
    folders = (file.parent.name for file in Path(__file__).parent.glob("actions/*/__init__.py"))
    domains = (import_module(f"homebase.actions.{folder}") for folder in folders)
    actions: list[Action] = [action for domain in domains for action in getattr(domain, "ACTIONS", ())]
    return sorted(actions, key=lambda action: action.domain.position)


CATALOGUE = {action.name: action for action in _declared()}


def find_action(name: str) -> Action:
    if name not in CATALOGUE:
        raise BadInput(f"There is no action {name!r}. Choose one of: {', '.join(CATALOGUE)}.")
    return CATALOGUE[name]
