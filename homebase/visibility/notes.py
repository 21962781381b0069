"""Finding the notes that answer a question, among those that one person may see."""

import re
from collections.abc import Iterable
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from itertools import islice

from homebase.common.matching import likeness
from homebase.common.records import Note
from homebase.common.text import fold
from homebase.household.names import candidates
from homebase.storage.note_words import (
    ASKING,
    CODE,
    FIGURE,
    MEDICINE,
    NUMBER,
    SIZE,
    UNNAMED_DOSE,
    meanings,
    terms_of,
    vocabulary,
    words_in,
)
from homebase.visibility.view import View

_LOOKED_AT = 60  # notes, for each way of narrowing them down
_MOST_WORDS = 12
_ONESELF = re.compile(r"\b(?:i|im|i'm|i've|me|my|mine)\b")
_SOMEONE = re.compile(r"\b(?:he|she|him|her|his|hes|shes)\b")
_CHILDREN = vocabulary("kids children")
# A figure says as much as these do: "Leo is a 5 in shoes" gives his shoe size.
_KINDS_OF_FIGURE = (CODE, SIZE, NUMBER)


@dataclass(frozen=True)
class Found:
    """Each list is newest first."""

    answers: list[Note]
    named: list[Note]  # the answers that have every word, with nothing left to be inferred
    near: list[Note]  # failing any answer, those that have most of the words


def find_notes(query: str, view: View) -> Found:
    question = _Question(query, view)
    fits = [(question.fit(note), note) for note in question.candidates()]
    best = max((share for share, _ in fits), default=0)
    fitting = [note for share, note in fits if share == best and share >= 0.5]
    if best < 1:
        return Found([], [], fitting)
    return Found(fitting, list(filter(question.is_named_in, fitting)), [])


class _Question:
    """Whom a question is about, and the terms that would answer to each of its other words."""

    def __init__(self, query: str, view: View) -> None:
        self._view, self._names = view, _names(view)
        query = re.sub(r"(?i)\bmy (\w+)", self._relative, query)
        words = list(dict.fromkeys(words_in(query)))
        self._people = {name for word in words for name in self._names.get(word, ())}
        self._is_own = bool(view.person and not self._people and _ONESELF.search(fold(query)))
        self._people |= {view.person} if view.person and self._is_own else set()
        wanted = [word for word in words if word not in self._names and word not in ASKING][:_MOST_WORDS]
        self._topics = [self._meanings(word) for word in wanted if meanings(word) not in _KINDS_OF_FIGURE]
        self._figures = [meanings(word) for word in wanted if meanings(word) in _KINDS_OF_FIGURE]
        if not self._topics:
            self._topics, self._figures = self._figures, []

    def _relative(self, words: re.Match[str]) -> str:
        """ "My wife's" is not the asker's own."""
        names = candidates(self._view.household, words[0], self._view.person, typos=False)
        return names[0] if len(names) == 1 else words[0]

    def _meanings(self, word: str) -> frozenset[str]:
        """A note about Ruth answers a question about Grandma."""
        household = self._view.household
        for contact in (one for one in household.contacts if one.aliases):
            labels = [words_in(label) for label in (contact.name, *contact.aliases)]
            if (word,) in labels:
                return meanings(word) | {
                    label[-1] for label in labels if len(label) == 1 or label is labels[0]
                }
        return meanings(word)

    def candidates(self) -> list[Note]:
        """A bounded number, however many there are. The newest are among them, in case of a misspelling."""
        whose = {word for word, names in self._names.items() if names & self._people}
        topics: list[AbstractSet[str]] = [*self._topics]
        ways = [topics, *([topic] for topic in topics)]
        ways += [[*way, whose] for way in ways if whose] + [[]]
        found: dict[int, Note] = {}
        for way in dict.fromkeys(tuple(map(frozenset, way)) for way in ways):
            shown = filter(self._view.shows_note, self._view.store.notes.newest_first(*way))
            found |= {note.id: note for note in islice(shown, _LOOKED_AT)}
        return [found[number] for number in sorted(found, reverse=True)]

    def fit(self, note: Note) -> float:
        """How much of the question the note answers, up to 1. One about someone else answers none of it."""
        terms, about = terms_of(note.text), self._about(note)
        if self._people and about and not self._people & about:
            return 0
        met = sum(_has(terms, topic) for topic in self._topics)
        if not met and (self._topics or (self._people and not about)):
            return 0
        # "Gave him 10ml" may be anyone's last dose, and to leave it out is the worse mistake.
        may_be_theirs = self._is_own or MEDICINE in terms or _SOMEONE.search(fold(note.text))
        lacking = len(self._topics) - met
        if lacking and about and not self._people:  # "Theo's shoe size" is nobody's here
            return 0
        lacking += bool(self._people and not about and not may_be_theirs)
        lacking += any(not _has(terms, kind | {FIGURE}) for kind in self._figures)
        return met / (met + lacking) if lacking else 1

    def is_named_in(self, note: Note) -> bool:
        terms = terms_of(note.text) - {UNNAMED_DOSE}
        is_theirs = self._is_own or self._people <= self._about(note)
        has_a_subject = bool(self._topics)  # "Leo" alone, or "the", picks out no note
        return (
            has_a_subject and is_theirs and all(_has(terms, one) for one in (*self._topics, *self._figures))
        )

    def _about(self, note: Note) -> set[str]:
        named = {name for word in words_in(note.text) for name in self._names.get(word, ())}
        return named or ({note.person} if note.person and _ONESELF.search(fold(note.text)) else set())


def _has(terms: frozenset[str], wanted: Iterable[str]) -> bool:
    """A lone word may also be misspelt, or have another ending."""
    [first, *others] = wanted
    if not terms.isdisjoint(wanted):
        return True
    words = [first, *others] if len(others) < 4 else []
    return any(likeness(word, term) for word in words for term in terms if term[0] == word[0] != "~")


def _names(view: View) -> dict[str, set[str]]:
    """Each word that stands for members or a pet."""
    household, names = view.household, dict[str, set[str]]()
    labels = [(label, one.name) for one in household.people for label in (one.name.split()[0], *one.aliases)]
    labels += [(old, new) for old, new in household.former_names.items() if new in household.members]
    for label, name in (*labels, *zip(household.pets, household.pets, strict=True)):
        if len(words := words_in(label)) == 1:
            names.setdefault(words[0], set()).add(name)
    return names | {word: set(household.children) for word in _CHILDREN}
