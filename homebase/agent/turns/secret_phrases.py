"""The words in which people ask for a secret to be kept or let out.

These are fixed phrases and never a planner's reading, so that a surprise does not hang on a guess.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from homebase.household.model import Household

# Most requests have none of these words, and are spared the patterns below.
_HINT = re.compile(
    r"(?i)secre|surpri[sz]|suprise|hid(?:e|ing|den)|private|wraps|reveal|keep\b.*\b(?:from|quiet|between)"
    r"|\b(?:see|seeing|show|know|knowing|find(?:ing|s)? out|(?:don'?t|not|never) tell)\b"
)
_GIFT = re.compile(r"(?i)\b(?:presents?|gifts?|birthday|bday|christmas|xmas|surprise|secret|anniversary)\b")
PRONOUNS = ("he", "him", "she", "her", "they", "them")
_GROUPS = ("kids", "children", "everyone", "everybody", "anyone", "anybody", "family", *PRONOUNS)
_IT = r"(?:it|this|that|them|those|these|this one|that one|all of it|it all|everything)"
_SECRET = r"(?:an? |top )?(?:secret|surprise|suprise|surprize)"
_HIDDEN = rf"(?:{_SECRET}|hidden|private|quiet|under wraps|between us)"
_DONT = r"(?:don'?t|do not|never)"
_LEARN = rf"(?:see|know|find out|hear|read|notice)(?: about)?(?: {_IT})?"
_CANNOT = r"(?:(?:must|should|does|do|is|are) ?n[o']?t|can'?t|cannot|won'?t)(?: (?:supposed |allowed )?to)?"
_WHO, _ANY_WORD = "<who>", "<anyone>"

_ASIDES = (
    rf"(?:keep|make|mark) (?:{_IT} )?(?:as )?{_HIDDEN}(?: (?:from|for) {_ANY_WORD})?",
    rf"(?:keep|hide) {_IT} (?:away )?from {_WHO}",
    rf"(?:i )?{_DONT} (?:let|want) {_WHO} (?:to )?{_LEARN}",
    rf"{_DONT} show (?:{_IT} to )?{_WHO}(?: {_IT})?",
    rf"(?:make sure (?:that )?|so (?:that )?)?{_WHO} {_CANNOT} {_LEARN}",
    rf"without (?:letting )?{_WHO} (?:see(?:ing)?|know(?:ing)?|finding out)(?: about)?(?: {_IT})?",
    rf"(?:it'?s|that'?s|they'?re|(?:it|this|that) is|as) (?:(?:meant|supposed) to be )?{_SECRET}"
    rf"(?: (?:from|for) {_ANY_WORD})?",
    rf"(?:in secret|(?<=[,(] ){_SECRET}|(?<=\(){_SECRET})(?: from {_ANY_WORD})?",
    rf"(?:secret|hidden) from {_WHO}",
)
_DONT_TELL = rf"{_DONT} tell {_WHO}(?: about {_IT})?"
_JOIN = (
    r"(?P<join>\s*[,;.!(—–]\s*|\s+-+\s+|\s+|^)(?:(?:and|but|oh|also|please|just|shh+|because|since|so)\W+)*"
)
_TAIL = r"(?:\s+(?:please|yet|too|though|for now|(?:until|till|because)\b[^,.;:!)]*))*\)?"
_END = r"(?=\s*(?:[,;:.!—–]|-\s|$)|\s+(?:and|but|then|so)\b)"
_OPENER = r"^\W*(?:secretly|(?:a )?(?:secret|surprise):)|\bsecretly\b"
# "Remind me to keep it secret" and "don't keep it secret" ask for none.
_EMBEDS = re.compile(r"(?i)(?:\b(?:to|that|if|whether|not|should i|say|saying)|n'?t)$")

_KEEPSAKE = r"\b(?:photo|picture|video|letter|card|drawing|file|note)s?\b"  # "keep the card from Mia"
_WHAT = r"(?P<what>.+?)"
_WHOLE: dict[Literal["keep", "reveal", "list"], tuple[str, ...]] = {
    "list": (
        r"(?:(?:what|which|list|show|any|are there any)(?: are| me)?(?: my| our| the)? )?"
        r"(?:secrets|surprises)(?: (?:are|do|have|am) [\w ]+)?",
        rf"what(?:'?s| is| am i keeping| are (?:you|we) keeping) (?:secret|hidden)(?: from {_WHO})?",
    ),
    "reveal": (
        rf"{_WHAT}(?:'?s| is| are)(?: no longer| not|n'?t) {_HIDDEN}(?: from {_WHO})?",
        rf"(?:reveal|unhide) {_WHAT}(?: to {_WHO})?",
        rf"(?:stop keeping|(?:no need|you {_DONT} (?:need|have)) to keep|{_DONT} keep) {_WHAT} {_HIDDEN}"
        rf"(?: from {_WHO})?",
        rf"stop (?:hiding|keeping(?=.* from )) {_WHAT}(?: from {_WHO})?",
        rf"(?:let {_WHO} see|{_WHO} (?:can|may)(?: now)? (?:see|know about)) {_WHAT}",
        rf"(?P<what>the {_SECRET})(?:'s| is) (?:out|over)",
    ),
    "keep": (
        rf"(?:keep|make|mark) {_WHAT} (?:as )?(?:{_SECRET}|hidden)(?: from {_ANY_WORD})?",
        rf"hide {_WHAT} from {_WHO}",
        rf"keep (?!.*{_KEEPSAKE}){_WHAT} from {_WHO}",
        rf"{_DONT} let {_WHO} (?:see|find out about) {_WHAT}",
        rf"{_DONT} show {_WHO} {_WHAT}",
    ),
}
_POLITELY = r"\W*(?:(?:ok|okay|oh|and|actually|please|now|you can|can you|could you)\W+)*"
_LASTLY = r"(?:,? (?:now|any ?more|again|please|too))*\W*"


@dataclass(frozen=True)
class Aside:
    """Words such as "keep it secret", said along with a request or after one."""

    rest: str  # the request without them
    whom: tuple[str, ...]  # as typed; empty if it was not said
    set_off: bool  # by punctuation, or by coming first
    about_telling: bool  # "don't let Tom know" may instead be about a message to Tom


@dataclass(frozen=True)
class Wish:
    """A whole message about secrets."""

    kind: Literal["keep", "reveal", "list"]
    what: str
    whom: tuple[str, ...]


def labels_of(household: Household) -> list[str]:
    """Every word for a person, the longest first."""
    labels = [label for one in household.everyone for label in (one.name, one.name.split()[0], *one.aliases)]
    labels += [relation for person in household.people for relation in person.relations]
    return sorted({*labels, "partner", "husband", "wife", "mum", "mom", "dad"}, key=len, reverse=True)


def _compiled(pattern: str, household: Household) -> re.Pattern[str]:
    known = "|".join(map(re.escape, (*labels_of(household), *_GROUPS)))
    one = rf"(?:(?:both|all|of|the|my|our) )*(?:{known})\b"
    more = rf"(?:(?:,? (?:and|or|&) |, ){one})*"
    pattern = pattern.replace(_WHO, f"({one}{more})").replace(
        _ANY_WORD, rf"((?:{one}|(?:the |my )?\w+){more})"
    )
    return re.compile(pattern, re.IGNORECASE)


def _whom(matches: Iterable[re.Match[str]]) -> tuple[str, ...]:
    """People are the only groups that have no name."""
    said = (
        words
        for match in matches
        for number, words in enumerate(match.groups(), start=1)
        if words and number not in match.re.groupindex.values()
    )
    return tuple(name for words in said for name in re.split(r"(?i),? (?:and|or|&) |, ", words))


def _plain(text: str) -> str:
    """The same length as `text`, so that positions carry over."""
    return text.replace("’", "'").replace("“", '"').replace("”", '"')


def aside_in(text: str, household: Household, earlier: str = "") -> Aside | None:
    """`earlier` is the request that the words may follow up."""
    plain = _plain(text)
    if not _HINT.search(plain):
        return None
    # "Don't tell Sam" is usually about a message; only a present makes it a secret.
    forms = "|".join((*_ASIDES, *([_DONT_TELL] if _GIFT.search(f"{earlier} {plain}") else [])))
    found = [
        match
        for match in _compiled(rf"{_JOIN}(?:{forms}){_TAIL}{_END}|{_OPENER}", household).finditer(plain)
        if plain.count('"', 0, match.start()) % 2 == 0
        and (_is_set_off(match) or not _EMBEDS.search(plain[: match.start()]))
    ]
    if not found:
        return None
    rest = text
    for match in reversed(found):
        rest = rest[: match.start()] + rest[match.end() :]
    rest = re.sub(r"(?i)^\W*(?:(?:and|but|oh|actually|please|can you|could you)\b\W*)*", "", rest)
    about_telling = all(re.search(r"(?i)\b(?:know|tell|hear)\b", match[0]) for match in found)
    return Aside(rest.strip(" ,;:"), _whom(found), _is_set_off(found[0]), about_telling)


def _is_set_off(match: re.Match[str]) -> bool:
    return match.start() == 0 or bool((match["join"] or "").strip())


def wish_in(text: str, household: Household) -> Wish | None:
    plain = _plain(text)
    for kind, patterns in _WHOLE.items() if _HINT.search(plain) else ():
        for pattern in patterns:
            if match := _compiled(f"{_POLITELY}{pattern}{_LASTLY}", household).fullmatch(plain):
                return Wish(kind, match.groupdict().get("what", ""), _whom([match]))
    return None
