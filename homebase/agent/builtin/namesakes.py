"""Telling a person from the day, month or everyday word that they share a name with.

An imported address book holds a Sunday, a Will and a Pizza Place. Such a contact is meant only where a
person would stand. A member is meant far more often, and so everywhere but in a date.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from homebase.actions.resolving.clauses import Vocabulary
from homebase.agent.builtin.lexicon import UNKNOWN, Word
from homebase.agent.builtin.tokens import tokenize

_REACH = 6
_PERSONAL = frozenset({"name", "kin", "title"})
_DATES = frozenset({"day", "month", "holiday", "clock", "span", "soon"})
_NUMBERS = frozenset({"number", "ordinal", "year"})
_DATING = frozenset({"on", "in", "of", "this", "next", "last", "every", "until", "till", "since", "during"})
_ADDRESSING = frozenset({"v.send", "v.tell", "v.remind", "v.draft"})
_MEETING = frozenset({"call", "calling", "phone", "meet", "meeting", "seeing", "visit", "visiting"})
_NEVER_A_NAME = _ADDRESSING | {"mail", "wh", "any", "not", "if", "you", "polite", "reminder"}


def as_meant(words: list[Word], vocabulary: Vocabulary) -> list[Word]:
    """The words, with "people" among the `home` of only those that stand for a person here."""
    in_full = _in_full(words, vocabulary.contacts)
    meant = list(words)
    for at, word in enumerate(words):
        others = tuple(part for part in word.home if part not in ("people", "contacts"))
        if others != word.home:
            is_person = at in in_full or _is_person(meant, at)
            meant[at] = replace(word, home=("people", *others) if is_person else others)
        if word.form == "may" and "people" not in meant[at].home and _is_dated(words, at):
            meant[at] = replace(meant[at], kinds=("month",))
    return meant


def _in_full(words: list[Word], contacts: tuple[str, ...]) -> set[int]:
    """The positions of contacts' names that are said with two words or more, as "Sunday Adams" is."""
    return {
        position
        for at, (one, other) in enumerate(pairwise(words))
        if "contacts" in one.home
        and "contacts" in other.home
        and (one.token.plain, other.token.plain.removesuffix("s")) in _neighbours(contacts)
        for position in (at, at + 1)
    }


@lru_cache(maxsize=4)
def _neighbours(contacts: tuple[str, ...]) -> frozenset[tuple[str, str]]:
    pairs = (pair for name in contacts for pair in pairwise(tokenize(name)))
    return frozenset((one.plain, other.plain.removesuffix("s")) for one, other in pairs)


def _is_person(words: list[Word], at: int) -> bool:
    word = words[at]
    if _DATES.intersection(word.kinds):
        return _is_addressed(words, at) or ("people" in word.home and not _is_dated(words, at))
    if "people" in word.home:
        return not _opens_request(words, at)
    if at and "people" in words[at - 1].home and not (word.token.capital or word.token.pause or word.kinds):
        return False  # "text Tom hope you're well"
    if word.kind in _PERSONAL or (word.form == UNKNOWN and word.home == ("contacts",)):
        return True
    if _NEVER_A_NAME.intersection(word.kinds):
        return False
    capitalised = word.token.capital and (not word.kinds or (at > 0 and not word.token.pause))
    return capitalised or _is_addressed(words, at) or _is_the_other_end(words, at)


def _opens_request(words: list[Word], at: int) -> bool:
    """As in "will I be free" and "mark it done", whoever else is called Will or Mark."""
    if at or len(words) < 2 or not (words[0].kind == "modal" or words[0].verb):
        return False
    return words[1].kind in ("me", "you", "it", "the", "my", "all") or words[-1].form in ("done", "off")


def _is_dated(words: list[Word], at: int) -> bool:
    counted = any(word.kind in _NUMBERS for word in words[at + 1 : at + 2])
    return counted or (at > 0 and words[at - 1].form in _DATING)


def _is_addressed(words: list[Word], at: int) -> bool:
    """Whether the word follows "tell" or "with", alone or in a list of people."""
    before = [word for word in words[max(at - _REACH, 0) : at] if word.kind not in ("the", "my")]
    if not before or "people" in before[-1].home:
        return False
    *earlier, last = before
    if last.kind == "title" or last.verb in _ADDRESSING or last.form == "with":
        return True
    if last.form in ("to", "for", "from"):  # "a note to April", but not "remind Mia for Sunday"
        sent = any("mail" in word.kinds or word.verb in _ADDRESSING for word in earlier[-2:])
        return sent and "people" not in earlier[-1].home
    if last.form == "and":
        listed = bool(earlier) and "people" in earlier[-1].home
        return listed and _is_addressed(earlier, len(earlier) - 1)
    # "Meeting Sunday" is on Sunday, but "seeing April" is not in April.
    return last.form in _MEETING and words[at].kind != "day" and not _is_dated(words, at)


def _is_the_other_end(words: list[Word], at: int) -> bool:
    """As in "send the list to bill". A word of a known kind may be a verb or a day there."""
    return at > 0 and words[at - 1].form in ("to", "from") and not words[at].kinds
