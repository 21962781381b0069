"""Runs of words outside the lexicon, which may name an item, an event or a file.

A word is never skipped, so the danger is taking "pricey" or "online" for something to buy. The less familiar
a word is, the plainer its place in the sentence has to be.
"""

import re
from dataclasses import dataclass, replace

from homebase.authority.rules.english import nouns
from homebase.authority.rules.english.tokens import (
    Token,
    Tokens,
    apply,
    become,
    drop,
    has,
    merged,
    of,
    only_if,
    recast,
    rewrite,
    spans,
    values,
    wording,
)
from homebase.authority.rules.meaning import NotUnderstood, UnlistedKind, Vague
from homebase.common.text import fold, stems
from homebase.household.model import Household

_DESCRIBING = re.compile(r"\w{2,}(ly|ing|ous|ful|ive|ish|able|ible|less|est|ed|ward|wise|where)")
_ADJECTIVE = re.compile(r"\w{2,}(y|ic|al|en|er)")
_GENERIC_HEAD = re.compile(r"(.+) (?:records?|papers|info|information|visits?|sessions?)")
_TOPICS = {"item": nouns.GOODS, "event": nouns.EVENTS, "file": nouns.FILES, "task": nouns.TASKS}


@dataclass(frozen=True)
class Thing:
    phrase: str
    topics: frozenset[str]  # where every word of it is familiar
    quoted: bool = False
    proper: bool = False  # capitalised in mid-sentence
    definite: bool = False  # after "the" or "Mia's", so surely a noun

    @property
    def spellings(self) -> list[str]:
        # A "dentist visit" is titled "Dentist", and "tax records" are filed under "tax".
        if self.topics & {"event", "file"} and (specific := _GENERIC_HEAD.fullmatch(self.phrase)):
            return [specific[1]]
        if members := nouns.MEMBERS.get(self.phrase):
            return [self.phrase, *members.split()]
        for family in nouns.SYNONYMS:
            if same := next((word for word in family if stems(word) == stems(self.phrase)), None):
                return [self.phrase, *(word for word in family if word != same)]
        return [self.phrase]


def without_vagueness(tokens: Tokens, household: Household) -> Tokens:
    """The tokens, less any vague word that the sentence goes on to define. Any other declines it."""
    stock = stocked(household)
    if has(tokens, "VERB:move/rebook/cancel/book|CALLED|NOUN:calendar"):
        tokens = rewrite(tokens, "WORD PART:evening (?!COMMA|DASH)", _a_night_out)
        tokens = rewrite(tokens, "(?<=VERB:move/rebook/cancel) REST", become("WORD:quoted"))  # "date night"
    defined = [index for index, token in enumerate(tokens) if _is_defined(tokens, index)]
    tokens = [token for index, token in enumerate(tokens) if index not in defined]
    for index, token in enumerate(tokens):
        literal = token.tag in {"quoted", "chore"} or has(tokens[index + 1 :], "^NOUN:folder")
        # "The old lease" is one document; "the old photos" are a matter of opinion.
        literal |= has(tokens[index:], "^WORD:definite WORD (?!WORD|NOUN)") and _names_one_file(
            tokens[index + 1]
        )
        if token.kind == "WORD" and not literal and set(stems(token.text)) & nouns.VAGUE - stock:
            raise Vague.at(token.text)
    return tokens


def _a_night_out(run: Tokens) -> Tokens | None:
    """Read "trivia night" as a title."""
    is_title = run[1].text.lower() == "night" and not set(stems(run[0].text)) & nouns.NEVER_THINGS
    return [run[0], merged(run[1:], "WORD")] if is_title else None


def _names_one_file(word: Token) -> bool:
    return not word.is_plural and set(stems(word.text)) <= nouns.FILES


