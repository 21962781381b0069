"""Whose an event is. The house rules, clashes and reminders must all agree on that."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from homebase.common.records import Event
from homebase.common.text import fold, stems
from homebase.household.model import Contact, Household, Person

_ONE_TRIP = timedelta(minutes=30)  # no driver can be counted on in two places within this
_AT_WORK = frozenset(stems("shift works working hours here off babysits babysitting cleans cleaning"))
_HELP = re.compile(
    r"^(?:the )?(nanny|au pair|(?:baby)?sitter|childminder|cleaner|housekeeper)\b"
    r"(?!.*(?:interview|meet|call))"
)


class Drive(NamedTuple):
    driver: str
    leg: str  # "drop-off" or "pick-up"
    at: datetime


class Clash(NamedTuple):
    name: str  # of a member, a pet or a driver; empty if neither event is anyone's in particular
    driving: bool  # they are needed as the driver for at least one of the two


def whose_is(event: Event, household: Household) -> list[str]:
    """The members whom an event is for: as recorded, or else those in its title, or else those invited.

    An event with none is nobody's in particular.
    """
    recorded = {fold(household.former_names.get(name, name)) for name in event.whose}
    return (
        [name for name in household.members if fold(name) in recorded]
        or members_at(", ".join(event.whose) or event.title, (), household)
        or members_at("", guest_labels(event), household)
    )


def going_to(event: Event, household: Household) -> list[str]:
    """The members whose time an event takes: those whose it is, and those invited. Not its drivers."""
    return list(dict.fromkeys([*whose_is(event, household), *members_at("", guest_labels(event), household)]))


def drives(event: Event) -> list[Drive]:
    """When its drivers are needed. An all-day event does not say."""
    legs = (event.dropoff, "drop-off", event.start), (event.pickup, "pick-up", event.end)
    return [Drive(driver, leg, at) for driver, leg, at in legs if driver and isinstance(at, datetime)]


def clash(one: Event, other: Event, household: Household, unowned: Iterable[str] = ()) -> Clash | None:
    """Who cannot be at both. An event that is nobody's in particular takes the time of the `unowned`."""
    if one.all_day or other.all_day:
        return None
    overlap = one.start < other.end and other.start < one.end
    is_near = one.start - _ONE_TRIP <= other.end and other.start - _ONE_TRIP <= one.end
    if not (overlap or (is_near and (drives(one) or drives(other)))):
        return None
    here, there = (kept_busy(event, household) or set(unowned) or {""} for event in (one, other))
    if overlap and (both := here & there):
        return Clash(min(both), driving=False)
    if one.location and fold(one.location) == fold(other.location):
        return None
    needed = [
        drive.driver
        for driven, attended in ((one, other), (other, one))
        for drive in drives(driven)
        if attended.start <= drive.at < attended.end and drive.driver in kept_busy(attended, household)
    ]
    if not here & there - {""}:  # taking one child from the first to the second is a single trip
        pairs = ((first, second) for first in drives(one) for second in drives(other))
        needed += [a.driver for a, b in pairs if a.driver == b.driver and abs(a.at - b.at) <= _ONE_TRIP]
    return Clash(needed[0], driving=True) if needed else None


def kept_busy(event: Event, household: Household) -> set[str]:
    """Its members and pets. With none, the outsider whose it is, as with the nanny's shift."""
    words, title = set(stems(event.title)), fold(event.title)
    pets = [pet for pet in household.pets if set(stems(pet)[:1]) <= words]
    helpers = named_in(title, household.contacts, household.former_names) if words & _AT_WORK else []
    outsiders = list(event.whose) or helpers or _HELP.findall(title)
    return {*going_to(event, household), *pets} or set(outsiders)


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
