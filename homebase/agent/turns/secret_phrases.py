"""Fixed phrases about secrets.

The commonest ways of asking for one back up the reader, and only ever hide. Letting one out cannot be
taken back, so it is never left to a reading.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from homebase.household.model import Household

# Most requests have none of these words, and are spared the patterns below.
_HINT = re.compile(
    r"(?i)secre|surpri[sz]|suprise|hid(?:e|ing|den)|private|reveal|hush|only|between|a word"
    r"|keep\b.*\b(?:from|quiet)|\b(?:see|show|know|find out|(?:don'?t|not|never) tell)\b"
)
PRONOUNS = ("he", "him", "she", "her", "they", "them")
TELLING = re.compile(r"(?i)\b(?:know|tell)\b")
_GROUPS = ("kids", "children", "everyone", "everybody", "anyone", "anybody", "family", *PRONOUNS)
_IT = r"(?:it|this|that|them|those|these|this one|that one|all of it|it all|everything)"
_SECRET = r"(?:an? |top )?(?:secret|surprise|suprise|surprize)"
_HIDDEN = rf"(?:{_SECRET}|hidden|private|quiet|between us)"
_DONT = r"(?:don'?t|do not|never)"
_ADULTS = r"(?:adults|parents|grown.?ups)"
_WHO = "<who>"

_ASIDES = (
    rf"(?:keep|make|mark) (?:{_IT} )?(?:as )?{_HIDDEN}(?: (?:from|for) {_WHO})?",
    rf"(?:keep|hide) {_IT} (?:away )?from {_WHO}",
    rf"{_DONT} let {_WHO} (?:see|know|find out)(?: about)?(?: {_IT})?",
    rf"(?:{_DONT} (?:show|tell)|not a word to) {_WHO}(?: about {_IT})?(?! yet)",
    rf"(?:it'?s|that'?s|(?:it|this|that) is|as) {_SECRET}(?: (?:from|for) {_WHO})?",
    rf"hush.hush|(?<![a-z] )(?:{_ADULTS} only|(?:just )?between us)",
)
_JOIN = r"(?P<join>\s*[,;.!(—–]\s*|\s+-+\s+|\s+|^)(?:(?:and|but|oh|actually|please|just|so)\W+)*"
_TAIL = r"(?:\s+(?:please|yet|too|though|(?:from|for|until|till|because)\b[^,.;:!)]*))*\)?"
_END = r"(?=\s*(?:[,;:.!—–]|-\s|$)|\s+(?:and|but|then|so)\b)"
# "Remind me to keep it secret" and "don't keep it secret" ask for none.
_EMBEDS = re.compile(r"(?i)(?:\b(?:to|that|if|whether|not|should i|say|saying)|n'?t)$")

_WE = rf"(?:(?:me|you|i) (?:and|&) )?(?:{_WHO}|me|us|you|i|ourselves|mine)\b(?: (?:and|&) (?:me|i)\b)?"
_INSIDERS = (
    rf"\b(?:between|(?:any|no ?|from every)(?:one|body)(?: else)?,? (?:but|except(?: for)?)) {_WE}"
    rf"|\b(?:only|just) {_WE}(?: (?:can|may|should|knows?)\b(?!'t| not)|\W*$)"
    rf"|(?<!from )\b(?:my eyes|{_WE}) only|(?P<adults>{_ADULTS}(?: eyes)? only|only (?:the )?{_ADULTS})"
)

_WHAT = r"(?P<what>(?:(?!\b(?:keep|hide)\b)[^,;])+?)"  # "make it 5 and keep it secret" names nothing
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
        rf"(?:keep|make|mark) {_WHAT} (?:as )?(?:{_SECRET}|hidden)(?: from {_WHO})?",
        rf"hide {_WHAT} from {_WHO}",
        rf"{_DONT} let {_WHO} (?:see|find out about) {_WHAT}",
    ),
}
_POLITELY = r"\W*(?:(?:ok|okay|oh|and|actually|please|now|you can|can you|could you)\W+)*"
_LASTLY = r"(?:,? (?:now|any ?more|again|please|too))*\W*"


@dataclass(frozen=True)
class Aside:
    """Words such as "keep it secret", said along with a request or after one."""

    words: str
    alone: bool  # nothing else was said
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
    return re.compile(pattern.replace(_WHO, f"({one}{more})"), re.IGNORECASE)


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
    return text.replace("’", "'").replace("“", '"').replace("”", '"')


def aside_in(text: str, household: Household) -> Aside | None:
    plain = _plain(text)
    if not _HINT.search(plain):
        return None
    pattern = _compiled(rf"{_JOIN}(?:{'|'.join(_ASIDES)}){_TAIL}{_END}|\bsecretly\b", household)
    found = [
        match
        for match in pattern.finditer(plain)
        if plain.count('"', 0, match.start()) % 2 == 0
        and (_is_set_off(match) or not _EMBEDS.search(plain[: match.start()]))
    ]
    if not found:
        return None
    alone = not re.search(r"\w", pattern.sub("", plain))
    about_telling = all(TELLING.search(match[0]) for match in found)
    return Aside(
        " ".join(match[0] for match in found), alone, _whom(found), _is_set_off(found[0]), about_telling
    )


def insiders_in(words: str, household: Household) -> tuple[str, ...] | None:
    """Who besides the speaker may know, if the words say so: "adults only", "between Sam and me"."""
    match = _compiled(_INSIDERS, household).search(_plain(words))
    return (("adults",) if match["adults"] else _whom([match])) if match else None


def _is_set_off(match: re.Match[str]) -> bool:
    return match.start() == 0 or bool((match["join"] or "").strip())


def wish_in(text: str, household: Household) -> Wish | None:
    plain = _plain(text)
    for kind, patterns in _WHOLE.items() if _HINT.search(plain) else ():
        for pattern in patterns:
            if match := _compiled(f"{_POLITELY}{pattern}{_LASTLY}", household).fullmatch(plain):
                return Wish(kind, match.groupdict().get("what", ""), _whom([match]))
    return None