def _is_defined(tokens: Tokens, index: int) -> bool:
    """True of "big" in "big orders (over $300)"."""
    word, rest = fold(tokens[index].text), tokens[index + 1 :]
    if word in {"big", "large", "expensive", "pricey", "major", "small", "cheap"}:
        return has(rest, "^NOUN:order (COMMA|DASH) ANY? COMPARE? (CURRENCY|NUMBER)")
    return word in {"late", "early"} and has(
        rest, "^PART? (NOUN|SHOPPING) (COMMA|DASH) ANY? (BEFORE|AFTER|PAST) NUMBER"
    )


def things(tokens: Tokens, household: Household) -> Tokens:
    def year(run: Tokens) -> Token | None:
        return merged(run, "WORD", "quoted") if re.fullmatch(r"(19|20)\d\d", run[0].text) else None

    def modifier(run: Tokens) -> Token | None:
        """In "the school folder" and "vet appointments", a contact's name is only a word."""
        is_contact = not run[0].value.members(household)
        return merged(run, "WORD") if is_contact and set(stems(run[0].text)) <= nouns.EVENTS else None

    def plain_word(run: Tokens) -> Token | None:
        is_known = set(stems(run[0].text)) <= nouns.GOODS | nouns.FILES
        return merged(run, "WORD") if is_known and " " not in run[0].text else None

    tokens = apply(
        tokens,
        [
            ("WORD OR:slash (?=NUMBER|$|STOP|MAY|BE|NOT|APPROVAL)", recast("WORD:quoted")),
            ("(?<=IN) (WORD|PEOPLE) OR:slash", recast("WORD:quoted")),
            ("WORD OR:slash WORD+", _path),
            ("NUMBER:digits (OR|AND) NUMBER:digits WORD+ | (?<!WORD) WORD (OR|AND) WORD WORD", _shared_head),
            ("NUMBER:digits", year),
            ("PEOPLE:named (?=NOUN:event/file/folder|WORD) | (?<=IN) PEOPLE:named", modifier),
            ("(?<=FROM) PEOPLE:named", only_if(has(tokens, "NOUN:file|VERB:archive/delete"), modifier)),
            (
                "(?<=WORD) (NOT:ban|VERB:book|NOUN:shopping) | (CONSENT:noun|NOUN:shopping) (?=WORD)",
                plain_word,
            ),
            ("(LIMIT|VERB:book) (?=NOUN:file/folder)", plain_word),
            ("(?<=WORD) VERB:read (?=WORD)", plain_word),
            ("PET POSS? (WORD|(?=NOUN:event))", _of_a_pet),
            # "Field day".
            ("(?<=WORD) UNIT", only_if(has(tokens, "VERB:move/rebook/cancel/touch"), become("WORD"))),
            ("(?<=WORD) POSS (?=NOUN:event)", drop),
            ("WITH WORD+ TITLE", recast("CALLED", slice(1, -1))),
        ],
    )
    for start, end in reversed(spans(tokens, "WORD+")):
        before, run, after = tokens[:start], tokens[start:end], tokens[end:]
        tokens = [*before, merged(run, "THING", value=(_thing(before, run, after, household),)), *after]
    return rewrite(tokens, "THING (COMMA THING)* (COMMA? (AND|OR) THING)+", _list)


def _path(run: Tokens) -> Tokens | None:
    """Read "notes/gift ideas" as a folder and a file, but "photos/videos" as either."""
    is_a_folder = run[0].is_plural and set(stems(run[0].text)) <= nouns.FILES - nouns.GOODS
    return of(run, "WORD") if is_a_folder and not run[2].is_plural else None


def _shared_head(run: Tokens) -> Tokens | None:
    """Spell out "2020 or 2021 photos" and "apple or orange juice", but not "tea or orange juice"."""
    is_a_modifier = run[0].kind == "NUMBER" or fold(run[0].text) in nouns.MODIFIERS
    return [run[0], *run[3:], *run[1:]] if is_a_modifier else None


def _of_a_pet(run: Tokens) -> Tokens:
    return [merged(run[:1], "WORD", "definite"), *(replace(word, tag="") for word in of(run, "WORD"))]


def _list(run: Tokens) -> Token:
    return merged(run, "THING", value=tuple(thing for group in values(run, "THING") for thing in group))


