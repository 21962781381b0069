"""The tests that a rule makes of a step. Each can be negated, said in words and written as Cedar."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, Self

from homebase.common.text import fold, listed, stems
from homebase.household.model import Household

Field = Literal["item", "title", "path", "folder", "key"]
Period = Literal["day", "week", "month"]


def quoted(text: str) -> str:
    """A Cedar string. Whatever is not plainly harmless is escaped, so text can never become policy."""
    letters = (c if c.isalnum() or c in " ._/:-" else f"\\u{{{ord(c):x}}}" for c in text)
    return f'"{"".join(letters)}"'


def cedar_set(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(quoted, texts))}]"


class Condition(ABC):
    @abstractmethod
    def negated(self) -> "Condition": ...

    @abstractmethod
    def say(self, household: Household) -> str:
        """Words that complete "when ..."."""

    @abstractmethod
    def cedar(self, *, if_unknown: bool) -> str:
        """An expression that comes to `if_unknown` where the step lacks the value under test."""

    def atoms(self) -> Iterator["Condition"]:
        yield self


def guarded(attribute: str, test: str, if_unknown: bool) -> str:
    present = f"context has {attribute}"
    return f"(!({present}) || {test})" if if_unknown else f"({present} && {test})"


@dataclass(frozen=True, kw_only=True)
class _Invertible(Condition):
    inverted: bool = False

    def negated(self) -> Self:
        return replace(self, inverted=not self.inverted)

    def signed(self, test: str) -> str:
        return f"!({test})" if self.inverted else test


@dataclass(frozen=True)
class Requester(_Invertible):
    names: tuple[str, ...]

    def say(self, household: Household) -> str:
        names = [p.name for p in household.people if (p.name in self.names) != self.inverted]
        return f"{listed(names, 'or') or 'nobody'} asks"

    def cedar(self, *, if_unknown: bool) -> str:
        return self.signed(f"[{', '.join(f'Person::{quoted(n)}' for n in self.names)}].contains(principal)")


@dataclass(frozen=True)
class Recipient(_Invertible):
    names: tuple[str, ...]

    def say(self, household: Household) -> str:
        if set(self.names) == {person.name for person in household.people}:
            return f"it goes to someone {'outside' if self.inverted else 'in'} the household"
        return f"it goes to {'anyone but ' if self.inverted else ''}{listed(self.names, 'or') or 'nobody'}"

    def cedar(self, *, if_unknown: bool) -> str:
        test = f"{cedar_set(map(fold, self.names))}.contains(context.to)"
        return guarded("to", self.signed(test), if_unknown)


@dataclass(frozen=True)
class Assignee(_Invertible):
    names: tuple[str, ...]

    def say(self, household: Household) -> str:
        return f"the task is {'not ' if self.inverted else ''}for {listed(self.names, 'or') or 'nobody'}"

    def cedar(self, *, if_unknown: bool) -> str:
        return self.signed(f"{cedar_set(map(fold, self.names))}.contains(context.assignee)")


@dataclass(frozen=True)
class OwnTask(_Invertible):
    """The task is the requester's, or nobody's."""

    def say(self, household: Household) -> str:
        return f"the task is {'someone else’s' if self.inverted else 'their own'}"

    def cedar(self, *, if_unknown: bool) -> str:
        return self.signed("context.own_task")


@dataclass(frozen=True)
class OwnReminder(_Invertible):
    """The task is for the adult who asks."""

    def say(self, household: Household) -> str:
        return f"it is {'not ' if self.inverted else ''}an adult’s own reminder"

    def cedar(self, *, if_unknown: bool) -> str:
        return self.signed("context.own_reminder")


@dataclass(frozen=True)
class Attendee(_Invertible):
    """One of these people is on the event, or named in its title."""

    names: tuple[str, ...]

    def say(self, household: Household) -> str:
        return f"the event {'does not name' if self.inverted else 'names'} {listed(self.names, 'or')}"

    def cedar(self, *, if_unknown: bool) -> str:
        return self.signed(f"context.people.containsAny({cedar_set(map(fold, self.names))})")


@dataclass(frozen=True)
class SharedEvent(_Invertible):
    def say(self, household: Household) -> str:
        return f"the event has {'no ' if self.inverted else ''}other attendees"

    def cedar(self, *, if_unknown: bool) -> str:
        return self.signed("context.shared")


@dataclass(frozen=True)
class Mentions(_Invertible):
    """The field holds every word of one of the phrases, whatever their case or number."""

    field: Field
    phrases: tuple[str, ...]

    def say(self, household: Household) -> str:
        subject = {"key": "setting", "path": "file’s path"}.get(self.field, self.field)
        verb = "does not mention" if self.inverted else "mentions"
        return f"the {subject} {verb} {listed((f'“{phrase}”' for phrase in self.phrases), 'or')}"

    def cedar(self, *, if_unknown: bool) -> str:
        tests = (f"context.{self.field}.containsAll({cedar_set(stems(phrase))})" for phrase in self.phrases)
        test = " || ".join(tests)
        return guarded(self.field, f"!({test})" if self.inverted else f"({test})", if_unknown)


@dataclass(frozen=True)
class Tally:
    """Which earlier orders count towards a budget."""

    period: Period
    people: tuple[str, ...] | None = None  # who share it; by default, each has their own
    items: Mentions | None = None
    whole_household: bool = False  # so an order by someone who has since left still counts

    @property
    def key(self) -> str:
        people = "household" if self.whole_household else " ".join(self.people or ["requester"])
        items = f"{'not ' * self.items.inverted}{'/'.join(self.items.phrases)}" if self.items else "anything"
        return f"{self.period}: {people}: {items}"

    def say(self) -> str:
        whose = "the household" if self.whole_household else listed(self.people or ["that person"])
        period = {"day": "day", "week": "week (Monday to Sunday)", "month": "calendar month"}[self.period]
        return f"{whose}’s total{' on such items' if self.items else ''} for the {period}"


@dataclass(frozen=True)
class Amount(Condition):
    """The order's total against a limit; with a tally, what has been spent is added first."""

    comparison: str  # one of > >= < <=
    cents: int
    tally: Tally | None = None

    @property
    def is_ceiling(self) -> bool:
        return self.comparison.startswith("<")

    def negated(self) -> Self:
        return replace(self, comparison={">": "<=", ">=": "<", "<": ">=", "<=": ">"}[self.comparison])

    def say(self, household: Household) -> str:
        wording = {">": "over {}", ">=": "{} or more", "<": "under {}", "<=": "{} or less"}[self.comparison]
        limit = wording.format(household.money(Decimal(self.cents) / 100))
        return f"{self.tally.say()} would be {limit}" if self.tally else f"the total is {limit}"

    def cedar(self, *, if_unknown: bool) -> str:
        spent = f" + context.spent[{quoted(self.tally.key)}]" if self.tally else ""
        return guarded("amount", f"context.amount{spent} {self.comparison} {self.cents}", if_unknown)


