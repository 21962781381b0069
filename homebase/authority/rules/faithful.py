"""Whether a model's wording says what a declined sentence said.

The sentence has no sure meaning, but its words still show who is named and as what, which way a limit runs,
and whether it forbids or asks. A wording that differs in any of these is not offered.
"""

import re
from collections.abc import Hashable, Iterable, Sequence

from homebase.authority.rules.conditions import Amount
from homebase.authority.rules.english import Lexer, nouns
from homebase.authority.rules.english.amounts import numbers
from homebase.authority.rules.english.coverage import covered
from homebase.authority.rules.english.remarks import words_of
from homebase.authority.rules.english.tokens import SAME_SUBJECT, Tokens, drop, has, of, rewrite, runs, spans
from homebase.authority.rules.meaning import Clause, Effect
from homebase.authority.rules.reasons import is_a_reason, shortened
from homebase.catalogue import CATALOGUE
from homebase.common.text import stems
from homebase.household.model import Household

_PEOPLE = "PEOPLE ((AND|OR) PEOPLE)*"
_PART = "((?!COMMA|STOP|DASH) _)*"
_ASKS = (
    "(CONSENT|ASK|VIA (?!CURRENCY)|DECIDES|DECISION|(NEED|UPTO|WITHOUT) PEOPLE"
    "|(RUN|CLEAR|VERB:check) _* (BY|PAST|WITH) PEOPLE)"
)
_WAIVES = f"MAY (?!NOT) {_PART} WITHOUT | NOT (NEED|MUST:have) (TO|PEOPLE POSS)? (ASK|CONSENT)"
_FORBIDS = "NOT|LIMIT|ONLY|GET CURRENCY NUMBER PERIOD"
# With one of these, the words that a sentence has do not show what it says.
_OBSCURE = (
    f"NOT {_PART} NOT | IF {_PART} NOT | NOT (COMPARE|ONLY|ASK|HAVE) | COMMA NOT PEOPLE:named"
    "| ONLY (_* (NOT|EXCEPT)|VERB|PEOPLE:anyone) | (?!ONLY:after) ONLY $ | (?<!PEOPLE:anyone) ELSE"
    "| BUT (?!PEOPLE) | POSS AND | PEOPLE COMMA PEOPLE AND | SELF | EDGE | NEW (?!NOUN)"
    "| BEFORE ASK | ASK _? (TO|AFTER) | (HAVE|BE TO) CONSENT | BE CONSENT:ok/done (?!BY|WITH)"
    "| DAYS NOUN | FROM (DAYS|MONTH) | MONTH AND | GO TO NOUN | CURRENCY _+ CURRENCY:sign"
    "| MAY:fine|EXEMPT|HINT|INSTEAD|LIKEWISE|ALSO|AS|SENDAS|OUTSIDE|BECAUSE|FORMAL|ALLDAY|PROMPTLY|APPROVAL"
)
# "I want to see it first" names nobody, and "don't text everyone" leaves one free to text someone.
_UNNAMED = re.compile(r"\bI\b|(?i:(?:n['’]t|not|never) \w+ (?:every|both))")
# The part that people play, by the words beside them. The first that fits is taken.
_ROLES = {
    "approves": (
        f"((?<=ASK|VIA|UPTO|NEED|WITHOUT)|(?<=CONSENT (FROM|BY|WITH))|(?<=VERB:check BY)) {_PEOPLE}"
        f"| (?<=BY|PAST) {_PEOPLE} (?=FIRST|BEFORE|COMMA|$) | {_PEOPLE} (?=POSS (CONSENT|DECISION))"
        f"| {_PEOPLE} (?=BOTH? (MUST|TRY|WANT TO)? (CONSENT:verb/ok/either|DECIDES|BE ASK))"
    ),
    "is spared": (
        f"((?<=^ONLY)|(?<=PEOPLE:anyone (EXCEPT|BUT))) {_PEOPLE} | (?<=BE) PEOPLE (?=POSS COMMA NOT)"
    ),
    "receives": (
        f"((?<=TO|NOUN:message|VERB:assign/give)|(?<=NOUN:task FOR)|(?<=IT BE TRY)) {_PEOPLE}"
        "(?!POSS|MAY|VERB:send)"
    ),
    "asks": (
        "(^|(?<=COMMA|STOP|DASH|IF|BEFORE|ANY|MAY:let|NOUN:order)|(?<=NOUN:order/message FROM))"
        f"{_PEOPLE} (?!(MAY|MUST|NOT|TO)* (BE|GET) (VERB|NOUN)|POSS (?!LIMIT)|ONLY|DASH|NOUN:event)"
    ),
}
_SIDES = {
    ">=": "COMPARE:least|NUMBER CURRENCY? ORMORE",
    ">": "COMPARE:over|PAST|VIA CURRENCY|LIMIT|GET CURRENCY|MAY NOUN UPTO",
}
_COUNTED = ("DAYS", "MONTH", "SPAN", "ISO", "CLOCK", "QUIET", "PERIOD", "PART", "NUMBER", "OWN", "EXCEPT")
_APART = (
    "WORD _* (COMMA|STOP|DASH) _* NOUN | (NOUN|VERB) _* (COMMA|STOP|DASH) _* WORD"  # a thing from its act
)
_FILLERS = frozenset(stems("again anymore stuff"))
_NOT_NAMES = (nouns.NEVER_THINGS | nouns.VAGUE | nouns.HEDGES | nouns.OCCASIONS) - nouns.EVENTS
_NOUNS_OF_VERBS = {"book": "event", "rebook": "event", "cancel": "event", "assign": "task", "send": "message"}


