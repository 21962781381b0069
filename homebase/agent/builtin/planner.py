"""Text to clauses: cut the request up, name each clause's intent, then find its slots."""

import re
from functools import cache
from itertools import pairwise

from homebase.actions.resolving.clauses import Clause, Vocabulary, stretches
from homebase.agent.builtin.crf import Models
from homebase.agent.builtin.guards import backstopped, careful_parts
from homebase.agent.builtin.intents import FREE_TEXT
from homebase.agent.builtin.lexicon import Word
from homebase.agent.builtin.namesakes import as_meant
from homebase.agent.builtin.reading import Part, Reading

_shipped_models = cache(Models.load)


class BuiltinPlanner:
    """Reads requests with the shipped models. One planner can serve several threads."""

    def __init__(self, models: Models | None = None) -> None:
        self._models = models or _shipped_models()

    def read(self, text: str, vocabulary: Vocabulary) -> list[Clause]:
        """The clauses of `text`, which cover it in order. Blank text has none."""
        words = self._words(text, vocabulary)
        if not words:
            return [Clause("none", text.strip())] if text.strip() else []
        reading = Reading(self._models, words)
        return _clauses(text, reading, careful_parts(reading))

    def held_back(self, text: str, vocabulary: Vocabulary, clauses: list[Clause]) -> list[Clause] | None:
        """Another planner's clauses, as the backstop leaves them. None if they cannot be checked."""
        words = self._words(text, vocabulary)
        places = stretches(text, clauses)
        parts = [_part(words, clause, place) for clause, place in zip(clauses, places, strict=True)]
        if [at for part in parts for at in part.span] != list(range(len(words))) or not all(
            part.span for part in parts
        ):
            return None
        reading = Reading(self._models, words)
        return _clauses(text, reading, backstopped(reading, parts))

    def _words(self, text: str, vocabulary: Vocabulary) -> list[Word]:
        return as_meant(self._models.lexicon.words(text, vocabulary), vocabulary)


def _clauses(text: str, reading: Reading, parts: list[Part]) -> list[Clause]:
    edges = [0, *(_edge(text, reading.words, part.span.start) for part in parts[1:]), len(text)]
    return [
        Clause(
            part.intent,
            text[left:right].strip(),
            tuple((slot, _typed(text, slot, reading.within(span))) for slot, span in part.slots),
            part.sure,
        )
        for part, (left, right) in zip(parts, pairwise(edges), strict=True)
    ]


def _part(words: list[Word], clause: Clause, place: range) -> Part:
    slots, reached = [], 0
    for slot, value in clause.slots:
        whole = re.compile(rf"(?<!\w){re.escape(value)}(?!\w)")
        found = whole.search(clause.text, reached) or re.search(re.escape(value), clause.text)
        if found and (span := _touching(words, place.start + found.start(), place.start + found.end())):
            slots.append((slot, span))
            reached = found.end()
    return Part(_touching(words, place.start, place.stop), clause.intent, tuple(slots), clause.sure)


def _touching(words: list[Word], start: int, end: int) -> range:
    touched = [at for at, word in enumerate(words) if word.token.start < end and start < word.token.end]
    return range(touched[0], touched[-1] + 1) if touched else range(0)


def _edge(text: str, words: list[Word], at: int) -> int:
    """Where the clause that starts with this word starts: at its opening bracket, if it has one."""
    start = words[at].token.start
    space = text.rfind(" ", words[at - 1].token.end, start)
    return start if space < 0 else space


def _typed(text: str, slot: str, words: list[Word]) -> str:
    """A slot as it was typed, with the closing punctuation that belongs to it."""
    start, end = words[0].token.start, words[-1].token.end
    closers = "%?!" if slot in FREE_TEXT else "%"
    if text.count("(", start, end) > text.count(")", start, end):
        closers += ")"
    while end < len(text) and text[end] in closers:
        end += 1
    return text[start:end]
