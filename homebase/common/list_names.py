"""The names of the lists beside the main shopping list. None stands for the main one."""

import re

from homebase.common.matching import item_key
from homebase.common.text import fold, one_line

_AROUND_A_NAME = re.compile(
    r"(?i)^(?:(?:the|my|our|a|an|new|list|for|from|at|on|to)(?: |$))+"
    r"|(?: (?:shopping|grocery|lists?|one|run))+$"
)
_MAIN = re.compile(
    r"|(?:(?:main|usual|regular|normal|family|weekly"
    r"|food|shopp?ing|grocery|groceries|store|shops?|supermarket) ?)+"
)
_FOR_PACKING = re.compile(r"\b(?:pack|packing|bags?|suitcases?|luggage|carry.?on|trips?|vacation|to bring)\b")


def list_named(words: str | None) -> str | None:
    """ "The Costco list" is "Costco", and "the grocery list" is the main one."""
    name = _AROUND_A_NAME.sub("", one_line(words or "").strip(' .,:;!?"“”'))
    return None if _MAIN.fullmatch(fold(name)) else name


def list_key(name: str | None) -> str:
    """What two spellings of one list share: "Trader Joe's" and "trader joes"."""
    return item_key(name) if name else ""


def say_list(name: str | None) -> str:
    return f"the {name or 'shopping'} list"


def is_for_packing(name: str | None) -> bool:
    """Whether the list holds things to take along, which are not things to buy."""
    return bool(_FOR_PACKING.search(fold(name or "")))
