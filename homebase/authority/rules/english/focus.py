"""What a statement holds people to: what "only" points at, the limit in "up to $20", or a budget."""

from dataclasses import replace
from typing import get_args

from homebase.authority.rules.conditions import Amount, Mentions, Period, Requester, Tally
from homebase.authority.rules.english.scope import TIMES, Part, Scope
from homebase.authority.rules.english.tokens import Tokens, has, of, spans, wording
from homebase.authority.rules.meaning import Effect, NotUnderstood
from homebase.household.model import Household

_NAMES_A_PART = "^IF? IT? BE? (TO|FOR|BY|FROM|IN|ON)? (PEOPLE|THING|COND (?!COND)|OWN|THEIR|NOUN:setting)"


def find_focus(scope: Scope, effect: Effect | None, household: Household) -> Part | None:
    tokens = scope.tokens
    own = [part for part in scope.narrowing if part.index >= 0 and part.exception is None]
    only = [start for start, _ in spans(tokens, "ONLY")]
    if not only:
        return _limit(scope, own) if effect is None else None
    if effect is Effect.REQUIRE and _only_is_idle(tokens):
        return None
    candidates = _pointed_at(tokens, only[0], own, household) if effect is not Effect.REQUIRE else []
    if len(only) > 1 or len(candidates) != 1 or not _is_definite(candidates[0], scope):
        raise NotUnderstood(
            f"I couldn’t tell what “{tokens[only[0]].text}” limits. Put it right before those words."
        )
    return candidates[0]


def _only_is_idle(tokens: Tokens) -> bool:
    """True of "can only order with approval", but not of "only Mia can order, with approval"."""
    return has(tokens, "ONLY (?!PEOPLE|THING|COND|TO) _* APPROVAL:with") or (
        has(tokens, "APPROVAL:need") and not has(tokens, "MAY")
    )


def _pointed_at(tokens: Tokens, at: int, parts: list[Part], household: Household) -> list[Part]:
    rest, later = tokens[at + 1 :], [part for part in parts if part.index > at]
    if tokens[at].tag == "after" or has(rest, "^($|COMMA)"):  # "adults only"
        earlier = [part for part in parts if part.index < at]
        return [part for part in earlier if has(tokens[part.index + 1 : at], "^(VERB:read|NOUN|POSS)? $")]
    for _, end in spans(rest, _NAMES_A_PART):
        # Where the words after "only" narrow nothing, it must not slide on to some later ones.
        return [part for part in later if part.index == at + end]
    if has(rest, "^NOUN") and rest[0].is_plural:
        return []  # "only chores on Sundays" rules out everything else, which no one act can say
    # "Leo only may text Tom" and "Leo may only read the receipts" can each be stressed two ways.
    if has(rest, "^VERB:read THING") or (has(rest, "^MAY") and rest[0].says("may", "can")):
        return []
    # "Can only text Grandma on Sundays" limits the day. "Can only text Mom after 9pm" could go either way.
    times = [part for part in later if part.role in TIMES]
    unlikely = [
        part
        for part in later
        if part.role == "thing" or (part.role == "recipient" and not part.token.value.members(household))
    ]
    return times if times and len(times) + len(unlikely) == len(later) else later


def _is_definite(focus: Part, scope: Scope) -> bool:
    """False of "only we", "only one parent" and "only on weekdays, except Fridays"."""
    rivals = TIMES if focus.role in TIMES else {focus.role}
    excepted = any(part.exception is not None and part.role in rivals for part in scope.parts)
    counted = focus.token.tag == "we" or (focus.token.says("one ") and not focus.token.says("one of"))
    # "Only Nora may tick off her chores" could be about hers, or about each person's own.
    reflexive = focus.role == "requester" and focus.token.tag == "named" and has(scope.tokens, "OWN|THEIR")
    return focus.role != "loose" and not (excepted or counted or reflexive)


