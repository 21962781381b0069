"""Who a word like "mom", "my brother" or "the vet" means, and which names mean nobody."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from homebase.common.errors import BadInput
from homebase.common.matching import slips, spelling, told_apart
from homebase.common.text import fold, listed, one_line
from homebase.household.model import Contact, Household, Person

_SAME_MEANING = [
    {"mom", "mum", "mommy", "mummy", "mother", "mama", "mam", "ma"},
    {"dad", "daddy", "father", "papa", "pa"},
    {"grandma", "granny", "grandmother", "gran", "nana"},
    {"grandpa", "grandad", "granddad", "grandfather", "gramps"},
    {"husband", "hubby"},
    {"wife", "wifey", "missus"},
    {"brother", "bro"},
    {"sister", "sis"},
    {"vet", "veterinarian"},
]
_PARTNERS = {"husband", "wife", "partner", "spouse"}
_TITLES = {"dr", "doctor", "mr", "mrs", "ms", "miss", "coach", "aunt", "auntie", "uncle"}
_ADULTS = {"parents", "adults", "grown ups", "grownups", "both of us", "us", "we", "we both"}
_ONESELF = {"me", "myself", "i", "mine"}
_CHILDREN = {"kids", "children"}
_EVERYONE = {"everyone", "everybody", "family", "household", "all of us", "all"}
_AT_HOME = re.compile(r"^(?:entire|whole) | (?:else|here|at home|in (?:this )?(?:house|family|household))$")


@lru_cache(maxsize=50_000)  # room for an imported address book
def _key(words: str) -> str:
    text = re.sub(r"'s?$", "", fold(words).strip(" .,!?:;\"'"))
    return " ".join(word for word in re.findall(r"[\w'@+]+", text) if word not in ("the", "my", "our"))


def _variants(key: str) -> set[str]:
    return next((group for group in _SAME_MEANING if key in group), {key})


class Meanings:
    """The words that already mean someone, which a new name or alias would take from them."""

    def __init__(self, household: Household) -> None:
        self._household = household
        self._meanings = dict.fromkeys(_ADULTS | _CHILDREN | _EVERYONE, "the family")
        self._meanings |= dict.fromkeys(_ONESELF, "whoever is speaking") | {"homebase": "the assistant"}
        self._meanings |= {word: "a partner" for partner in _PARTNERS for word in _variants(partner)}
        for person in household.people:
            for relation, name in person.relations.items():
                self._meanings |= dict.fromkeys(_variants(_key(relation)), name)
        for entry in reversed(household.everyone):
            self._meanings |= {word: entry.name for label in _labels(entry) for word in _variants(label)}
        self._meanings.pop("", None)

    def of(self, words: str) -> str | None:
        meaning = self._meanings.get(_key(words))
        entry = self._household.known(meaning) if meaning and not words.isascii() else None
        return None if entry and not _spelt_like(words, [entry]) else meaning


def group_named(household: Household, words: str, speaker: str | None) -> list[str] | None:
    """The members that "the kids" or "everyone" covers, or None if `words` is not such a phrase."""
    key = re.sub(
        r"^(?:(?:all|both|of|two|three|four|five|\d) )+(?=kids|children|parents|adults)", "", _key(words)
    )
    if key in _ADULTS:
        return list(household.adults)
    if key in _CHILDREN:
        return [name for name in household.children if name != speaker]
    if _AT_HOME.sub("", key) in _EVERYONE:
        return [name for name in household.members if name != speaker]
    return None


def candidates(household: Household, words: str, speaker: str | None, *, typos: bool = True) -> list[str]:
    """Everyone whom `words` could mean when `speaker` says it: the closest kind of match only."""
    key, me = _key(words), household.member(speaker)
    if not key:
        return []
    if key in _ONESELF and me:
        return [me.name]
    found = next(filter(None, _matches(household, words, me, typos=typos)), [])
    if "".join((words, *found)).isascii():
        return found
    entries = filter(None, map(household.known, found))
    exact = [name for name in found if spelling(name) == spelling(words)]
    return exact or [entry.name for entry in _spelt_like(words, list(entries))]


def _spelt_like(words: str, entries: list[Contact]) -> list[Contact]:
    """Less those whose name differs in an accent or a vowel sign, unless it was written with none."""
    spelt = told_apart(words, entries, lambda entry: " ".join((entry.name, *entry.aliases)))
    return spelt or [entry for entry in entries if entry.name.isascii()]


def _matches(household: Household, words: str, me: Person | None, *, typos: bool) -> Iterator[list[str]]:
    """Whom the words fit in each way that they can, the closest way first."""
    key, everyone = _key(words), household.everyone
    tokens = set(key.split())
    yield [entry.name for entry in everyone if key in (_key(entry.name), _key(entry.email or ""))]
    yield [person.name for person in household.people if key == _key(person.name.split()[0])]
    yield _relatives(household, me, key) if me else []
    # A parent's "my mom" is not the person whom the children call mom.
    own_parent = bool(me and me.is_adult and fold(words).startswith("my "))
    aliased = () if own_parent and key in _SAME_MEANING[0] | _SAME_MEANING[1] else everyone
    yield [entry.name for entry in aliased if key in map(_key, entry.aliases)]
    yield [entry.name for entry in aliased if _variants(key) & set(map(_key, entry.aliases))]
    # "Coach Mia" is not the child Mia, though "Coach Reyes" is Jo Reyes.
    titled = [entry for entry in aliased if not (tokens & _TITLES and entry.name in household.children)]
    yield [entry.name for entry in titled if tokens - _TITLES and tokens - _TITLES <= _words_for(entry)]
    yield [entry.name for entry in aliased if any(_within(label, tokens) for label in entry.aliases)]
    yield [name for former, name in household.former_names.items() if key == _key(former)]
    yield [entry.name for entry in aliased if key.endswith("s") and key[:-1] in _labels(entry)]  # "mias list"
    yield _relatives(household, me, key[:-1]) if me and key.endswith("s") else []
    yield [entry.name for entry in everyone if typos and any(_typo(key, label) for label in _labels(entry))]


def called(name: str, entries: Sequence[Contact]) -> list[str]:
    """Whom a name in `household.yaml` refers to: by their name, or else their first name or an alias."""
    key = _key(name)
    exact = [entry.name for entry in entries if _key(entry.name) == key]
    return exact or [entry.name for entry in entries if key in _labels(entry)]


def short_name(name: str, *, member: bool) -> str:
    """A first name, or Dr. Okafor's surname. Maple Street School has none but its whole name."""
    words = [word for word in name.split() if _key(word) not in (*_TITLES, "")]
    return words[0] if words and (member or len(words) <= 2) else name


