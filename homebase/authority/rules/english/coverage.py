"""The nouns and verbs that the actions declare, and the actions that each pair of them covers."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from homebase.authority.rules.english.lexicon import PHRASES, Phrase, spelled_out
from homebase.authority.rules.english.tokens import Tokens
from homebase.catalogue import CATALOGUE
from homebase.declarations import Action, Noun


@dataclass(frozen=True, eq=False)
class Declared:
    listings: dict[str, str]  # the lexicon, with what the declarations add
    phrases: dict[Phrase, Tokens]
    actions: dict[tuple[str, str], frozenset[str]]  # by noun and verb


def declared() -> Declared:
    return _declared(tuple(CATALOGUE.values()))


def covered(noun: str, verb: str) -> frozenset[str]:
    """The actions that a rule is about, given its noun and verb. None, if the two do not go together."""
    return declared().actions.get((noun, verb), frozenset())


@lru_cache(maxsize=1)
def _declared(actions: tuple[Action, ...]) -> Declared:
    nouns = {
        f"NOUN:{noun.name}": noun.phrases for one in actions for noun in one.domain.nouns if noun.phrases
    }
    listings = PHRASES | nouns
    phrases = spelled_out(listings)
    table: dict[tuple[str, str], frozenset[str]] = defaultdict(frozenset)
    for action in actions:
        narrow = {_learn(verb, listings, phrases) for verb in _each(action.rules.verbs)}
        for noun in action.domain.nouns:
            if not action.rules.nouns or noun.name in _each(action.rules.nouns):
                for verb in narrow | _broad_verbs(action, noun, narrow):
                    table[noun.name, verb] |= {action.name}
    return Declared(listings, phrases, dict(table))


def _broad_verbs(action: Action, noun: Noun, narrow: set[str]) -> set[str]:
    verbs = _each(noun.reading if action.reads else noun.changing) if action.rules.broad else []
    return {verb for verb in verbs if narrow.isdisjoint(_each(noun.spares.get(verb, "")))}


def _learn(verb: str, listings: dict[str, str], phrases: dict[Phrase, Tokens]) -> str:
    """The tag that a declared verb is read as: "erase" is "delete". An unknown one gets a tag of its own."""
    if verb == "-" or f"VERB:{verb}" in listings:
        return verb
    known = phrases.get(tuple(verb.split()), [])
    if [token.kind for token in known] == ["VERB"]:
        return known[0].tag
    (first, *rest), tag = verb.split(), verb.replace(" ", "_")
    entry = {f"VERB:{tag}": " ".join([f"{first}*", *rest])}
    listings |= entry
    phrases |= spelled_out(entry) | phrases  # a phrase that has a meaning keeps it
    return tag


def _each(words: str) -> list[str]:
    return [word.strip() for word in words.split(",") if word]
