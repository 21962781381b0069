"""Telling a part of a declined sentence that is only a reason, so that a wording can be offered without it.

The parent sees the part go, so this is bolder than the compiler is with a remark.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from homebase.authority.rules.conditions import ALWAYS, Mentions, Requester
from homebase.authority.rules.english import Lexer, nouns
from homebase.authority.rules.english.remarks import ACT, words_of
from homebase.authority.rules.english.things import stocked
from homebase.authority.rules.english.tokens import Tokens, has, of, values
from homebase.authority.rules.meaning import Clause, Effect
from homebase.catalogue import CATALOGUE
from homebase.common.text import capitalised, stems
from homebase.household.model import Household

_BREAK = re.compile(
    r"(?i)(?:(?<![ap]\.m)(?<!\bdr)(?<!\bmr)(?<!\bmrs)[,;:.!?]+|\s[-–]+)\s+|—|\s?[()]\s?"
    r"| (?=(?:so|because|since) )"
)
_MOST_PARTS = 5
_PAST = re.compile(r"(?i)(last \w+ )?\w+(?:['’]ve)? (was|were|had|lost|blew|broke|ate|set|took|\w{3,}ed)\b")
# A part that has one of these could narrow the rule, widen it or make an exception.
_ALWAYS_BINDING = (
    "CONSENT|ASK|VIA|DECIDES|DECISION|VETO|INCLUDED|APPROVAL|HINT|CURRENCY|EXCEPT|EXEMPT|ELSE|BUT _"
)
# So could these, unless it tells of the past.
_BINDING = (
    "IF|UNTIL|WITHOUT|INSTEAD|ONLY (?!NUMBER)|ALSO $|LIKEWISE|PERIOD|DOES|SELF|MEANS|AS|ENDS|FIRST"
    f"| (?!MAY:let) MAY (?!NOT) | MAY:let PEOPLE | NEED PEOPLE | (NOT|MUST) _* {ACT} (?!PEOPLE:us)"
    f"| {ACT} _* (NOT|MUST|NEED) | VERB:read/check/archive | BY IT | ^PEOPLE (THAT|IT)"
    "| BE _? (FOR|CALLED) | (TO|COST|BY|WITH|UPTO) PEOPLE | BECAUSE MONTH | ^NOT (?!PEOPLE:anyone)"
    "| ^(ON|IN|AT|FOR|FROM|TO|WITH|BY|DURING|BEFORE|AFTER|JUST|AND|OR|STARTS) | JOB"
    "| ^(THAT BE|EVEN)? PEOPLE (BE IT|NOT|POSS)? $ | NUMBER UNIT | VERB NUMBER $ | (THEY|PEOPLE) BE? CLEAR"
)
_TIMES = ("DAYS", "MONTH", "SPAN", "ISO", "MERIDIEM", "CLOCK", "QUIET")
_GOODS = nouns.GOODS | nouns.KINDS
_TOPICS = {"order": _GOODS, "shopping": _GOODS, "pantry": _GOODS, "event": nouns.EVENTS, "file": nouns.FILES}


def shortened(text: str) -> Iterator[tuple[str, list[str]]]:
    """The sentence without some of its parts, and those parts. The longest comes first."""
    parts = [part.strip(" .!") for part in _BREAK.split(text) if re.search(r"\w", part)]
    for count in range(len(parts) - 1, 0, -1) if len(parts) <= _MOST_PARTS else ():
        for kept in combinations(parts, count):
            # What leads up to a rule may say when it holds, unless "so" shows why it is there.
            if kept[0] is parts[0] or kept[0].lower().startswith("so "):
                rule = re.sub(r"(?i)^so ", "", ", ".join(kept))
                yield f"{capitalised(rule)}.", [part for part in parts if part not in kept]


def is_a_reason(said: str, rule: str, clauses: Sequence[Clause], lexer: Lexer, household: Household) -> bool:
    """Whether `rule`, which means `clauses`, is the same rule without the words `said`."""
    part, kept = lexer(said), lexer(rule)
    allows = any(clause.effect is Effect.ALLOW for clause in clauses)
    if has(part, _ALWAYS_BINDING) or (allows and not has(part, "^(PEOPLE|THEY) BE JUST? WORD")):
        return False
    if set(stems(said)) & (nouns.HEDGES | nouns.QUALIFIERS) - set(stems("otherwise should")):
        return False
    actions = (CATALOGUE[name] for clause in clauses for name in clause.actions)
    domains = {noun.name for action in actions for noun in action.domain.nouns}
    if any(clause.condition == ALWAYS for clause in clauses) and not has(kept, "ANY|NOT:never|PEOPLE:anyone"):
        return False  # "Grandma is visiting, so no events" is not for good
    if _names_another(part, kept, clauses, household, may_receive="message" in domains):
        return False
    words = words_of(part) - words_of(kept)
    things = frozenset[str]().union(*(_TOPICS.get(noun, ()) for noun in domains))
    if "order" in domains:
        things |= stocked(household) | {"online"} | (words if has(part, "^WORD+ $") else set())  # "(Amazon)"
    if _PAST.match(said) and has(part, "^(_ UNIT)? (PEOPLE|THEY|IT)"):
        return not words & things or has(part, "^_ UNIT")  # what has happened is no condition
    times = [{token.text.lower() for token in of(each, *_TIMES, "NUMBER")} for each in (part, kept)]
    is_timed = bool(of(part, *_TIMES)) and not times[0] <= times[1]
    return not (words & (things | nouns.OCCASIONS) or is_timed or has(part, _BINDING))


def _names_another(
    part: Tokens, kept: Tokens, clauses: Sequence[Clause], household: Household, *, may_receive: bool
) -> bool:
    """True of someone whom the rule does not name, and who could be its subject or an exception."""
    there, here = (
        {name for who in values(each, "PEOPLE") if who for name in who.names} for each in (part, kept)
    )
    if not there - here:
        return has(part, "PEOPLE:kids") and not has(kept, "PEOPLE:kids")
    if has(part, f"{ACT}|NOUN:spend") or "overspend" in words_of(part):
        return True
    if any(clause.approvers for clause in clauses) and has(part, "PEOPLE (?!BE|HAVE|POSS)"):
        return True  # "..., Sam does soccer"
    atoms = {type(atom) for clause in clauses for atom in clause.condition.atoms()}
    harmless = set(household.adults) if may_receive else there - set(household.children)
    return not (there - here <= harmless or (Mentions in atoms and Requester not in atoms))
