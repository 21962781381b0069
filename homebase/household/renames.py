"""Telling from two versions of the household who was renamed."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import product

from homebase.common.matching import spelling
from homebase.common.text import fold
from homebase.household.model import Contact, Household, Person
from homebase.household.names import short_name

_ALIKE = 0.6  # Leo and Leonard just are
_MOST_COMPARED = 10_000  # more pairs than this, and one address book has replaced another


def renames_between(before: Household, after: Household) -> dict[str, str]:
    """Each old name and the new one, judged from a hand edit, in which nothing says who is who."""
    was, now = ({spelling(entry.name): entry.name for entry in one.everyone} for one in (before, after))
    renamed = {was[key]: now[key] for key in was.keys() & now.keys()}
    for olds, news in ((before.people, after.people), (before.contacts, after.contacts)):
        if _names_were_swapped(olds, news):
            renamed |= {old.name: new.name for old, new in zip(olds, news, strict=True)}
            continue
        passed_on = _passed_on(olds, news)
        gone = [old for old in olds if spelling(old.name) not in now]
        came = [new for new in news if spelling(new.name) not in was or new.name in passed_on]
        renamed |= passed_on | _paired(gone, [new for new in came if new.name not in passed_on.values()])
    return {old: new for old, new in renamed.items() if old != new}


def _details(entry: Contact) -> dict[str, object]:
    details = entry.model_dump(exclude={"name"}, exclude_defaults=True)
    return details | ({"relations": list(details["relations"])} if "relations" in details else {})


def _names_were_swapped(olds: Sequence[Contact], news: Sequence[Contact]) -> bool:
    """Only names were edited, and one now stands on another's details. Moved lines keep their own."""
    was = {old.name: _details(old) for old in olds}
    return list(was.values()) == list(map(_details, news)) and any(
        new.name in was and was[new.name] != _details(new) for new in news
    )


def _passed_on(olds: Sequence[Contact], news: Sequence[Contact]) -> dict[str, str]:
    """Those who were renamed on their own line, while another entry took their old name."""
    was, now = ({entry.name: entry for entry in entries} for entries in (olds, news))
    only_added_to = [name for name in now if name in was] == list(was)
    return {
        old.name: new.name
        for old, new in zip(olds, news, strict=False)
        if new.name not in was and old.name in now and _details(old) == _details(new)
        if _spelt_alike(old, new) and not only_added_to
    }


def _paired(gone: list[Contact], came: list[Contact]) -> dict[str, str]:
    """The likeliest pairs first; among equals, in the order of the file."""
    if len(gone) * len(came) > _MOST_COMPARED:
        return {}
    scored = [(_likeness(old, new), old.name, new.name) for old, new in product(gone, came)]
    pairs: dict[str, str] = {}
    for score, old, new in sorted(scored, key=lambda pair: -pair[0]):
        if score and old not in pairs and new not in pairs.values():
            pairs[old] = new
    return pairs


def _spelt_alike(old: Contact, new: Contact) -> float:
    """Mia is like Amelia, and not like Max. A shared surname or title counts for nothing."""
    one, other = (fold(short_name(entry.name, member=isinstance(entry, Person))) for entry in (old, new))
    match = SequenceMatcher(None, one, other)
    shared = sum(block.size for block in match.get_matching_blocks())
    return match.ratio() if match.ratio() >= _ALIKE and shared >= min(3, len(one), len(other)) else 0


def _likeness(old: Contact, new: Contact) -> float:
    """Zero for different people: another role or address, or too little in common."""
    was, now = _details(old), _details(new)
    if was.get("role") != now.get("role"):
        return 0
    addresses = [was[key] == now[key] for key in ("email", "phone") if key in was and key in now]
    if addresses and not any(addresses):
        return 0
    # A couple or an office shares an address, so it proves little of a contact who has lost every alias.
    recast = not isinstance(old, Person) and old.aliases and not set(old.aliases) & set(new.aliases)
    known_to_be = (any(addresses) and not recast) or fold(old.name) in map(fold, new.aliases)
    return 4 * known_to_be + 2 * (was == now) + _spelt_alike(old, new)
