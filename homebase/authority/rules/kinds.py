"""Telling a kind ("toys") from a name ("Lego"), and spelling a kind out.

A rule matches words, and nobody orders "a toy". Kinds are too many to list, so for an item the doubt goes
the other way: a word passes only if it is known to be what people call the thing itself.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from homebase.actions.calendar import ADD_EVENT
from homebase.actions.tasks import TASKS
from homebase.authority.rules.conditions import (
    Assignee,
    Mentions,
    OwnReminder,
    OwnTask,
    Requester,
    all_of,
    terms,
)
from homebase.authority.rules.english import nouns
from homebase.authority.rules.english.things import stocked
from homebase.authority.rules.english.tokens import Tokens, of
from homebase.authority.rules.kind_lists import MEMBERS, NAMES, OTHER_KINDS
from homebase.authority.rules.meaning import Clause, Effect, NotUnderstood, UnlistedKind
from homebase.catalogue import CATALOGUE
from homebase.common.text import fold, listed, stems
from homebase.household.model import Household

_QUOTED = r'["“][^"“”]+["”]'
_LIST_GOES_ON = re.compile(r"(, \w+( \w+)?)*,? (or|and) ")
_RUNS = [re.compile(rf"\w+(?:(?:['’]s)?[ -]\w+){{{more}}}") for more in (2, 1, 0)]
_LOWER = re.compile(r" [a-z]")


def _key(phrase: str) -> str:
    return " ".join(stems(phrase))


# By the field that a rule looks in, then by the kind.
_MEMBERS = {
    field: {
        _key(kind): [member.strip() for member in members.split(",")]
        for kinds, members in table.items()
        for kind in kinds.split(",")
    }
    for field, table in MEMBERS.items()
}
_KINDS_OF_ITEM = nouns.KINDS | set(stems(OTHER_KINDS)) | _MEMBERS["item"].keys()
_NAMES = (nouns.GOODS | {_key(name) for name in NAMES.split(",")}) - _KINDS_OF_ITEM


def mentioned(clauses: Iterable[Clause]) -> list[tuple[str, str]]:
    tests = (atom for clause in clauses for atom in clause.condition.atoms() if isinstance(atom, Mentions))
    return list(dict.fromkeys((test.field, phrase) for test in tests for phrase in test.phrases))


def doubt_about_kinds(
    text: str, tokens: Tokens, clauses: Sequence[Clause], household: Household
) -> NotUnderstood | None:
    """What to ask the author, if the rule names a kind or a word that may be one."""
    exempt = {fold(token.text) for token in tokens if token.tag == "quoted"}
    for _, phrase in mentioned(clauses):  # the read-back spells these out
        exempt |= {phrase, *nouns.MEMBERS[phrase].split()} if phrase in nouns.MEMBERS else set()
    own = {_key(name) for name in (*(item.name for item in household.pantry), *household.shopping)}
    # A capital marks a brand, except where every word has one.
    brands = (
        set(stems(" ".join(re.findall(r"(?<=[\w,] )[A-Z]\w+(?:-\w+)*", text))))
        if _LOWER.search(text)
        else set()
    )
    names = _NAMES | (stocked(household) | brands) - _KINDS_OF_ITEM
    unknown = None
    for field, phrase in mentioned(clauses):
        key = _key(phrase)
        head = key.rpartition(" ")[2]
        if phrase in exempt:
            continue
        if key in _MEMBERS.get(field, ()):
            return UnlistedKind(phrase)
        if field == "item" and not (key in names or head in names or (key in own and key != head)):
            if head in _KINDS_OF_ITEM:
                return UnlistedKind(phrase)
            unknown = unknown or UnlistedKind(phrase, is_sure=False)
    return unknown or _doubt_about_appointments(tokens, clauses)


def _doubt_about_appointments(tokens: Tokens, clauses: Sequence[Clause]) -> NotUnderstood | None:
    """Whatever is on the calendar may be called an appointment, but not whatever might be booked."""
    books_anything = any(ADD_EVENT.name in clause.actions and not mentioned([clause]) for clause in clauses)
    for noun in of(tokens, "NOUN") if books_anything else ():
        if _key(noun.text) in _MEMBERS["title"]:
            return NotUnderstood(f"{UnlistedKind(noun.text)} For everything on the calendar, say “events”.")
    return None


def sparing_own_reminders(clause: Clause, tokens: Tokens, household: Household) -> Clause:
    """A restriction on "chores" leaves alone what adults set for themselves. One on "tasks" does not."""
    nouns_said = {_key(noun.text) for noun in of(tokens, "NOUN")}
    actions = (CATALOGUE[name] for name in clause.actions)
    changes_tasks = all(action.domain is TASKS and action.changes for action in actions)
    if nouns_said != {_key("chore")} or not changes_tasks or clause.effect is Effect.ALLOW:
        return clause
    parts = terms(clause.condition)
    tests = [part for part in parts if isinstance(part, Requester | Assignee)]
    reaches_one = any(all((adult in t.names) != t.inverted for t in tests) for adult in household.adults)
    if not reaches_one or OwnTask(inverted=True) in parts:
        return clause
    return replace(clause, condition=all_of([*parts, OwnReminder(inverted=True)]))


def spelled_out(text: str, more: Mapping[str, list[str]] = {}) -> Iterator[tuple[str, set[tuple[str, str]]]]:
    """Wordings with a list for each kind that has one, and what each must then be read to mention.

    `more` gives the members of other kinds.
    """
    for field, known in _MEMBERS.items():
        table = known | {_key(kind): members for kind, members in more.items()}
        kinds = [found for found in _kinds_in(text, table) if field != "title" or not _is_narrowed(found)]
        if not kinds:
            continue
        lists = {found: [found[0].lower(), *table[_key(found[0])]] for found in kinds}
        mentions = {(field, fold(name)) for names in lists.values() for name in names}
        for opening, tidy in product(("", "events called ") if field == "title" else ("",), (True, False)):
            yield _with_lists(text, lists, opening, tidy=tidy), mentions


def _is_narrowed(kind: re.Match[str]) -> bool:
    """True of the "lessons" in "piano lessons"."""
    before = re.search(r"(\w+) $", kind.string[: kind.start()])
    return bool(before and _key(before[1]) in nouns.EVENTS)


def _with_lists(text: str, lists: dict[re.Match[str], list[str]], opening: str, *, tidy: bool) -> str:
    """A `tidy` list joins, with commas, any that the kind was part of. An "or" at each gap always reads."""
    wording, end = "", 0
    for found, names in lists.items():
        before, quoted = text[end : found.start()], [f'"{name}"' for name in names]
        if not tidy:
            words = " or ".join(quoted)
        else:
            before = re.sub(r",? (or|and) $", ", ", before)
            words = ", ".join(quoted) if _LIST_GOES_ON.match(text, found.end()) else listed(quoted, "or")
        wording, end = f"{wording}{before}{'' if wording else opening}{words}", found.end()
    return wording + text[end:]


def mentions_all(clauses: Sequence[Clause], mentions: set[tuple[str, str]]) -> bool:
    return mentions <= set(mentioned(clauses))


def _kinds_in(text: str, table: dict[str, list[str]]) -> list[re.Match[str]]:
    """Outside quotes, and the longest at each place: "video games", not "games"."""
    found: list[re.Match[str]] = []
    for word in re.finditer(rf"{_QUOTED}|\w+", text):
        if not found or word.start() >= found[-1].end():
            runs = (pattern.match(text, word.start()) for pattern in _RUNS)
            found += [run for run in runs if run and _key(run[0]) in table][:1]
    return found