def _limit(scope: Scope, parts: list[Part]) -> Part | None:
    tokens = scope.tokens
    ceiling = next((p for p in parts if isinstance(p.condition, Amount) and p.condition.is_ceiling), None)
    if limits := of(tokens, "LIMIT"):
        if ceiling is None:
            raise NotUnderstood(f"“{wording(limits)}” needs an amount of money, such as $50 a week.")
        return ceiling
    if ceiling and _is_a_cap(ceiling, tokens):
        return ceiling
    for must, _ in spans(tokens, "MUST|KEEP|BE TO")[:1]:
        later = [part for part in parts if part.index > must]
        if ceiling in later:
            return ceiling
        # "Mia must text Grandma on Sundays" is a duty. "Messages must be sent before 9pm" is a limit.
        is_about_the_act = has(tokens[:must], "NOUN|THING|ANY") or has(tokens, "KEEP")
        if is_about_the_act and len(later) == 1 and not _could_be_a_duty(later[0], scope):
            return later[0]
    curfews = (p for p in parts if p.role == "hours" and p.token.says("until", "till", "up ", "no "))
    return next(curfews, None) if has(tokens, "MAY") else None


def _could_be_a_duty(part: Part, scope: Scope) -> bool:
    """True of "chores must be done by 6pm" and "diapers must be ordered on Mondays"."""
    is_chore = scope.act.domain not in {"event", "calendar", "message", "order"} or has(scope.tokens, "THING")
    return part.role in {"loose", "thing"} or (part.role in TIMES and is_chore)


def _is_a_cap(ceiling: Part, tokens: Tokens) -> bool:
    """True of "Mia can spend up to $20". Said of Homebase, the same words are leave to spend."""
    if has(tokens, "MAY:fine"):
        return False
    if ceiling.token.says("up to"):
        return has(tokens, "PEOPLE|PERIOD|MUST|KEEP") and not has(tokens, "HOMEBASE")
    return ceiling.token.says("no ") or (
        ceiling.token.says("at most", "a max") and not has(tokens, "HOMEBASE")
    )


def with_budget(scope: Scope) -> Scope:
    """Its amount as a budget, if it says "a week" or "this month"."""
    tokens, periods = scope.tokens, _periods(scope)
    amounts = [part for part in scope.parts if isinstance(part.condition, Amount)]
    if not periods and (amounts or not has(tokens, "POOLED|APIECE")):
        return scope
    if len(periods) != 1 or len(amounts) != 1 or has(tokens, "EACH"):
        words = wording(of(tokens, "PERIOD", "POOLED", "APIECE"))
        raise NotUnderstood(f"I couldn’t tell what “{words}” counts. I can count only money.")
    tally = _tally(periods[0], scope)
    parts = [
        replace(part, condition=replace(part.condition, tally=tally))
        if isinstance(part.condition, Amount)
        else part
        for part in scope.parts
    ]
    return replace(scope, parts=tuple(parts))


def _periods(scope: Scope) -> list[Period]:
    said = {token.tag for token in of(scope.tokens, "PERIOD")}
    # "Don't spend more than $100 this week" is a total; "no orders over $100 this week" is not.
    if not said and has(scope.tokens, "NOUN:spend|LIMIT") and has(scope.tokens, "COND:amount"):
        last_words = (part.token.text.lower().split()[-1] for part in scope.parts if part.role == "dates")
        said = set() if has(scope.tokens, "EACH") else {word.removeprefix("to") for word in last_words}
    return [period for period in get_args(Period) if period in said]


def _tally(period: Period, scope: Scope) -> Tally:
    """Named people have a budget each unless it says "together". Otherwise it is the household's."""
    subjects = [part for part in scope.parts if part.role == "requester" and part.exception is None]
    names = next((part.condition.names for part in subjects if isinstance(part.condition, Requester)), None)
    apiece = has(scope.tokens, "APIECE")
    pooled = has(scope.tokens, "POOLED") and not apiece
    each = apiece or any(part.token.tag == "anyone" for part in subjects)
    items = [
        part.condition if part.exception is None else part.condition.negated()
        for part in scope.parts
        if isinstance(part.condition, Mentions)
    ]
    if len(items) > 1:
        raise NotUnderstood.at(wording(of(scope.tokens, "THING")))
    return Tally(
        period,
        people=names if pooled else None,
        items=items[0] if items else None,
        whole_household=names is None and (pooled or not each),
    )