@dataclass(frozen=True)
class Group(Condition):
    joiner: Literal["and", "or"]
    parts: tuple[Condition, ...]

    def negated(self) -> Condition:
        parts = [part.negated() for part in self.parts]
        return any_of(parts) if self.joiner == "and" else all_of(parts)

    def say(self, household: Household) -> str:
        parts = [f"({p.say(household)})" if isinstance(p, Group) else p.say(household) for p in self.parts]
        return f" {self.joiner} ".join(parts)

    def cedar(self, *, if_unknown: bool) -> str:
        operator, empty = (" && ", "true") if self.joiner == "and" else (" || ", "false")
        return f"({operator.join(part.cedar(if_unknown=if_unknown) for part in self.parts) or empty})"

    def atoms(self) -> Iterator[Condition]:
        for part in self.parts:
            yield from part.atoms()


def all_of(parts: Iterable[Condition]) -> Condition:
    return _grouped("and", parts)


def any_of(parts: Iterable[Condition]) -> Condition:
    return _grouped("or", parts)


def terms(condition: Condition) -> tuple[Condition, ...]:
    """The conditions that must all hold for this one to."""
    return condition.parts if isinstance(condition, Group) and condition.joiner == "and" else (condition,)


def _grouped(joiner: Literal["and", "or"], parts: Iterable[Condition]) -> Condition:
    flat: list[Condition] = []
    for part in parts:
        flat += part.parts if isinstance(part, Group) and part.joiner == joiner else [part]
    distinct = tuple(dict.fromkeys(flat))
    return distinct[0] if len(distinct) == 1 else Group(joiner, distinct)


ALWAYS = all_of([])
