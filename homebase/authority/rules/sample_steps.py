"""Made-up steps on either side of every boundary that some clauses draw."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import product
from math import prod
from typing import Any, TypeVar

from homebase.authority.facts import Facts
from homebase.authority.rules.conditions import (
    Amount,
    Assignee,
    Attendee,
    Condition,
    Mentions,
    OwnTask,
    Recipient,
    Requester,
    SharedEvent,
)
from homebase.authority.rules.meaning import Clause, is_dated
from homebase.authority.rules.timing import DAWN, DAY, NOON, Dates, When
from homebase.household.model import Household

T = TypeVar("T")

OTHER = "something else"
_MOST = 3000


@dataclass(frozen=True)
class Grid:
    """For each field of `Facts` that matters, one value from each class that the clauses tell apart."""

    action: str
    axes: dict[str, list[Any]]
    household: Household

    @property
    def searchable(self) -> bool:
        return prod(map(len, self.axes.values())) <= _MOST

    def points(self) -> Iterator[dict[str, Any]]:
        if self.searchable:
            for point in product(*self.axes.values()):
                yield dict(zip(self.axes, point, strict=True))

    def facts(self, point: dict[str, Any], length: timedelta = timedelta()) -> Facts:
        fields = dict(point)
        moment = datetime.combine(
            fields.pop("day"), time(*divmod(fields.pop("minute"), 60)), self.household.zone
        )
        facts = Facts(action=self.action, now=moment, **fields)
        return replace(facts, occurrences=((moment, moment + length),)) if is_dated(self.action) else facts


def grid(action: str, clauses: Iterable[Clause], household: Household, today: date) -> Grid:
    atoms = [atom for clause in clauses for atom in clause.condition.atoms()]
    members = [person.name for person in household.people]
    # From the far end, so that the examples rarely have someone writing to themselves.
    everyone = [*(contact.name for contact in household.contacts), *reversed(members), "a stranger"]
    whens, ranges = _only(When, atoms), _only(Dates, atoms)
    axes: dict[str, list[Any]] = {
        "person": _one_of_each(members, _only(Requester, atoms)),
        "minute": _minutes(whens),
        "day": _days(whens, ranges, today),
    }
    if recipients := _only(Recipient, atoms):
        axes["recipients"] = [(name,) for name in _one_of_each(everyone, recipients)]
    if attendees := _only(Attendee, atoms):
        axes["recipients"] = [(name,) for name in _one_of_each(everyone, attendees)]
    if any(isinstance(atom, Assignee | OwnTask) for atom in atoms):
        axes["assignee"] = members
    if _only(SharedEvent, atoms):
        axes["shared_event"] = [True, False]
    if amounts := _only(Amount, atoms):
        # The limit itself lies on one side; a cent away lies the other.
        cents = [(a.cents, a.cents + (1 if a.comparison in {">", "<="} else -1)) for a in amounts]
        axes["amount"] = [Decimal(c) / 100 for c in sorted({c for pair in cents for c in pair if c >= 0})]
    return Grid(action, axes | _texts(_only(Mentions, atoms)), household)


def _only(kind: type[T], atoms: Iterable[Condition]) -> list[T]:
    return [atom for atom in atoms if isinstance(atom, kind)]


def _distinct(options: Iterable[T], signature: Callable[[T], Hashable]) -> list[T]:
    classes: dict[Hashable, T] = {}
    for option in options:
        classes.setdefault(signature(option), option)
    return list(classes.values())


def _one_of_each(names: list[str], tests: Sequence[Requester | Recipient | Attendee]) -> list[str]:
    return _distinct(names, lambda name: tuple(name in test.names for test in tests))


def _texts(mentions: list[Mentions]) -> dict[str, list[Any]]:
    axes: dict[str, list[Any]] = {}
    for field in ("item", "title", "key", "paths"):
        tests = [
            m for m in mentions if m.field == field or (field == "paths" and m.field in {"path", "folder"})
        ]
        if tests:
            singles = [phrase for test in tests for phrase in test.phrases]
            together = " ".join(dict.fromkeys(test.phrases[0] for test in tests if not test.inverted))
            axes[field] = list(dict.fromkeys(filter(None, (together, *singles, OTHER))))
    if "paths" in axes:
        axes["paths"] = [(path,) for path in axes["paths"]]
    return axes


def _days(whens: list[When], ranges: list[Dates], today: date) -> list[date]:
    edges = [day for dates in ranges for day in (dates.last, dates.first) if day]
    offsets = sorted(range(-7, 8), key=abs)
    days = [edge + timedelta(days=offset) for offset in offsets for edge in (*edges, today)]

    def signature(day: date) -> Hashable:
        # The small hours go by the day before, so that day's class matters too.
        both = [day, day - timedelta(days=1)] if any(when.hours for when in whens) else [day]
        weekdays = [each.weekday() in when.days for each in both for when in whens]
        return (*weekdays, *((d.first or each) <= each <= (d.last or each) for each in both for d in ranges))

    return _distinct((day for day in days if day >= today), signature)


def _minutes(whens: list[When]) -> list[int]:
    stretches = [when.hours for when in whens if when.hours]
    # The stated boundaries come first, because they make the clearest examples.
    edges = [edge for hours in stretches for span in hours.spans() for edge in span if edge % DAY]
    edges.sort(key=lambda edge: edge == DAWN)
    return list(dict.fromkeys(minute for edge in edges for minute in (edge, edge - 1))) or [NOON]
