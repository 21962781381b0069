"""A request as text that patterns can match, and its division into phrases."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from homebase.agent.builtin.features import gist
from homebase.agent.builtin.lexicon import UNKNOWN, Word

_ONE = (
    r"(?:(?:my|our|the|their|his|her|your|both|either|an?|one of) ){0,3}"
    r"(?:(?:@\S+ ){1,3}|(?:adult|parent|grown ?up|other half|he|she|they|him|her|them) )"
)
PERSON = rf"{_ONE}(?:(?:and|or) {_ONE})?"

_JOINS = frozenset({"and", "but", "so", "because", "since", "then", "although", "cause", "otherwise"})
_RUNS_ON = frozenset({"go", "ahead", "try", "say", "says", "said"})  # "go ahead and", "if he says so"


@dataclass(frozen=True)
class Wording:
    source: str

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """Compiled on first use: together they take 60 ms, and most requests need few of them."""
        return re.compile(self.source)


def wording(*choices: str) -> Wording:
    """Matches any of `choices` from the start of a word. In a pattern, a space ends every word."""
    return Wording(rf"(?<!\S)(?:{'|'.join(choices)})")


class Found(NamedTuple):
    span: range
    who: range  # the pattern's group of that name, or empty


class Speech:
    """Words are matched in lower case without apostrophes, both as corrected and as typed.

    Correcting finds "dotn", but may take "debating" for "deleting". Among the corrected words,
    those that name a person start with "@".
    """

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.whole = range(len(words))
        self._typed = [_typed(word) for word in words]
        self._corrected = [_corrected(word) for word in words]
        starts = [at for at in self.whole if at == 0 or self._starts_phrase(at)]
        self.phrases = [range(*ends) for ends in pairwise([*starts, len(words)])]
        self._phrase_at = [phrase for phrase in self.phrases for _ in phrase]

    def _starts_phrase(self, at: int) -> bool:
        word, before = self.words[at], self.words[at - 1]
        if word.token.pause not in ("", "~"):
            return True
        between_people = word.form == "and" and all(map(self.is_person, (at - 1, at + 1)))
        return word.form in _JOINS and before.form not in _RUNS_ON | _JOINS and not between_people

    def is_person(self, at: int) -> bool:
        return at in self.whole and self._corrected[at].startswith("@")

    def phrase_at(self, at: int) -> range:
        return self._phrase_at[at]

    def phrases_in(self, span: range) -> list[range]:
        """The phrases that `span` touches, cut down to it."""
        touched = dict.fromkeys(self._phrase_at[span.start : span.stop])
        return [range(max(phrase.start, span.start), min(phrase.stop, span.stop)) for phrase in touched]

    def find(self, pattern: Wording, span: range, hidden: frozenset[int] = frozenset()) -> list[Found]:
        """The matches within `span`, whose ends are `^` and `$`. Hidden words read as "_"."""
        found: dict[int, Found] = {}
        for spelling in (self._corrected, self._typed):
            text = "".join("_ " if at in hidden else f"{spelling[at]} " for at in span)
            for match in pattern.regex.finditer(text):
                who = next((match.span(name) for name, said in match.groupdict().items() if said), (0, 0))
                words, named = (
                    range(*(span.start + text.count(" ", 0, end) for end in ends))
                    for ends in (match.span(), who)
                )
                found.setdefault(words.start, Found(words, named))
        return [found[start] for start in sorted(found)]

    def covered(self, pattern: Wording, span: range) -> frozenset[int]:
        """The positions of every word that `pattern` matches, within one phrase at a time."""
        matches = (found for phrase in self.phrases_in(span) for found in self.find(pattern, phrase))
        return frozenset(at for found in matches for at in found.span)


def _typed(word: Word) -> str:
    token = word.token
    # The one contraction that cannot be told from another word by what follows it.
    if token.plain == "well" and token.end - token.start > len("well"):
        return "we'll"
    return token.plain.replace(" ", "") or UNKNOWN


def _corrected(word: Word) -> str:
    strange_name = word.form == UNKNOWN and word.token.capital and word.token.start > 0 and not word.home
    if gist(word) == "PERSON" or strange_name:
        return f"@{_typed(word)}"
    return word.form if word.form.isalpha() and word.form != word.token.plain else _typed(word)
