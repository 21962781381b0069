"""Reading a rule's statements in order. A later one can narrow an earlier one, or carve an exception."""

from dataclasses import dataclass, replace
from datetime import date

from homebase.authority.rules.conditions import ALWAYS, Condition, Requester, all_of, terms
from homebase.authority.rules.english.ellipsis import check_stands_alone, completed
from homebase.authority.rules.english.phrases import phrases
from homebase.authority.rules.english.scope import Part, Scope, read_scope
from homebase.authority.rules.english.stance import Stance, clauses, condition_of, read_stance
from homebase.authority.rules.english.statements import HEAD, Statement, conjuncts, statements
from homebase.authority.rules.english.tokens import Tokens, has, wording
from homebase.authority.rules.meaning import Approvers, Clause, Effect, NotUnderstood, Pinned, any_adult
from homebase.catalogue import CATALOGUE
from homebase.household.model import Household

_LIMITS = frozenset({"amount", "hours"})


@dataclass
class _Reading:
    stance: Stance
    scope: Scope
    clauses: list[Clause]


def read_tokens(
    tokens: Tokens, household: Household, today: date, *, signed: bool = False
) -> tuple[Clause, ...]:
    """What the tokens of one rule mean. Raises NotUnderstood."""
    reader = _Reader(household, signed)
    for statement in statements(tokens := phrases(tokens, household, today)):
        reader.add(statement)
    return reader.meaning(tokens)


class _Reader:
    def __init__(self, household: Household, signed: bool) -> None:
        self._household, self._signed = household, signed
        self._readings: list[_Reading] = []
        self._latest: list[_Reading] = []  # one for each act of the last statement

    def add(self, statement: Statement) -> None:
        stance, count = read_stance(statement.tokens), len(self._readings)
        # "Kids can text or order, but not after 9pm" leans on both acts.
        leaned_on = self._latest[-1:] if has(statement.tokens, HEAD) else self._latest
        for tokens in conjuncts(statement.tokens):
            for previous in leaned_on:
                self._follow(previous, replace(statement, tokens=tokens), stance)
            if not leaned_on:
                scope = read_scope(tokens, self._household, None)
                check_stands_alone(scope)
                self._readings.append(_Reading(stance, scope, clauses(stance, scope, self._household)))
        self._latest = self._readings[count:] or self._latest

    def meaning(self, tokens: Tokens) -> tuple[Clause, ...]:
        found = [clause.simplified(self._household) for each in self._readings for clause in each.clauses]
        idle = [each for each in self._readings if not each.clauses]
        if not self._readings or any(not has(each.scope.tokens, "MAY|APPROVAL|LIMIT") for each in idle):
            raise NotUnderstood("I couldn’t tell whether this forbids, allows or asks for approval.")
        self._check_waivers(tokens, is_alone=len(set(found)) == 1)
        if found:
            return tuple(
                dict.fromkeys(each for each in found if not any(_repeats(each, other) for other in found))
            )
        if idle[0].scope.act.is_pinned:
            raise Pinned(idle[0].scope.act.actions)
        raise NotUnderstood("Does “can” mean “without asking” here, or “only”? Add the one that you mean.")

    def _check_waivers(self, tokens: Tokens, *, is_alone: bool) -> None:
        """Leave to act "without asking Sam" leaves nobody to ask, unless more is said."""
        sole = [Approvers((adult,)) for adult in self._household.adults if is_alone]
        for each in self._readings:
            waived, allows = each.stance.approvers, any(one.effect is Effect.ALLOW for one in each.clauses)
            is_plain = waived in sole and not has(tokens, "(COMMA|DASH|STOP|BUT) ONLY? PEOPLE (?!APPROVAL)")
            if allows and waived and waived != any_adult(self._household) and not is_plain:
                raise NotUnderstood(f"I couldn’t tell whether anyone but {waived.say()} should be asked.")

    def _follow(self, previous: _Reading, statement: Statement, stance: Stance) -> None:
        tokens = statement.tokens
        said = read_scope(tokens, self._household, previous.scope)
        scope = completed(said, statement, previous.scope)
        is_afterthought = previous.stance.effect and not has(tokens, f"{HEAD}|MAY")
        if is_afterthought and stance.effect is Effect.FORBID and not has(tokens, "MUST|NOT:ban/limits"):
            self._except(previous, statement, said)
        elif is_afterthought and stance.effect is None and has(tokens, "^ONLY"):
            if previous.stance.effect is Effect.FORBID and statement.joiner != "BUT":
                raise NotUnderstood.at(wording(tokens))  # "no orders, just diapers" spares the diapers
            self._narrow(previous, said)
        elif is_afterthought and stance.effect is None and has(tokens, "PEOPLE ONLY COND"):
            raise NotUnderstood.at(wording(tokens))  # "..., but Mia only above $20" sets no limit of its own
        else:
            if _defines(previous, statement, stance, said):
                previous.clauses = clauses(stance, scope, self._household)
            elif scope.act.actions & previous.scope.act.actions:
                _check_consistent(previous, statement, stance, said)
                if _is_only_a_threshold(previous, scope):
                    previous.clauses = []
            self._append(previous, stance, scope)

    def _append(self, previous: _Reading, stance: Stance, scope: Scope) -> None:
        # After a requirement, "adults don't need to ask" only marks its edge. It does not touch a pin.
        marks_edge = previous.stance.effect is Effect.REQUIRE and has(scope.tokens, "APPROVAL:waived")
        found = [] if marks_edge and scope.act.is_pinned else clauses(stance, scope, self._household)
        if stance.effect is Effect.ALLOW or (has(scope.tokens, "MAY") and not has(scope.tokens, "NOT|ONLY")):
            # "..., but Mia can until 10pm" frees Mia from the rule before and gives her a limit of her own.
            sets_limit = bool(found) and stance.effect is None
            freed = tuple(part for part in scope.parts if not (sets_limit and part.role in _LIMITS))
            self._carve(replace(scope, parts=freed))
        self._readings.append(_Reading(stance, scope, found))

    def _except(self, previous: _Reading, statement: Statement, said: Scope) -> None:
        """Read "..., but not on Sundays" or "...; adults don't"."""
        after_a_ban = previous.stance.effect is Effect.FORBID
        if after_a_ban and not said.narrowing:
            return  # "...; they just don't"
        emphatic = has(statement.tokens, "NOT:never/no|APPROVAL")
        if emphatic or not said.narrowing or (after_a_ban and statement.joiner != "BUT"):
            raise NotUnderstood.at(wording(statement.tokens))
        self._carve(said)

    def _narrow(self, previous: _Reading, said: Scope) -> None:
        """Read "..., but only on weekdays". After an allowance or a requirement, it forbids nothing."""
        if not said.narrowing or _roles(said.narrowing) & _roles(previous.scope.narrowing):
            raise NotUnderstood.at(wording(said.tokens))
        previous.scope = replace(previous.scope, parts=(*previous.scope.parts, *said.narrowing))
        previous.clauses = clauses(previous.stance, previous.scope, self._household)

    def _carve(self, exception: Scope) -> None:
        for reading in self._readings:
            reading.clauses = [left for clause in reading.clauses for left in self._carved(clause, exception)]

    def _carved(self, clause: Clause, exception: Scope) -> list[Clause]:
        """What is left of a clause after an exception."""
        condition = condition_of(exception)
        both = replace(clause, condition=all_of([clause.condition, condition])).simplified(self._household)
        is_restated = clause.effect is Effect.ALLOW and has(
            exception.tokens, "APPROVAL:freely/waived/without"
        )
        if is_restated or not clause.actions & exception.act.actions or _never_holds(both.condition):
            return [clause]
        further = all_of(term for term in terms(condition) if term not in terms(clause.condition))
        unnamed = (CATALOGUE[name] for name in clause.actions - exception.act.actions)
        beyond = frozenset(action.name for action in unnamed if action.reads or not action.rules.side_door_to)
        overlooked = any(not CATALOGUE[name].rules.minor for name in beyond)
        if further == ALWAYS or (overlooked and not self._signed):
            raise NotUnderstood(f"“{wording(exception.tokens)}” seems to take back what comes before it.")
        rest = all_of([clause.condition, further.negated()])
        carved = replace(clause, actions=clause.actions - beyond, condition=rest)
        # For the actions beyond the exception, a restriction holds whole and an allowance not at all.
        is_split = beyond and clause.effect is not Effect.ALLOW
        return [carved, replace(clause, actions=beyond)] if is_split else [carved]


