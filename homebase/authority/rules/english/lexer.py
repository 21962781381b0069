"""Text to tokens: the longest known phrase at each point, or a bare WORD."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from homebase.authority.rules.english.coverage import Declared, declared
from homebase.authority.rules.english.groups import People
from homebase.authority.rules.english.lexicon import Phrase
from homebase.authority.rules.english.nouns import EXTENSIONS
from homebase.authority.rules.english.tokens import Token, Tokens, named
from homebase.common.text import fold
from homebase.household.model import Household

_LONGEST_PHRASE = 10
_DAY = "mon|tue|wed|thu|fri|sat|sun"
_PREDICATES = (  # after which 's is no possessive
    "a|an|the|too|not|never|still|away|asleep|allowed|banned|barred|grounded|tight|old enough|free to"
    "|off limits|out of|on vacation|in|at|only|\\d+ (?:now|years)|travell?ing|visiting|gone|busy|home"
    "|allergic|there|been|got|always|way too|just (?:a|too)"
)
_RESPELLINGS = (
    (r"[’‘`]", "'"),
    (r"[“”]", '"'),
    (r"\*+|(?<!\w)_+|_+(?!\w)", ""),  # Markdown emphasis
    (rf"(?<![^\s(])(\w[\w/-]*\.(?:{EXTENSIONS}))\b", r'"\1"'),  # a file's name is as good as quoted
    (r"(?<![^\s(])'([^']+)'(?!\w)", r'"\1"'),
    (r"\b(dr|mr|mrs|ms|st|jan|feb|mar|apr|aug|sept?|oct|nov|dec)\.(?= )", r"\1"),
    (r"(?<![a-z])([ap])\.m\b(?:\.(?!\s+(?-i:[A-Z])))?", r"\1m"),
    (r"(?<=\$)(\d+)k\b", r"\1,000"),
    (r"[\U0001F600-\U0001F644\U0001F923]|(?<= )[:;]-?[)D](?!\w)|,? ok(?:ay)?\?$", ""),  # a smile
    (r"\bits(?= (?:over|under|more than|an?|too|not) )", "it is"),
    (r"\bo\.k\.?", "ok"),
    (r"\bw/o\b", "without"),
    (r"-+>|=>|→", ":"),
    (r"\b(?:can't|cant|cannot)\b", "can not"),
    (r"\b(?:won't|wont|shan't)\b", "will not"),
    (r"\b(do|does|did|is|are|must|should|need|has|have|would|could)n'?t\b", r"\1 not"),
    (r"'s (?=(?:got|agreed|said|signed|okayed|given)\b)", " has "),
    (r"\b(it(?=')|that|s?he|who|there|what(?:ever)?|(?:every|no|any|some)thing)'?s\b", r"\1 is"),
    (rf"(?<=\w)'s (?=(?:{_PREDICATES})\b)", " is "),
    (r"\bthe other's\b", "the other parent's"),
    (r"\blet's\b", "we"),
    (r"'re\b", " are"),
    (r"'ll\b", " will"),
    (r"\b(i|we)'d\b", r"\1 would"),
    (r"'ve\b", " have"),
    (r"(?<=s)'(?!\w)", "'s"),
    (r"(?<=\d)\s*[-–]\s*(?=[$€£]?\d)(?!\d\d-\d\d\b|(?<=\d{4}-\d\d-))", " to "),
    (rf"(\d ?[ap]m|noon|day|\b(?:{_DAY}))(?:[-–]| – )(?=\d|{_DAY})", r"\1 to "),
    (r"(?<=\w)-(?=[^\W\d])", " "),
)
_PIECE = re.compile(
    r""""[^"]+"|\d{4}-\d\d-\d\d|\d{1,2}:\d\d|\d{1,2}(?:st|nd|rd|th)\b|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?"""
    r"|'s\b|ok'd|o'clock|[^\W\d]\w*(?:'(?!s\b)\w+)?|[<>]=|--+|\.+|\S",
    re.IGNORECASE,
)
_MARKS = {
    **dict.fromkeys(",()", "COMMA"),
    **dict.fromkeys(".!", "STOP"),
    ";": "STOP:semi",
    "?": "DASH:question",
    **dict.fromkeys([":", "-", "--", "–", "—", "=", "...", "so"], "DASH"),
    **dict.fromkeys("$€£", "CURRENCY:sign"),
}
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_NUMBERS = {
    **{word: n for n, word in enumerate(f"{_UNITS} sixteen seventeen eighteen nineteen".split())},
    **dict(zip(("twenty", "thirty", "forty", "fifty"), range(20, 60, 10), strict=True)),
    **dict(zip(("sixty", "seventy", "eighty", "ninety"), range(60, 100, 10), strict=True)),
    **{"hundred": 100, "thousand": 1000, "grand": 1000},
}
_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_TITLES = frozenset({"dr", "mr", "mrs", "ms", "miss", "coach", "aunt", "uncle", "the"})
_NICKNAMES = (("mom", "mum", "mommy", "mummy", "mama", "mother"), ("dad", "daddy", "papa", "father"))
_SETTINGS = {
    "quiet_hours": ("quiet time",),
    "briefing_time": ("briefing", "daily briefing", "daily briefing time", "time of the briefing"),
}


def pieces(text: str) -> list[str]:
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return _PIECE.findall(text)


