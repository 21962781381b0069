"""A suite's rows mean the same in any letter case."""

from typing import Any

from homebase.catalogue import CATALOGUE
from homebase.common.json_lines import without_repeats
from homebase.common.text import fold

# Their values come from a fixed list, in lower case.
_KEYWORDS = ("verdict", "outcome", "after", "needs", "undergranted")


class CaseFolder:
    """Lower-cases the rows of one file, and gives each `family` the spelling that it first had there."""

    def __init__(self) -> None:
        self._families: dict[str, str] = {}

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        spelt: dict[str, Any] = lower_cased(row)
        if isinstance(family := spelt.get("family"), str):
            spelt["family"] = self._families.setdefault(fold(family).rstrip("."), family.strip())
        return spelt


def lower_cased(value: Any, key: str = "") -> Any:
    """A row with its keys and keywords in lower case. Raises ValueError if a key is then there twice."""
    if isinstance(value, list):
        return [lower_cased(item) for item in value]
    if isinstance(value, dict) and key != "files":  # those keys are paths
        named = ((name.strip().lower(), item) for name, item in value.items())
        return without_repeats((name, lower_cased(item, name)) for name, item in named)
    if isinstance(value, str) and (key in _KEYWORDS or (key == "action" and value.lower() in CATALOGUE)):
        return value.strip().lower()
    if key == "answer" and isinstance(value, float) and value.is_integer():
        return int(value)  # a data frame writes 2 as 2.0
    return value