def _relatives(household: Household, me: Person, key: str) -> list[str]:
    wanted = _PARTNERS if key in ("partner", "spouse", "other half") else _variants(key)
    named = [name for relation, name in me.relations.items() if _key(relation) in wanted]
    if not named and me.is_adult and (wanted & _PARTNERS or key == "other parent"):
        said_otherwise = _PARTNERS & set(map(_key, me.relations)) and key != "other parent"
        others = [name for name in household.adults if name != me.name]
        return others if len(others) == 1 and not said_otherwise else []
    return [match for name in named for match in called(name, household.everyone)]


def _labels(entry: Contact) -> list[str]:
    return [_key(label) for label in (entry.name, entry.name.split()[0], *entry.aliases)]


def _words_for(entry: Contact) -> set[str]:
    return {word for label in _labels(entry) for word in label.split()}


def _within(alias: str, tokens: set[str]) -> bool:
    """ "the school office" is the school, but "Leo's mom" and "the school nurse" are other people."""
    return tokens - {"office", "front", "desk", "group", "people", "clinic", "lady", "guy"} == set(
        _key(alias).split()
    )


def _typo(key: str, label: str) -> bool:
    # Short names differ by one letter all the time (Tom, Tim), so only swapped letters count there.
    if min(len(key), len(label)) < 6 and sorted(key) != sorted(label):
        return min(len(key), len(label)) >= 4 and set(key) == set(label) and slips(key, label) == 1
    return slips(key, label) == 1


def find_member(household: Household, words: str) -> Person:
    """The member with this name or alias. Never a guess, since it decides whose authority is used."""
    exact = household.member(words)
    matches = [exact] if exact else [p for p in household.people if fold(words) in map(fold, p.aliases)]
    if len(matches) != 1:
        members = listed(household.members, "or")
        raise BadInput(f"Nobody in the household is called {one_line(words)!r}. Choose {members}.")
    return matches[0]


def with_proper_names(household: Household, args: dict[str, Any], speaker: str | None) -> dict[str, Any]:
    """A step's arguments, with each alias that can mean only one person replaced by their name."""

    def spelt(value: Any) -> Any:
        if isinstance(value, list):
            return [spelt(one) for one in value]
        matches = candidates(household, value, speaker, typos=False) if isinstance(value, str) else []
        return matches[0] if len(matches) == 1 else value

    naming = ("to", "people", "assignee", "rotate", "whose", "dropoff", "pickup", "uninvited")
    return {key: spelt(value) if key in naming else value for key, value in args.items()}


def unknown_names(household: Household) -> list[str]:
    """A sentence for each relation and starting task that names nobody, or more than one.

    They are pointed out and not refused: a home must still open after someone has left.
    """
    relations = [
        f"{person.name}'s {relation} is “{name}”, but {mismatch}. "
        "Correct the name in household.yaml, or add them under `contacts`."
        for person in household.people
        for relation, name in person.relations.items()
        if (mismatch := _mismatch(len(called(name, household.everyone)), "member or contact"))
    ]
    return relations + [
        f"The task “{task.title}” is for “{task.assignee}”, but {mismatch}. "
        "Correct the name in household.yaml, and the task on the Lists screen."
        for task in household.tasks
        if task.assignee and (mismatch := _mismatch(len(called(task.assignee, household.people)), "member"))
    ]


def _mismatch(matches: int, who: str) -> str | None:
    return None if matches == 1 else f"{'more than one' if matches else 'no'} {who} is called that"
