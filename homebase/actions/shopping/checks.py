"""What the gate asks about a change to the shopping list: which way it goes, and whose entries it reaches."""

from dataclasses import replace
from typing import Any

from homebase.actions.shopping import ADD_ITEM, REMOVE_ITEM
from homebase.actions.shopping.tools import lowers
from homebase.actions.toolkit.checks import Checks
from homebase.actions.toolkit.tool import Call
from homebase.authority.facts import Facts
from homebase.authority.steps import Step
from homebase.declarations import Action
from homebase.storage import Store
from homebase.storage.secrets import thing
from homebase.storage.shopping import Change


class ShoppingChecks(Checks):
    def facts(self, action: Action, facts: Facts, args: dict[str, Any], call: Call) -> Facts:
        return replace(facts, action=REMOVE_ITEM.name) if action is ADD_ITEM and lowers(args, call) else facts

    def touches(self, step: Step, store: Store) -> set[str]:
        """Once the change has run, it is known whose entries it reached."""
        if step.result and step.result.reversal and step.result.reversal.memo:
            return {thing("item", entry) for entry in Change(**step.result.reversal.memo).entries}
        return super().touches(step, store)

    def adds_up(self, step: Step) -> bool:
        return "quantity" in step.args