class Lexer:
    def __init__(self, household: Household) -> None:
        self._declared = declared()
        self._names = {
            tuple(map(fold, pieces(phrase))): token for phrase, token in _household_phrases(household)
        }

    @property
    def vocabulary(self) -> list[str]:
        """Names first, then the common words as the lexicon spells them."""
        common = re.findall(r"[a-z]{4,}", " ".join((*self._declared.listings.values(), _MONTHS, _DAYS)))
        return list(dict.fromkeys([*(phrase[0] for phrase in self._names if len(phrase) == 1), *common]))

    def __call__(self, text: str) -> Tokens:
        written = pieces(text)
        words = [fold(piece) for piece in written]
        tokens: Tokens = []
        position = 0
        while position < len(words):
            for end in range(min(len(words), position + _LONGEST_PHRASE), position, -1):
                wording = " ".join(written[position:end]).replace(" '", "'")
                found = self._known(tuple(words[position:end]), wording)
                if found is not None:
                    break
            article = words[position - 1] if position else ""
            tokens += [_literal(written[position], article)] if found is None else found
            position = end
        return tokens

    def _known(self, phrase: Phrase, text: str) -> Tokens | None:
        common = _common_phrases(self._declared).get(phrase)
        name = self._names.get(phrase)
        # Will, Mark and May are people only with a capital.
        if name and (common is None or text[:1].isupper() or name.kind in {"NOUN", "WORD"}):
            return [replace(name, text=text)]
        return None if common is None else [replace(token, text=text) for token in common]


def _literal(piece: str, article: str) -> Token:
    if len(piece) > 2 and piece[0] == piece[-1] == '"':
        return Token("WORD", piece[1:-1].strip(" .,"), "quoted")
    if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", piece):
        return Token("ISO", piece)
    if clock := re.fullmatch(r"([0-9]+):([0-9]+)", piece):
        return Token("NUMBER", piece, "clock", (int(clock[1]), int(clock[2])))
    if ordinal := re.fullmatch(r"(?i)([0-9]+)(?:st|nd|rd|th)", piece):
        return Token("NUMBER", piece, "ordinal", Decimal(ordinal[1]))
    if re.fullmatch(r"[0-9][0-9,.]{0,14}", piece):
        return Token("NUMBER", piece, "digits", Decimal(piece.replace(",", "")))
    return Token("WORD" if piece[0].isalpha() else "SYMBOL", piece, "definite" * (article in {"the", "'s"}))


@lru_cache(maxsize=1)
def _common_phrases(words: Declared) -> dict[Phrase, Tokens]:
    table = words.phrases | {(mark,): named(names, "") for mark, names in _MARKS.items()}
    for word, number in _NUMBERS.items():
        table.setdefault((word,), [Token("NUMBER", "", "word", Decimal(number))])
    for index, month in enumerate(_MONTHS.split(), start=1):
        for spelling in (month, month[:3], month[:4]):
            table.setdefault((spelling,), [Token("MONTH", "", value=index)])
    for index, day in enumerate(_DAYS.split()):
        for spelling in (day, f"{day}s", day[:3], day[:4], day[:5] if day == "thursday" else day):
            table[spelling,] = [Token("DAYS", "", "named", frozenset({index}))]
    return table


def _household_phrases(household: Household) -> Iterator[tuple[str, Token]]:
    """The words for its people, pets and settings. A later one overrides an earlier one."""
    for key in {*_SETTINGS, *household.settings}:
        for phrase in (key.replace("_", " "), key, *_SETTINGS.get(key, ())):
            yield phrase, Token("NOUN", phrase, "setting", (key.replace("_", " "),))
    for item in household.pantry:
        yield item.name, Token("WORD", item.name)
    for task in household.tasks:
        if " " in task.title:
            verb, rest = task.title.split(" ", 1)
            for opening in (verb, f"{verb.removesuffix('e')}ing", f"{verb}{verb[-1]}ing"):
                yield f"{opening} {rest}", Token("WORD", task.title, "chore", task.title)
    for pet in household.pets:
        yield pet, Token("PET", pet)
    for person in household.people:
        for calling in (person.name, *person.aliases):
            yield f"{calling}s", Token("OWNER", calling, "named", People((person.name,)))
    for callings in (_short_names(household), _full_names(household)):
        for phrase, names in callings.items():
            if len(names) == 1:
                yield phrase, Token("PEOPLE", phrase, "named", People(tuple(names)))
            else:
                yield phrase, Token("NAMESAKES", phrase, value=sorted(names))
                for together in (f"{phrase}s", f"both {phrase}s", f"either {phrase}"):
                    yield together, Token("PEOPLE", together, "named", People(tuple(sorted(names))))


def _full_names(household: Household) -> dict[str, set[str]]:
    callings = defaultdict(set)
    for entry in household.everyone:
        for calling in (entry.name, *entry.aliases):
            callings[fold(calling).removeprefix("the ")].add(entry.name)
    return callings


def _short_names(household: Household) -> dict[str, set[str]]:
    callings = defaultdict(set, {fold(old): {name} for old, name in household.former_names.items()})
    for entry in household.everyone:
        words = [word for word in fold(entry.name).replace(".", "").split() if word not in _TITLES]
        if 0 < len(words) <= 2:
            callings[words[0]].add(entry.name)
        for alias in map(fold, entry.aliases):
            family = next((nicknames for nicknames in _NICKNAMES if alias in nicknames), ())
            for calling in (*family, f"{alias} {fold(entry.name)}"):
                callings[calling].add(entry.name)
    for person in household.people:
        for relation, name in person.relations.items():
            if relative := household.known(name):
                for owner in (f"{person.name}'s", "my"):
                    callings[fold(f"{owner} {relation}")].add(relative.name)
    return callings
