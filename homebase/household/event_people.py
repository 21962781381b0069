"""Whose an event is. The house rules, clashes and reminders must all agree on that."""

from collections.abc import Iterable
from functools import lru_cache

from homebase.common.records import Event
from homebase.common.text import fold, stems
from homebase.household.model import Contact, Household, Person


def named_in(title: str, entries: Iterable[Contact], former_names: dict[str, str]) -> list[str]:
    """Those whose name, alias or former name stands in the title. A member's first name is enough."""
    words = set(stems(title))
    renamed = {name for former, name in former_names.items() if _stands_in(former, words)}
    return [
        entry.name
        for entry in entries
        if entry.name in renamed or any(_stands_in(label, words) for label in _labels(entry))
    ]


def members_at(title: str, guests: Iterable[str], household: Household) -> list[str]:
    """The members whom an event names, in its title or among its guests' names and addresses."""
    named = named_in(title, household.people, household.former_names)
    invited = {fold(household.former_names.get(guest, guest)) for guest in guests if guest}
    return [
        person.name
        for person in household.people
        if person.name in named or invited & {fold(person.name), fold(person.email or "")}
    ]


def guest_labels(event: Event) -> list[str]:
    return [label for guest in event.attendees for label in (guest.name, guest.email)]


def _stands_in(label: str, words: set[str]) -> bool:
    return bool(_stems_of(label)) and words >= _stems_of(label)


@lru_cache(maxsize=50_000)  # every calendar verdict looks through the whole address book
def _stems_of(label: str) -> frozenset[str]:
    return frozenset(stems(label))


def _labels(entry: Contact) -> tuple[str, ...]:
    return (entry.name.split()[0] if isinstance(entry, Person) else entry.name, *entry.aliases)
