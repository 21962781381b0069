"""What is known about each word: its likely spelling, its kinds, and whether this home uses it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from homebase.actions.resolving.clauses import Vocabulary
from homebase.agent.builtin.tokens import Token, tokenize
from homebase.common.text import fold, singular

UNKNOWN = "?"
_LISTS = Path(__file__).with_name("words")
_LONGEST_PHRASE = 3
_BEFORE_NOUNS = frozenset({"the", "my", "any", "shoplist", "tasklist", "reminder"})
_EVERYDAY = 600  # how many of the commonest words count as everyday ones
_WORTH_CORRECTING = ("v.", "day", "month", "calendar", "meeting", "item", "event", "weather", "kin", "file")
_SHORTHAND = {
    "you": "u ya",
    "your": "ur",
    "are": "r",
    "and": "n & + nd",
    "at": "@",
    "with": "w w/",
    "without": "w/o",
    "to": "-> --> => →",
    "the": "teh hte",
    "please": "pls plz",
    "thanks": "thx ty thanx",
    "tomorrow": "tmrw tmr tmw tomoz tmrrw 2moro",
    "appointment": "appt apt",
    "appointments": "appts",
    "meeting": "mtg",
    "calendar": "cal",
    "text": "txt",
    "texts": "txts",
    "message": "msg",
    "messages": "msgs",
    "meetings": "mtgs",
    "reschedule": "resched",
    "schedule": "sched",
    "minutes": "mins",
    "birthday": "bday",
    "about": "abt",
    "before": "b4",
    "because": "bc cuz coz",
    "whats": "whatve wats",
    "what": "wat wut",
    "ok": "okay k",
}
_SPELLED_OUT = {short: word for word, shorts in _SHORTHAND.items() for short in shorts.split()}
_SHAPES = {
    "clock": r"\d{1,4}([:.]\d\d)?([ap]m?|ish)|\d\d?:\d\d",
    "ordinal": r"\d+(st|nd|rd|th)",
    "year": r"(19|20)\d\d",
    "number": r"[\d.,]+",
    "money": r"[$€£].*",
    "day": r"\d+/\d+(/\d+)?",
    "address": r".+@.+",
    "path": r".*[/.].*",
    "code": r".*\d.*",
    "emoji": r"\W+",
}
_SHAPE = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _SHAPES.items()))


@dataclass(frozen=True, slots=True)
class Word:
    token: Token
    form: str  # corrected; a shape such as <clock>; or UNKNOWN
    kinds: tuple[str, ...]  # from the word lists, the most telling first
    home: tuple[str, ...]  # the parts of the Vocabulary that hold it
    rare: bool  # everyday words make up a request's frame, and rare ones its arguments

    @property
    def kind(self) -> str:
        return self.kinds[0] if self.kinds else self.form

    @property
    def verb(self) -> str | None:
        return next((kind for kind in self.kinds if kind.startswith("v.")), None)


@cache
def kinds_in(name: str) -> dict[str, list[str]]:
    """Each kind in one file of `words/`, with its entries. The kinds of verb begin with "v."."""
    text = (_LISTS / f"{name}.txt").read_text(encoding="utf-8")
    prefix = "v." if name == "verbs" else ""
    return {
        prefix + kind: [entry.replace("-", " ") for entry in entries.split()]
        for kind, entries in re.findall(r"^(\w+):(.*(?:\n .*)*)", text, re.MULTILINE)
    }


@cache
def word_lists() -> dict[str, list[str]]:
    """Every kind. Where a word has several, the earlier one is the more telling."""
    files = ("grammar", "time", "verbs", "home", "elsewhere")
    return {kind: entries for name in files for kind, entries in kinds_in(name).items()}


def _forms(kind: str, entry: str) -> Iterator[tuple[str, str]]:
    """Spellings of an entry with their kinds. Some are not English, and so match nothing."""
    yield entry, kind
    if kind.startswith("v."):
        verb, space, rest = entry.partition(" ")
        for stem in (verb.removesuffix("e"), verb + verb[-1]):
            yield f"{stem}ed{space}{rest}", f"did.{kind[2:]}"
            yield f"{stem}ing{space}{rest}", f"doing.{kind[2:]}"


class Lexicon:
    def __init__(self, common: Iterable[str]) -> None:
        """`common` holds the words that training saw more than once, the most frequent first."""
        self.common = tuple(common)
        self._kinds: dict[str, tuple[str, ...]] = {}
        for kind, entries in word_lists().items():
            for entry in entries:
                for form, form_kind in _forms(kind, entry):
                    self._kinds[form] = (*self._kinds.get(form, ()), form_kind)
        listed = (word for entries in word_lists().values() for entry in entries for word in entry.split())
        self._known = frozenset((*self.common, *listed))
        telling = (
            entry
            for kind, entries in word_lists().items()
            for entry in entries
            if kind.startswith(_WORTH_CORRECTING) and len(entry) > 5 and entry.isalpha()
        )
        self._spellings = list(dict.fromkeys((*self.common[:_EVERYDAY], *telling)))
        self._everyday = frozenset(self.common[:_EVERYDAY])
        self._spell = lru_cache(maxsize=50_000)(self._nearest)

    def words(self, text: str, vocabulary: Vocabulary) -> list[Word]:
        tokens = tokenize(text)
        home = _home_words(vocabulary)
        forms = [self._form(token.plain, home) for token in tokens]
        kinds = [self._kinds_of(form) for form in forms]
        for size in range(2, _LONGEST_PHRASE + 1):
            for start in range(len(forms) - size + 1):
                if found := self._kinds_of(" ".join(forms[start : start + size])):
                    for at in range(start, start + size):
                        kinds[at] = tuple(dict.fromkeys(found + kinds[at]))
        pets = {fold(name) for name in vocabulary.pets}
        owners = [fold(text[token.start : token.end]).removesuffix("'s") for token in tokens]
        for at, owner in enumerate(owners):
            if owner in pets:
                forms[at], kinds[at] = "dog", ("pet",)  # whatever Biscuit is, he is not groceries
        for at in range(1, len(forms)):
            if not tokens[at].pause and _precedes_noun(forms[at - 1], kinds[at - 1]):
                kinds[at] = _nouns(kinds[at]) or kinds[at]
        return [
            Word(
                token,
                form,
                kind,
                home=home.get(singular(owner.replace("'", ""))) or home.get(singular(form), ()),
                rare=form not in self._everyday and form[0] != "<",
            )
            for token, owner, form, kind in zip(tokens, owners, forms, kinds, strict=True)
        ]

    def _form(self, plain: str, home: dict[str, tuple[str, ...]]) -> str:
        plain = _SPELLED_OUT.get(plain, plain)
        if not plain.isalpha() and (shape := _SHAPE.fullmatch(plain)):
            return f"<{shape.lastgroup}>"
        if plain in self._known or self._kinds_of(plain):
            return plain
        return UNKNOWN if singular(plain) in home else self._spell(plain)

    def _kinds_of(self, form: str) -> tuple[str, ...]:
        if form.startswith("<") and " " not in form:
            return (form.strip("<>"),)
        if form in self._kinds or len(form) < 4 or not form.endswith("s"):
            return self._kinds.get(form, ())
        for base in (form[:-1], form.removesuffix("es"), form.removesuffix("ies") + "y"):
            # "Texts" and "orders" are not commands.
            if kinds := self._kinds.get(base):
                return _nouns(kinds) or (f"does.{kinds[0][2:]}",)
        return ()

    def _nearest(self, typed: str) -> str:
        """The word that `typed` is probably a slip for."""
        if not 3 <= len(typed) <= 20:
            return UNKNOWN
        slips = 1 if len(typed) < 8 else 2
        near = process.extract(typed, self._spellings, scorer=OSA.distance, score_cutoff=slips, limit=10)
        for word, _, _ in near:
            # A short word with one letter changed is usually another word.
            changed = len(word) == len(typed) and sorted(word) != sorted(typed)
            if word[0] == typed[0] and len(word) > 2 and not (changed and len(word) < 5):
                return str(word)
        return UNKNOWN


def _nouns(kinds: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(kind for kind in kinds if not kind.startswith("v."))


def _precedes_noun(form: str, kinds: tuple[str, ...]) -> bool:
    """Tells "my schedule", "today's schedule" and "shopping list" from "schedule it" and "list them"."""
    if form.endswith("s") and kinds[:1] in (("day",), ("name",), ("kin",)):
        return True
    return form in ("on", "new", "of", "by") or bool(_BEFORE_NOUNS.intersection(kinds))


def _home_words(vocabulary: Vocabulary) -> dict[str, tuple[str, ...]]:
    home: dict[str, tuple[str, ...]] = {}
    parts = {
        "people": vocabulary.people,
        "contacts": vocabulary.contacts,  # namesakes.py settles which of these are people
        "events": vocabulary.events,
        "items": vocabulary.items,
        "tasks": vocabulary.tasks,
    }
    for part, phrases in parts.items():
        for stem in {stem for phrase in phrases for stem in _telling_stems(phrase)}:
            home[stem] = (*home.get(stem, ()), part)
    return home


@lru_cache(maxsize=20_000)
def _telling_stems(phrase: str) -> tuple[str, ...]:
    words = (token.plain for token in tokenize(phrase))
    return tuple(singular(word) for word in words if word not in _small_words())


@cache
def _small_words() -> frozenset[str]:
    kinds = ("the", "my", "prep", "join", "it", "them", "me", "all", "be")
    return frozenset(word for kind in kinds for word in word_lists()[kind])