def _repeats(clause: Clause, wider: Clause) -> bool:
    return clause.actions < wider.actions and replace(clause, actions=wider.actions) == wider


def _roles(parts: list[Part]) -> set[str]:
    return {part.role for part in parts}


def _never_holds(condition: Condition) -> bool:
    return any(term == Requester(()) or term.negated() in terms(condition) for term in terms(condition))


def _check_consistent(previous: _Reading, statement: Statement, stance: Stance, said: Scope) -> None:
    """Decline "never order toys; ask Sam" and "no texts - no texts after 9pm". Each has two readings."""
    if not previous.stance.effect or not stance.effect:
        return
    if has(statement.tokens, "ALSO") and not has(statement.tokens, HEAD):
        unclear = stance.effect is not previous.stance.effect  # "... unless Sam agrees, and Mia can't either"
    elif stance.effect is previous.stance.effect:
        unclear = statement.joiner == "DASH" and bool(
            _roles(said.narrowing) - _roles(previous.scope.narrowing)
        )
    else:
        unclear = not said.narrowing and not has(statement.tokens, "BEYOND|ELSE")
    if unclear:
        raise NotUnderstood(f"I couldn’t tell how “{wording(statement.tokens)}” fits with what comes before.")


def _defines(previous: _Reading, statement: Statement, stance: Stance, said: Scope) -> bool:
    """In "keep Friday evenings free: nothing from 6pm on", the second half says what the first means."""
    sharpens = "nights" in _roles(previous.scope.narrowing) and _roles(said.narrowing) == {"hours"}
    return (
        sharpens
        and statement.joiner == "DASH"
        and stance == previous.stance
        and bool(said.act.actions & previous.scope.act.actions)
    )


def _is_only_a_threshold(previous: _Reading, scope: Scope) -> bool:
    """In "kids can spend up to $20; over that, ask", the first half sets no cap of its own."""
    if previous.stance.effect or has(previous.scope.tokens, "ONLY|MUST") or not has(scope.tokens, "APPROVAL"):
        return False
    own = [part for part in scope.parts if part.index >= 0 or part.token.kind in {"BEYOND", "ELSE"}]
    before, now = ([p.condition for p in s.parts if p.role == "requester"] for s in (previous.scope, scope))
    return before == now and bool(_LIMITS & _roles(previous.scope.narrowing) & _roles(own))
