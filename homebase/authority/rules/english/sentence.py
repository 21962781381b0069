"""A whole sentence: a rule by itself, or a rule with remarks beside it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from homebase.authority.rules.english.lexer import Lexer
from homebase.authority.rules.english.reader import read_tokens
from homebase.authority.rules.english.referents import filled_in, leaves_no_doubt
from homebase.authority.rules.english.remarks import Remark, partings
from homebase.authority.rules.english.tokens import Tokens
from homebase.authority.rules.meaning import Clause, NotUnderstood, Pinned
from homebase.household.model import Household

_MOST_REMARKS = 2
_LONGEST = 400  # characters; the ways to part a sentence grow with the square of its length


@dataclass(frozen=True)
class Meaning:
    clauses: tuple[Clause, ...]
    remarks: tuple[str, ...] = ()  # taken as reasons, so not enforced


def read(text: str, lexer: Lexer, household: Household, today: date, *, signed: bool) -> Meaning:
    """What one rule means. Raises NotUnderstood."""
    try:
        return Meaning(read_tokens(lexer(text), household, today, signed=signed))
    except Pinned:
        raise
    except NotUnderstood as whole:
        problem = whole
    for remarks, rule in _apart(text, lexer, household, _MOST_REMARKS if len(text) <= _LONGEST else 0):
        try:
            clauses = read_tokens(rule, household, today, signed=signed)
        except NotUnderstood as inner:
            # The trouble lies in the rule, not in the reason that was given for it.
            problem = inner if any(remark.causal for remark in remarks) else problem
            continue
        if all(
            leaves_no_doubt(remark, rule, clauses, household) and not _is_a_rule(remark, household, today)
            for remark in remarks
        ):
            return Meaning(clauses, tuple(remark.text for remark in remarks))
    raise problem


def _apart(text: str, lexer: Lexer, household: Household, most: int) -> Iterator[tuple[list[Remark], Tokens]]:
    for remark, rest in partings(text, lexer) if most else ():
        for inner, tokens in [([], lexer(rest)), *_apart(rest, lexer, household, most - 1)]:
            if rule := filled_in(tokens, rest, remark, household):
                yield [remark, *inner], rule


def _is_a_rule(remark: Remark, household: Household, today: date) -> bool:
    with suppress(NotUnderstood):
        return bool(read_tokens(remark.tokens, household, today))
    return False