def is_faithful(said: str, wording: str, clauses: Sequence[Clause], household: Household) -> bool:
    """Whether `wording`, which means `clauses`, loses nothing of `said` but its reasons, and adds nothing."""
    lexer = Lexer(household)
    new = numbers(lexer(wording))
    return any(
        _says_the_same(rewrite(numbers(lexer(kept)), "STOP+ $", drop), new, clauses, household)
        and not _UNNAMED.search(kept)
        and all(is_a_reason(part, wording, clauses, lexer, household) for part in dropped)
        for kept, dropped in [(said, []), *shortened(said)]
    )


def _effect(tokens: Tokens) -> Effect | None:
    if has(tokens, _WAIVES) and not has(tokens, "NOT _* (MAY|WITHOUT)"):
        return Effect.ALLOW
    if has(tokens, _ASKS):  # beside a "not", only "without" or "unless" makes it a requirement
        is_plain = not has(tokens, "NOT") or has(tokens, f"NOT {_PART} (WITHOUT|EXCEPT|UNTIL)")
        return Effect.REQUIRE if is_plain else None
    is_leave = has(tokens, "^((?!NOT|ONLY) _)* MAY (?!NOT)")
    return Effect.FORBID if has(tokens, _FORBIDS) and not is_leave else None


def _says_the_same(old: Tokens, new: Tokens, clauses: Sequence[Clause], household: Household) -> bool:
    atoms = {atom for clause in clauses for atom in clause.condition.atoms()}
    sides = [side for side, pattern in _SIDES.items() if has(old, pattern)][:1] or ["unclear"]
    actions = (name for clause in clauses for name in clause.actions)
    return (
        len(clauses) == 1
        and not has(old, _OBSCURE)
        and (has(old, _ASKS) or not has(old, "FIRST"))
        and _marks(old) == _marks(new)
        and len(runs(old, "WORD+ ((COMMA|AND|OR)+ WORD+)*")) < 2
        and not (has(old, _APART) and not has(old, "(NOUN|VERB) (IT|THEY|MORE)"))
        and not words_of(new) & _NOT_NAMES
        and not has(old, "(ANY|BE|AT|DURING|WITH|FROM|PEOPLE (MAY NOT|NOT)?) WORD")
        and roles_in(old, household) == roles_in(new, household)
        and {clause.effect for clause in clauses} == {_effect(old)}
        and [atom.comparison for atom in atoms if isinstance(atom, Amount)] == sides * has(old, "CURRENCY")
        and _without_side_doors(actions) == _without_side_doors(_actions(old, household))
    )


