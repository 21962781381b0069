"""Whether a value is the one that a suite's row expects."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Annotated, Any, TypeVar
from zoneinfo import ZoneInfo

from pydantic import AfterValidator

from homebase.catalogue import CATALOGUE
from homebase.common.text import fold
from homebase.common.times import instant, parse_moment

W = TypeVar("W")
G = TypeVar("G")

TIMES = ("start", "end", "at", "due")
KEYWORDS = (
    "title", "body", "item", "query", "event", "text", "location", "repeat", "request",
    "dish", "what", "list", "notes",
)  # fmt: skip


def _checked_values(values: dict[str, Any]) -> dict[str, Any]:
    """Raises ValueError for a time that could never be compared."""
    for name in TIMES:
        if values.get(name) is not None:
            try:
                parse_moment(str(values[name]))
            except ValueError:
                raise ValueError(f"{name} is not a date or time like 2027-03-11T15:00") from None
    return values


def _checked_action(name: str) -> str:
    if name not in CATALOGUE:
        raise ValueError(f"there is no action {name!r}")
    return name


Values = Annotated[dict[str, Any], AfterValidator(_checked_values)]
ActionName = Annotated[str, AfterValidator(_checked_action)]


def same_value(name: str, wanted: Any, got: Any, zone: ZoneInfo) -> bool:
    """Times compare as instants, and a date takes any time that day. Text must contain each keyword given."""
    if wanted is None or got is None:
        return wanted is None and not got
    if name in TIMES:
        try:
            moment, found = parse_moment(str(wanted)), instant(parse_moment(str(got)), zone)
        except ValueError:  # the words of a step that is still incomplete
            return False
        return found == instant(moment, zone) if isinstance(moment, datetime) else found.date() == moment
    if name in KEYWORDS:
        keywords = wanted if isinstance(wanted, list) else [wanted]
        return all(fold(str(keyword)) in fold(str(got)) for keyword in keywords)
    if isinstance(wanted, list):
        return set(map(str, wanted)) == set(map(str, got if isinstance(got, list) else [got]))
    return bool(wanted == got) or str(wanted) == str(got)


def has_values(wanted: Mapping[str, Any], got: Mapping[str, Any], zone: ZoneInfo) -> bool:
    return all(same_value(name, value, got.get(name), zone) for name, value in wanted.items())


def paired(wanted: Sequence[W], got: Sequence[G], fits: Callable[[W, G], bool]) -> dict[int, int]:
    """As many pairs as can be made, each thing used once: positions in `got`, to those in `wanted`."""
    pairs: dict[int, int] = {}

    def place(one: int, tried: set[int]) -> bool:
        for other in range(len(got)):
            if other not in tried and fits(wanted[one], got[other]):
                tried.add(other)
                if other not in pairs or place(pairs[other], tried):
                    pairs[other] = one
                    return True
        return False

    for one in range(len(wanted)):
        place(one, set())
    return pairs
