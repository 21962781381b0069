"""Reading and changing the `settings` in `household.yaml`, and nothing else in it."""

import re
from typing import Any

from homebase.actions.settings import ReadSetting, SetSetting
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.errors import BadInput, HomebaseError
from homebase.household.model import Household
from homebase.household.settings import all_settings, checked_setting
from homebase.household.yaml_edit import put


def _spoken(key: str) -> str:
    return key.replace("_", " ")


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_shown(item)}" for key, item in value.items())
    return ", ".join(map(_shown, value)) if isinstance(value, list) else str(value)


def setting_key(said: str, household: Household) -> str:
    """Raises BadInput for anything outside `settings`."""
    key, known = said.removeprefix("settings."), all_settings(household)
    if key not in known and (key in Household.model_fields or not re.fullmatch(r"[a-z][a-z0-9_]*", key)):
        raise BadInput(f"{key!r} is not a setting. I can change: {', '.join(known)}.")
    return key


class ReadSettings(ActingTool[ReadSetting]):
    def preview(self, args: ReadSetting, call: Call) -> Preview:
        return Preview(summary=f"read the {_spoken(args.key)} setting" if args.key else "read the settings")

    def run(self, args: ReadSetting, call: Call) -> Result:
        household = call.household
        settings = all_settings(household) | {"timezone": household.timezone, "currency": household.currency}
        if args.key in settings:
            return Result(text=f"The {_spoken(args.key)} setting is {_shown(settings[args.key])}.")
        return Result(
            text=f"There is no setting called {_spoken(args.key)}. There are:"
            if args.key
            else "The settings:",
            lines=tuple(f"{_spoken(key)}: {_shown(value)}" for key, value in settings.items()),
        )


class ChangeSetting(ActingTool[SetSetting]):
    def complete(self, args: SetSetting, call: Call) -> SetSetting:
        key = setting_key(args.key, call.household)
        try:
            return SetSetting(key=key, value=checked_setting(key, args.value))
        except ValueError as error:
            raise BadInput(f"{error}.") from None

    def preview(self, args: SetSetting, call: Call) -> Preview:
        old = _shown(all_settings(call.household).get(args.key, "not set"))
        return Preview(
            summary=f"set {_spoken(args.key)} to {args.value}",
            details=(("Setting", _spoken(args.key)), ("Now", old), ("New", args.value)),
        )

    def run(self, args: SetSetting, call: Call) -> Result:
        old = call.household.settings.get(args.key)
        call.folder.edit_household(lambda text: put(text, ["settings", args.key], args.value))
        return Result(
            text=f"Set {_spoken(args.key)} to {args.value}.",
            reversal=Reversal(
                action="config.set", args={"key": args.key}, memo=args.as_json() | {"old": old}
            ),
        )

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        if call.household.settings.get(memo["key"]) != memo["value"]:
            raise HomebaseError(f"The {_spoken(memo['key'])} setting has changed since, so I left it alone.")
        call.folder.edit_household(lambda text: put(text, ["settings", memo["key"]], memo["old"]))
