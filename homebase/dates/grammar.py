"""Cutting words into the pieces that the rules know."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from homebase.dates import (
    clock_rules,
    day_rules,
    holidays,
    length_rules,
    link_rules,
    offset_rules,
    repeat_rules,
    zones,
)
from homebase.dates.rules import Rule
from homebase.dates.words import words_of

# The longest match wins, and the earlier rule breaks a tie.
_RULES = [
    *repeat_rules.rule,
    *holidays.rule,
    *day_rules.rule,
    *offset_rules.rule,
    *length_rules.rule,
    *clock_rules.rule,
    *zones.rule,
    *link_rules.rule,
]


class Piece(NamedTuple):
    rule: Rule | None
    """None for a word that no rule explains."""
    groups: tuple[str, ...]
    words: str
    start: int
    end: int


def pieces_of(text: str) -> Iterator[Piece]:
    words = words_of(text)
    line = " ".join(word.text for word in words)
    at = offset = 0
    while at < len(words):
        rule, groups, said = _longest(line, offset, words[at].text)
        size = said.count(" ") + 1
        yield Piece(rule, groups, said, words[at].start, words[at + size - 1].end)
        at, offset = at + size, offset + len(said) + 1


def _longest(line: str, offset: int, word: str) -> tuple[Rule | None, tuple[str, ...], str]:
    matches = [(rule, found) for rule in _rules_for(word) if (found := rule.regex.match(line, offset))]
    if not matches:
        return None, (), word
    rule, found = max(matches, key=lambda match: match[1].end())
    return rule, found.groups(""), found[0]


@lru_cache(maxsize=1024)
def _rules_for(word: str) -> list[Rule]:
    """Most words are in few rules or none, and the other rules need not be compiled or tried."""
    if word.isalpha():
        return [rule for rule in _RULES if word.removesuffix("s") in rule.words]
    return [rule for rule in _RULES if word[0].isdigit() or word[0] in rule.words]
