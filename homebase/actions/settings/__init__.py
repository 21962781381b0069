"""Settings: the actions and their arguments."""

from homebase.declarations import LOOKING, Action, Args, Domain, Line, Tier
from homebase.declarations import as_list as as_list


class ReadSetting(Args):
    key: Line | None = None


class SetSetting(Args):
    key: Line
    value: Line


SETTINGS = Domain("config", __name__, position=4)

ACTIONS = (
    Action(
        "config.read",
        SETTINGS,
        ReadSetting,
        Tier.DO,
        "read settings",
        LOOKING,
        tool=".tools:ReadSettings",
        resolve=".resolve:read_setting",
        reads=True,
    ),
    Action(
        "config.set",
        SETTINGS,
        SetSetting,
        Tier.ASK,
        "change settings",
        "A setting applies to everyone.",
        tool=".tools:ChangeSetting",
        resolve=".resolve:change_setting",
    ),
)