def _marks(tokens: Tokens) -> set[Hashable]:
    """The things, figures and times, each with the way that it runs."""
    tokens = rewrite(tokens, f"EXCEPT (?=PEOPLE|{_ASKS})", drop)
    marks: set[Hashable] = {*(words_of(tokens) - _FILLERS), *(noun.value for noun in of(tokens, "NOUN"))} - {
        None
    }
    marks |= {(token.kind, token.value or token.tag) for token in of(tokens, *_COUNTED)}
    marks |= {token.kind for token in of(tokens, "SHARED", "APIECE", "PET", "ENDS", "STARTS")}
    marks |= {"chore" for noun in of(tokens, "NOUN") if noun.says("chore")}  # not an adult's own reminders
    marks |= {token.text for token in of(tokens, "CURRENCY") if token.text in "€£"}
    marks |= {(hour.value, half.tag) for hour, half in runs(tokens, "NUMBER MERIDIEM")}
    links = "(BEFORE|AFTER|PAST|UNTIL|THROUGH|BY|BETWEEN|RUN PAST) (NUMBER|CLOCK|MONTH|DAYS)"
    marks |= {(run[0].kind.replace("PAST", "AFTER"), run[-1].value) for run in runs(tokens, links)}
    # "Only on Fridays" and "except milk" turn round whatever follows them.
    turned = runs(tokens, f"(?<=EXCEPT|ONLY) (?!PEOPLE|_* IF PEOPLE CONSENT) {_PART}")
    return marks | {("turned", token.text.lower()) for run in turned for token in of(run, "WORD", *_COUNTED)}


def roles_in(tokens: Tokens, household: Household) -> set[tuple[str, str]]:
    """Each person with the part that they play, or with where they stand if that is not plain."""
    places: dict[int, str] = {}
    for role, pattern in _ROLES.items():
        if role != "approves" or has(tokens, _ASKS):
            places = {index: role for span in spans(tokens, pattern) for index in range(*span)} | places
    groups = dict.fromkeys(("adults", "one", "both", "us"), household.adults) | {"kids": household.children}
    found = {
        (places.get(index, " ".join(one.kind for one in tokens[:index][-2:]) or "first"), name)
        for index, token in enumerate(tokens)
        if token.kind == "PEOPLE" and token.tag not in {"anyone", "we"}
        for name in (token.value.names if token.value else groups.get(token.tag, (token.tag,)))
    }
    if has(tokens, "PEOPLE:both | BOTH _? CONSENT | PEOPLE AND PEOPLE POSS? BOTH? (MUST|HAVE)? CONSENT"):
        return found | {("approves", "together")}
    # "Needs approval" and "needs a parent's approval" are one.
    any_adult = {("approves", name) for name in household.adults}
    return found - any_adult if any_adult <= found else found


def _actions(tokens: Tokens, household: Household) -> frozenset[str]:
    """What the nouns and verbs come to. Nothing, unless they point to one domain."""
    said = {SAME_SUBJECT.get(token.tag, token.tag) for token in of(tokens, "NOUN")}
    said |= {"order"} if has(tokens, "CURRENCY|SHOPPING") else set()
    verbs = {verb.tag for verb in of(tokens, "VERB")}
    said = said or {_NOUNS_OF_VERBS[verb] for verb in verbs if verb in _NOUNS_OF_VERBS}
    said = said or {"message" for role, _ in roles_in(tokens, household) if role == "receives"}
    topics = {"event": nouns.EVENTS, "file": nouns.FILES}
    said = said or {noun for noun, known in topics.items() if words_of(tokens) & known - nouns.GOODS}
    if has(tokens, "VERB:tick/check _* (OFF|DONE)"):
        verbs = (verbs - {"tick", "check"}) | {"finish"}
    if has(tokens, "VERB:take _* OFF"):
        verbs = (verbs - {"take"}) | {"remove"}
    if "file" not in said and has(tokens, _ASKS):
        verbs -= {"read", "check"}  # "without Sam seeing it"
    fitting = [covered(noun, verb) for noun in said for verb in verbs]
    fitting = fitting or [covered(noun, "-") or covered(noun, "add") for noun in said]
    return frozenset().union(*fitting) if len(said) == 1 and all(fitting) else frozenset()


def _without_side_doors(names: Iterable[str]) -> set[str]:
    actions = set(names)
    return {name for name in actions if CATALOGUE[name].rules.side_door_to not in actions}
