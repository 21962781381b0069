"""What the gate asks about a change to the settings: which one is meant."""

from dataclasses import replace
from typing import Any

from homebase.actions.settings.tools import setting_key
from homebase.actions.toolkit.checks import Checks
from homebase.actions.toolkit.tool import Call
from homebase.authority.facts import Facts
from homebase.declarations import Action


class SettingChecks(Checks):
    def facts(self, action: Action, facts: Facts, args: dict[str, Any], call: Call) -> Facts:
        return replace(facts, key=facts.key and setting_key(facts.key, call.household))
