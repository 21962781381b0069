"""The names that people had before: what they still mean, and putting the new ones in their place."""

import re
from collections.abc import Callable

from homebase.common.text import fold
from homebase.household.model import Household
from homebase.household.names import called, short_name

# Words in quotation marks and the names of files and folders stay as they are.
_LITERAL = r'"[^"\n]*"|“[^”\n]*”|[\w-]+(?:/[\w-]*|(?-i:\.[a-z]\w+))+'
_A_FOLDER = r"['’]s (?:\w+ )?(?:folder|directory)"


def with_former_names(household: Household, former: dict[str, str]) -> Household:
    """An old name goes on meaning its holder, as in an event's title, until someone else is called that."""
    kept = {
        label: name
        for old, name in former.items()
        if household.known(name)
        for label in (old, short_name(old, member=bool(household.member(name))))
        if called(label, household.people) in ([], [name])
        and household.known(label) in (None, household.known(name))
    }
    return (
        household if kept == household.former_names else household.model_copy(update={"former_names": kept})
    )


def respell(text: str, before: Household, renamed: dict[str, str], is_name: Callable[[str], bool]) -> str:
    """`text` with the new names. `is_name` says whether a word, as it is written, means a person."""
    spellings: dict[str, str | None] = {
        fold(label): None for entry in before.everyone for label in (entry.name, *entry.aliases)
    }
    for old, new in renamed.items():
        short, new_short = (short_name(name, member=bool(before.member(old))) for name in (old, new))
        if short != new_short and fold(short) not in spellings:
            spellings[fold(short)] = new if _only_one_called(short, before) else None
        spellings[fold(old)] = new
    labels = {label for entry in before.everyone for label in (entry.name, *entry.aliases)} | set(spellings)
    wanted = sorted((label for label in labels if fold(label) in fold(text)), key=len, reverse=True)

    def replace(found: re.Match[str]) -> str:
        new = spellings.get(fold(found["name"] or ""))
        return new if new and is_name(found["name"]) else found[0]

    names = "|".join(map(re.escape, wanted)) or "(?!)"
    return re.sub(
        rf"{_LITERAL}|(?<![^\W_])(?P<name>{names})(?![^\W_]|{_A_FOLDER})", replace, text, flags=re.IGNORECASE
    )


def _only_one_called(short: str, household: Household) -> bool:
    shorts = (short_name(entry.name, member=entry in household.people) for entry in household.everyone)
    return list(map(fold, shorts)).count(fold(short)) == 1
