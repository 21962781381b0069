"""The answers of `matching.closest` for more titles than can be read one by one, from an index of stems."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import reduce
from operator import or_
from typing import TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

from homebase.matching import FILLER, SAME, Query, likeness

T = TypeVar("T")
Tiers = list[tuple[float, set[T]]]  # for one word: each likeness, best first, and the options that have it


class Vocabulary:
    """The stems of many titles, and which of them are like a word."""

    def __init__(self) -> None:
        self._stems: set[str] = set()  # but not numbers, which are only like themselves

    def add(self, stem: str) -> None:
        if not stem.isdigit() and stem not in FILLER:
            self._stems.add(stem)

    def near(self, word: str) -> dict[float, list[str]]:
        """By their likeness to it."""
        if word.isdigit():
            return {1: [word]}
        begins = word[:3]
        slips = process.extract(word, self._stems, scorer=OSA.distance, score_cutoff=2, limit=None)
        doubtful = {stem for stem in self._stems if stem.startswith(begins)}.union(slip[0] for slip in slips)
        found = defaultdict(list)
        for stem in doubtful | (SAME.keys() & self._stems):
            if amount := likeness(word, SAME.get(stem, stem)):
                found[amount].append(stem)
        return found


def ranked(
    query: Query, vocabulary: Vocabulary, holding: Callable[[str], set[T]], at_least: float
) -> list[set[T]]:
    """The options that score enough, best first, with no look at any one of them.

    `holding` gives those whose title has a stem.
    """

    def tiers(word: str) -> Tiers[T]:
        near = sorted(vocabulary.near(word).items(), reverse=True)
        return [(amount, reduce(or_, map(holding, alike))) for amount, alike in near]

    met = [tiers(word) for word in query.wanted]
    groups = [(0.0, 0, _contenders(query, met, at_least))]
    for word_tiers in met:
        groups = [
            (found + more, 0, part) for found, _, group in groups for more, part in _cut(group, word_tiers)
        ]
    for word in query.extras:
        exact = [tier for tier in tiers(word) if tier[0] == 1]
        groups = [
            (found, n + int(more), part) for found, n, group in groups for more, part in _cut(group, exact)
        ]
    by_score = defaultdict(list)
    for found, extras, group in groups:
        by_score[query.total(found, extras)].append(group)
    return [reduce(or_, by_score[top]) for top in sorted(by_score, reverse=True) if top >= at_least]


def _contenders(query: Query, met: list[Tiers[T]], at_least: float) -> set[T]:
    """Whatever lacks all of the rarest few words cannot score enough on the rest."""
    contenders: set[T] = set()
    for missed, tiers in enumerate(sorted(met, key=lambda tiers: sum(len(tier[1]) for tier in tiers))):
        if query.total(len(met) - missed, len(query.extras)) >= at_least:
            contenders.update(*(options for _, options in tiers))
    return contenders


def _cut(group: set[T], tiers: Tiers[T]) -> Iterator[tuple[float, set[T]]]:
    """Each part of `group` with the first tier that holds it, or with 0."""
    for amount, options in tiers:
        if part := group & options:
            yield amount, part
            group = group - part if len(part) < len(group) else set()
    if group:
        yield 0, group
