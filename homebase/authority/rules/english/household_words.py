"""The words that only this household can explain: its people, pets and settings."""

from collections import defaultdict
from collections.abc import Iterator

from homebase.authority.rules.english.groups import People
from homebase.authority.rules.english.tokens import Token
from homebase.common.text import fold
from homebase.household.model import Household

_TITLES = frozenset({"dr", "mr", "mrs", "ms", "miss", "coach", "aunt", "uncle", "the"})
_NICKNAMES = (("mom", "mum", "mommy", "mummy", "mama", "mother"), ("dad", "daddy", "papa", "father"))
_SETTINGS = {
    "quiet_hours": ("quiet time",),
    "briefing_time": ("briefing", "daily briefing", "daily briefing time", "time of the briefing"),
}


def household_phrases(household: Household) -> Iterator[tuple[str, Token]]:
    """Each phrase and its token. A later one overrides an earlier one."""
    for key in {*_SETTINGS, *household.settings}:
        for phrase in (key.replace("_", " "), key, *_SETTINGS.get(key, ())):
            yield phrase, Token("NOUN", phrase, "setting", (key.replace("_", " "),))
    for item in household.pantry:
        yield item.name, Token("WORD", item.name)
    for task in household.tasks:
        if " " in task.title:
            verb, rest = task.title.split(" ", 1)
            for opening in (verb, f"{verb.removesuffix('e')}ing", f"{verb}{verb[-1]}ing"):
                yield f"{opening} {rest}", Token("WORD", task.title, "chore", task.title)
    for pet in household.pets:
        yield pet, Token("PET", pet)
    for person in household.people:
        for calling in (person.name, *person.aliases):
            yield f"{calling}s", Token("OWNER", calling, "named", People((person.name,)))
    for callings in (_short_names(household), _full_names(household)):
        for phrase, names in callings.items():
            if len(names) == 1:
                yield phrase, Token("PEOPLE", phrase, "named", People(tuple(names)))
            else:
                yield phrase, Token("NAMESAKES", phrase, value=sorted(names))
                for together in (f"{phrase}s", f"both {phrase}s", f"either {phrase}"):
                    yield together, Token("PEOPLE", together, "named", People(tuple(sorted(names))))


def _full_names(household: Household) -> dict[str, set[str]]:
    callings = defaultdict(set)
    for entry in household.everyone:
        for calling in (entry.name, *entry.aliases):
            callings[fold(calling).removeprefix("the ")].add(entry.name)
    return callings


def _short_names(household: Household) -> dict[str, set[str]]:
    callings = defaultdict(set, {fold(old): {name} for old, name in household.former_names.items()})
    for entry in household.everyone:
        words = [word for word in fold(entry.name).replace(".", "").split() if word not in _TITLES]
        if 0 < len(words) <= 2:
            callings[words[0]].add(entry.name)
        for alias in map(fold, entry.aliases):
            family = next((nicknames for nicknames in _NICKNAMES if alias in nicknames), ())
            for calling in (*family, f"{alias} {fold(entry.name)}"):
                callings[calling].add(entry.name)
    for person in household.people:
        for relation, name in person.relations.items():
            if relative := household.known(name):
                for owner in (f"{person.name}'s", "my"):
                    callings[fold(f"{owner} {relation}")].add(relative.name)
    return callings
