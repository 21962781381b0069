"""The answers of `matching.closest` for more paths than can be read one by one.

FTS5 cannot rank them itself: it finds no misspelt word, and bm25 favours rare words and short names, so
that files which fit the words equally well would not tie.
"""

from collections import defaultdict
from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from homebase.common.matching import FILLER, SAME, Query, likeness
from homebase.storage.file_index.index import FileIndex
from homebase.storage.file_index.terms import Selection, any_of


def stems_like(word: str, vocabulary: frozenset[str]) -> dict[float, list[str]]:
    """By their likeness to it."""
    if word.isdigit():
        return {1: [word]}
    begins = word[:3]
    slips = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=2, limit=None)
    doubtful = {stem for stem in vocabulary if stem.startswith(begins)}.union(slip[0] for slip in slips)
    found = defaultdict(list)
    for stem in (doubtful | (SAME.keys() & vocabulary)) - FILLER:
        if amount := likeness(word, SAME.get(stem, stem)):
            found[amount].append(stem)
    return found


def ranked(index: FileIndex, words: str, columns: str, at_least: float) -> list[list[Selection]]:
    """The files that score enough on these columns, best first, with no look at any one of them."""
    query, vocabulary = Query(words), index.vocabulary()
    ties = [(0.0, 0, Selection())]  # how much of the words some files have so far, and how many extras
    to_come = [alike for word in query.wanted if (alike := stems_like(word, vocabulary))]
    while to_come:
        alike = to_come.pop(0)
        ties = [
            (found + more, 0, part)
            for found, _, files in ties
            for more, part in _parted(files, columns, alike)
            if query.total(found + more + len(to_come), len(query.extras)) >= at_least and index.has(part)
        ]
    for word in query.extras:
        same = {amount: some for amount, some in stems_like(word, vocabulary).items() if amount == 1}
        ties = [
            (found, extras + int(more), part)
            for found, extras, files in ties
            for more, part in _parted(files, columns, same)
            if index.has(part)
        ]
    by_score = defaultdict(list)
    for found, extras, files in ties:
        by_score[query.total(found, extras)].append(files)
    return [by_score[top] for top in sorted(by_score, reverse=True) if top >= at_least]


def _parted(
    files: Selection, columns: str, alike: dict[float, list[str]]
) -> Iterator[tuple[float, Selection]]:
    """By the best likeness that each file has a stem for, or 0."""
    for amount in sorted(alike, reverse=True):
        query = any_of(columns, alike[amount])
        yield amount, files.meeting(query)
        files = files.missing(query)
    yield 0, files
