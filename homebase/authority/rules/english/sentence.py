"""A whole sentence: a rule by itself, or one with remarks that can say who "him" is or when "then" is.

Whoever or whatever a remark names might be what the rule is limited to. Where that is left open, the
remark cannot be set aside.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from homebase.authority.rules.conditions import ALWAYS, Mentions, Recipient, Requester
from homebase.authority.rules.english import nouns
from homebase.authority.rules.english.coverage import covered
from homebase.authority.rules.english.lexer import Lexer
from homebase.authority.rules.english.reader import read_tokens
from homebase.authority.rules.english.remarks import ACT, TIME, Remark, partings, words_of
from homebase.authority.rules.english.things import familiar
from homebase.authority.rules.english.tokens import (
    Token,
    Tokens,
    decline,
    drop,
    first_run,
    has,
    of,
    rewrite,
    runs,
    spans,
)
from homebase.authority.rules.meaning import Clause, Effect, NotUnderstood, Pinned, books_time
from homebase.household.model import Household

_MOST_REMARKS = 2
_LONGEST = 400  # characters; the ways to part a sentence grow with the square of its length
_COMMA = Token("COMMA", "")
_SCALES = ("DAYS", "MONTH|ISO|SPAN", "PART|MERIDIEM|CLOCK|QUIET|NUMBER:clock|(BEFORE|AFTER|PAST) NUMBER")
_SOMEONE = "(?<!AT|IN) (?!PEOPLE:we/us/anyone/home) PEOPLE"
_PEOPLE = f"{_SOMEONE} ((COMMA|AND)+ {_SOMEONE})*"
_MODIFIER = "(PEOPLE|PET|POSS|NUMBER|WORD|THEIR|NEW)"
_SUBJECT_AND_VERB = "^(PEOPLE|THEY) (BE|KEEP|HAVE)? WORD $"
_SUBJECTLESS = "^(MAY|MUST|NEED|BE|GET|KEEP|NOT (MAY|MUST|GET))"
# "Nobody texts the school, Sam does" and "..., that's Sam" are no rules for Sam to obey.
_NOT_WHO_ASKS = (
    "(COMMA ((THAT|IT) BE FOR? PEOPLE (POSS WORD)? | PEOPLE BE (IT|NOUN))"
    "| ^NOT PEOPLE:anyone _+ COMMA PEOPLE) STOP? $"
)


@dataclass(frozen=True)
class Meaning:
    clauses: tuple[Clause, ...]
    remarks: tuple[str, ...] = ()  # taken as reasons, so not enforced


def read(text: str, lexer: Lexer, household: Household, today: date, *, signed: bool) -> Meaning:
    """What one rule means. Raises NotUnderstood."""
    try:
        clauses = read_tokens(tokens := lexer(text), household, today, signed=signed)
    except Pinned:
        raise
    except NotUnderstood as whole:
        problem = whole
    else:
        if not signed:
            decline(tokens, _NOT_WHO_ASKS)
        return Meaning(clauses)
    for remarks, rule in _apart(text, lexer, household, _MOST_REMARKS if len(text) <= _LONGEST else 0):
        try:
            clauses = read_tokens(rule, household, today, signed=signed)
        except NotUnderstood as inner:
            # The trouble lies in the rule, not in the reason that was given for it.
            problem = inner if any(remark.causal for remark in remarks) else problem
            continue
        if all(
            _leaves_no_doubt(remark, rule, clauses, household) and not _is_a_rule(remark, household, today)
            for remark in remarks
        ):
            return Meaning(clauses, tuple(remark.text for remark in remarks))
    raise problem


def _apart(text: str, lexer: Lexer, household: Household, most: int) -> Iterator[tuple[list[Remark], Tokens]]:
    for remark, rest in partings(text, lexer) if most else ():
        for inner, tokens in [([], lexer(rest)), *_apart(rest, lexer, household, most - 1)]:
            if rule := _filled_in(tokens, rest, remark, household):
                yield [remark, *inner], rule


def _is_a_rule(remark: Remark, household: Household, today: date) -> bool:
    with suppress(NotUnderstood):
        return bool(read_tokens(remark.tokens, household, today))
    return False


def _filled_in(rule: Tokens, text: str, remark: Remark, household: Household) -> Tokens | None:
    """The `rule`, worded as `text`, made to stand by itself. None if it is unclear what it borrows."""
    untimed = rewrite(remark.tokens, TIME, drop)
    if remark.leads:
        rule = _with_subject(rule, untimed)
        rule = _with_people(rule, untimed)
        if re.search(r"(?i)\b(any|more|some)\W*$", text):  # "so don't order any"
            rule = [*rewrite(rule, "MORE? STOP? $", drop), Token("THEY", "any")]
        named = _with_thing(rule, untimed, household)
        if named is None:
            return None
        rule = named
    return _with_time(rule, remark)


def _leaves_no_doubt(remark: Remark, rule: Tokens, clauses: Sequence[Clause], household: Household) -> bool:
    """False of "Leo overspends, so no orders over $5", which may or may not be about Leo alone."""
    atoms = [atom for clause in clauses for atom in clause.condition.atoms()]
    is_blanket = any(clause.condition == ALWAYS for clause in clauses)
    is_sweeping = has(rule, "ANY|NOT:never|PEOPLE:anyone|SENDAS|NOUN:setting/pantry/file/routine")
    if is_blanket and not is_sweeping and not any(clause.approvers for clause in clauses):
        return False
    things = familiar(words_of(remark.tokens) - words_of(rule), household) - nouns.EVENTS
    is_an_aside = not remark.leads and not remark.causal
    names_a_thing = any(isinstance(atom, Mentions) and not atom.inverted for atom in atoms)
    if is_an_aside and (names_a_thing or has(rule, "NOUN:message/event/calendar|VERB:book")):
        things = set()  # none of them could be an exception
    if things and not (is_sweeping and remark.causal) and all(isinstance(atom, Requester) for atom in atoms):
        return False
    if things - nouns.HOURS and is_an_aside:
        return False  # "...; he gets books" may be an exception
    in_rule = {token.value or token.tag for token in of(rule, "PEOPLE")}
    others = [run[0] for run in runs(remark.tokens, _SOMEONE) if (run[0].value or run[0].tag) not in in_rule]
    if not others:
        return True
    says_who = has(rule, "PEOPLE:anyone") or any(isinstance(atom, Requester | Recipient) for atom in atoms)
    is_about_the_home = all(
        all(books_time(name) or name in covered("setting", "change") for name in clause.actions)
        and clause.condition != ALWAYS
        for clause in clauses
    ) or any(isinstance(atom, Mentions) for atom in atoms)
    are_adults = all(person.value and set(person.value.names) <= set(household.adults) for person in others)
    is_an_approver = are_adults and any(clause.approvers for clause in clauses)
    acts = has(remark.tokens, f"{ACT}|NOUN:spend") or "overspend" in words_of(remark.tokens)
    if is_an_aside and all(clause.effect is not Effect.ALLOW for clause in clauses):
        # "..., Nora is allergic" and "..., I always regret it", but not "..., Sam does soccer".
        is_apart = others[0] is not remark.tokens[0] if Requester in map(type, atoms) else names_a_thing
        acts |= Requester not in map(type, atoms) and has(remark.tokens, "(FOR|TO|BY) PEOPLE|JOB|POSS $")
        return not acts and not is_an_approver and (is_apart or (are_adults and not is_blanket))
    return remark.causal and (says_who or (not acts and (is_about_the_home or is_an_approver)))


def _subject(remark: Tokens) -> Tokens:
    thing = "(PEOPLE POSS?)? NUMBER:digits? (WORD|NOUN)+"
    # "Vet receipts" and "Leo loves candy" look alike, but a thing is followed by a verb that we know.
    is_modifier = "(?!WORD+ (BE|GET|HAVE|KEEP|MUST))"
    return first_run(remark, f"^({_PEOPLE} (?!POSS|NOUN) {is_modifier} | {thing} (?=BE|GET|HAVE|KEEP|MUST))")


def _with_subject(rule: Tokens, remark: Tokens) -> Tokens:
    """Complete "Mia is in class and can't text"."""
    return [*_subject(remark), *rule] if has(rule, _SUBJECTLESS) else rule


def _with_people(rule: Tokens, remark: Tokens) -> Tokens:
    found = runs(remark, f"{_PEOPLE} (?!NOUN:folder/file)")
    ones = [run for run in found if has(run, "^PEOPLE:named$")]
    # An office is a "they": "the school is shut, so don't text them".
    groups = [run for run in found if run not in ones] or [run for run in ones if run[0].text.islower()]
    for is_plural, candidates in ((False, ones), (True, groups)):
        if len(candidates) == 1 and (is_plural or not has(remark, "PEOPLE:named POSS")):
            rule = _with_pronoun_as(candidates[0], rule, is_plural=is_plural)
    return rule


def _with_pronoun_as(people: Tokens, rule: Tokens, *, is_plural: bool) -> Tokens:
    for index, token in enumerate(rule):
        before, after = rule[:index], rule[index + 1 :]
        if token.kind not in {"THEY", "THEIR"} or token.says("the") != is_plural:
            continue
        if (
            has(before, "(VERB:add/delete/archive/change/move/cancel/read/remove|NOUN:order) $")
            and token.kind == "THEY"
        ):
            continue  # a thing
        owns = token.kind == "THEIR" and has(after, "^(CONSENT|NOUN|WORD|DECISION|LIMIT|PERIOD|NAME)")
        # After another name, only an object or an approver is surely somebody else.
        is_other = has(after, "^(CONSENT|DECISION)") if owns else has(before, "(TO|NOUN:message|ASK|VIA) $")
        if is_other or not has(before, "PEOPLE:named/kids"):
            return [*before, *people, *[Token("POSS", "'s")] * owns, *after]
    return rule


def _with_thing(rule: Tokens, remark: Tokens, household: Household) -> Tokens | None:
    subject = _subject(remark)
    is_thing = has(subject, "NOUN") or bool(familiar(words_of(subject), household))
    thing = subject if is_thing else _only_thing(remark, household)
    pronouns = spans(rule, "((?<=VERB|NOUN:order|IN) | (?<=VERB TO|VERB PEOPLE) | ^) (IT|(?!THEY:one) THEY)")
    if pronouns and not has(rule[: pronouns[0][0]], "WORD|ANY"):
        start, end = pronouns[0]
        return [*rule[:start], *thing, *rule[end:]] if thing else None
    if is_thing and not has(rule, "NOUN|WORD|ANY"):  # "Receipts are for keeps: no deleting"
        return [*subject, _COMMA, *rule]
    return rule


def _only_thing(remark: Tokens, household: Household) -> Tokens:
    """The one thing that a remark names, unless words around it narrow it: "receipts from the vet"."""
    remark = [token for token in remark if not token.says("much", "many", "enough", "plenty")]
    found = [span for span in spans(remark, "WORD") if familiar(words_of(remark[slice(*span)]), household)]
    found = found or spans(remark, "NOUN:message/order/event")
    if len(found) != 1:
        return []
    [(start, end)] = found
    is_narrowed = has(remark[:start], f"(?!{_SUBJECT_AND_VERB}) ^ _* {_MODIFIER} $") or has(
        remark[end:], "^(FROM|FOR|IN|OF|ON|WITH|TO|THAT|COMPARE|CALLED|NUMBER)"
    )
    return [] if is_narrowed else remark[start:end]


def _with_time(rule: Tokens, remark: Remark) -> Tokens | None:
    times = [token for run in runs(remark.tokens, TIME) for token in run]
    if remark.leads and times and (pointers := spans(rule, "(?<=AFTER|BEFORE|UNTIL|PAST) THAT | THEN")):
        start, end = pointers[0]
        is_bound = has(rule[:start], "(AFTER|BEFORE|UNTIL|PAST) $")
        bare = rewrite(times, "^(AT|ON|STARTS|UNTIL)+", drop)
        return [*rule[:start], *(bare if is_bound else times), *rule[end:]]
    if all(has(rule, scale) or not has(times, scale) for scale in _SCALES):
        return rule
    # Only a time that frames the remark frames the rule: not "we get paid on Fridays, so ...".
    frames = (
        has(remark.tokens, f"^{TIME} | NOT (WORD|WANT) {ACT}") or words_of(remark.tokens) & nouns.ABSENCES
    )
    is_a_stretch = has(times, "(TO|THROUGH|BETWEEN) _ | SPAN:week/weekend/month/nextweek")
    return [*times, _COMMA, *rule] if remark.leads and (frames or is_a_stretch) else None