def familiar(words: set[str], household: Household) -> set[str]:
    """Those of the stems that are known to name an item, an event or a file."""
    return words & stocked(household).union(*_TOPICS.values())


def stocked(household: Household) -> frozenset[str]:
    """The stems of what this home keeps in its pantry or started its list with."""
    return frozenset(stems(" ".join((*(item.name for item in household.pantry), *household.shopping))))


def _thing(before: Tokens, run: Tokens, after: Tokens, household: Household) -> Thing:
    phrase, words = fold(wording(run)), stems(wording(run))
    if not words:
        raise NotUnderstood.at(wording(run))
    if all(token.tag == "quoted" for token in run):
        fitting = {topic for topic, listing in _TOPICS.items() if set(words) <= listing}
        is_a_file = phrase.isdigit() or re.search(rf"\.({nouns.EXTENSIONS})$", phrase)
        return Thing(phrase, frozenset({"file"} if is_a_file else fitting), quoted=True)
    if has(run, "^WORD:chore$"):
        return Thing(fold(run[0].value), frozenset({"task"}))
    chores = frozenset(stems(" ".join(task.title for task in household.tasks))) - nouns.NEVER_THINGS
    own = {"item": stocked(household), "task": chores}
    plain = {word for word in words if not word.isdigit()}
    topics = frozenset(topic for topic, known in _TOPICS.items() if plain <= known | own.get(topic, set()))
    if phrase in nouns.MEMBERS:
        return Thing(phrase, frozenset({"item"}))
    is_a_kind = words[-1] in nouns.KINDS and (len(words) == 1 or not topics)
    if is_a_kind and not has(after, "^NOUN:folder"):  # "the presents folder" is a name
        raise UnlistedKind(wording(run))
    proper = bool(before) and all(token.text[:1].isupper() for token in run)
    definite = run[0].tag == "definite" and not has(run[1:], "WORD:definite")
    if not topics:
        topics = (
            _topics_of_a_compound(run, words) if definite or _is_a_noun_phrase(before, run, after) else topics
        )
        _check_strange_words(run, household, is_a_name=proper or definite or bool(topics))
    return Thing(phrase, topics, proper=proper, definite=definite)


def _is_a_noun_phrase(before: Tokens, run: Tokens, after: Tokens) -> bool:
    """False where the first word could be a verb, as in "never skip piano lessons"."""
    is_object = has(before, "(VERB|NOUN:order|ON|FOR|OF|IN|EXCEPT|NOT:no) $")
    is_subject = has(before, "(^|COMMA) $") and has(after, "^(MAY|MUST|BE|NOT|APPROVAL|GET|GO)")
    return (is_object or is_subject) and not has(run[1:], "WORD:definite")


def _topics_of_a_compound(run: Tokens, words: list[str]) -> frozenset[str]:
    """A "clarinet lesson" is a lesson and "the ballet showcase" an event, whatever the other word is."""
    topics = {topic for topic, listing in _TOPICS.items() if words[-1] in listing}
    if any(_ADJECTIVE.fullmatch(fold(token.text)) for token in run[:-1]):
        topics.discard("item")  # "spicy snacks" is a judgment
    if not topics and run[0].tag == "definite":
        topics = {topic for topic in ("event", "file") if words[0] in _TOPICS[topic]}
    return frozenset(topics)


def _check_strange_words(run: Tokens, household: Household, *, is_a_name: bool) -> None:
    known = familiar(set(stems(wording(run))), household)
    strange = [token for token in run if token.tag != "quoted" and not set(stems(token.text)) <= known]
    for token in strange:
        describes = _DESCRIBING.fullmatch(fold(token.text)) or set(stems(token.text)) & nouns.NEVER_THINGS
        # Beside other words, only a plural at the end is surely a noun.
        doubtful = len(run) > 1 and not is_a_name and not (token is run[-1] and token.is_plural)
        if describes or doubtful:
            raise NotUnderstood.at(wording(strange))
