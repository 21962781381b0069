"""What a statement does about its scope: forbid it, ask about it, allow it or merely tolerate it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from homebase.authority.rules.conditions import ALWAYS, Condition, Group, Mentions, Requester, all_of, any_of
from homebase.authority.rules.english.acts import pinned_among
from homebase.authority.rules.english.focus import find_focus, with_budget
from homebase.authority.rules.english.hours import on_days
from homebase.authority.rules.english.scope import TIMES, Part, Scope
from homebase.authority.rules.english.tokens import Tokens, decline, has, of, wording
from homebase.authority.rules.meaning import (
    Approvers,
    Clause,
    Effect,
    NotUnderstood,
    Pinned,
    is_dated,
)
from homebase.authority.rules.timing import Dates, When
from homebase.catalogue import CATALOGUE
from homebase.household.model import Household

# Each of these holds a "not" that does not make a prohibition.
_FALSE_NEGATIONS = (
    "NOT MUST:have | MUST:have NOT",  # "don't have to"
    "NOT _* (ONLY|LIMIT|KEEP) | (ONLY|LIMIT|KEEP) _* NOT",  # "no limit", "only kids can't"
    "_ IF ((?!COMMA) _)* NOT | ^IF ((?!COMMA) _)* NOT _* COMMA",  # "if Mia doesn't"
    "(NOUN|ANY|THING) THAT (BE|MAY)? NOT",  # "events that can't"
    "MAY (NOUN|VERB) NOT:ban",  # "can order frozen peas"
)


@dataclass(frozen=True)
class Stance:
    effect: Effect | None  # None: a plain "can", "only" or "must", which takes its force from a focus
    approvers: Approvers | None = None


def read_stance(tokens: Tokens) -> Stance:
    negations, found = of(tokens, "NOT"), of(tokens, "APPROVAL")
    if len(negations) > 1:
        raise NotUnderstood(f"“{negations[0].text}” and “{negations[1].text}” together can be read two ways.")
    if len({(token.tag in {"need", "with"}, token.value) for token in found}) > 1:
        raise NotUnderstood(f"I couldn’t tell how “{found[0].text}” and “{found[-1].text}” fit together.")
    decline(tokens, "|".join(_FALSE_NEGATIONS))
    if not found:
        return Stance(Effect.FORBID if negations else None)
    link, approvers = found[0].tag, found[0].value
    if link in ({"without", "unless"} if negations else {"need", "with"}):
        return Stance(Effect.REQUIRE, approvers)
    if negations or link == "unless" or (link == "without" and has(tokens, "PEOPLE MUST")):
        raise NotUnderstood(f"I couldn’t tell whether “{found[0].text}” asks for approval or waives it.")
    return Stance(Effect.ALLOW, approvers)


def clauses(stance: Stance, scope: Scope, household: Household) -> list[Clause]:
    """The clauses of one statement; none for a plain permission."""
    scope = with_budget(scope)
    focus = find_focus(scope, stance.effect, household)

    def restriction(effect: Effect, condition: Condition) -> Clause:
        return Clause(effect, _with_side_doors(scope, condition), condition, stance.approvers)

    match stance.effect:
        case Effect.FORBID | Effect.REQUIRE:
            _check_restriction(scope)
            return [restriction(stance.effect, condition_of(scope))]
        case Effect.ALLOW if focus and not has(scope.tokens, "ONLY:provided"):
            # "Only adults may add tasks without asking" also says that everyone else must ask.
            others = restriction(Effect.REQUIRE, _outside(focus, scope))
            return [others] if scope.act.is_pinned else [_allowance(scope), others]
        case Effect.ALLOW:
            return [_allowance(scope)]
        case None if focus:
            return [restriction(Effect.FORBID, _outside(focus, scope))]
        case None if has(scope.tokens, "MAY") and (exceptions := _exceptions(scope)):
            # "Kids can order anything except candy".
            if has(scope.tokens, "HOMEBASE") and scope.act.is_pinned:
                raise Pinned(scope.act.actions)
            return [restriction(Effect.FORBID, all_of([_plain(scope), any_of(exceptions)]))]
    return []


def condition_of(scope: Scope) -> Condition:
    return all_of([_plain(scope), *(exception.negated() for exception in _exceptions(scope))])


def _outside(focus: Part, scope: Scope) -> Condition:
    rest = replace(scope, parts=tuple(part for part in scope.parts if part is not focus))
    return all_of([condition_of(rest), focus.condition.negated()])


def _plain(scope: Scope) -> Condition:
    return _together(part for part in scope.parts if part.exception is None)


def _exceptions(scope: Scope) -> list[Condition]:
    groups: dict[int, list[Part]] = {}
    for part in scope.parts:
        if part.exception is not None:
            groups.setdefault(part.exception, []).append(part)
    for group in groups.values():
        # "No orders except milk on Sundays": is it the rule or the exception that holds on Sundays?
        if len({part.role in TIMES for part in group}) > 1 or any(part.condition == ALWAYS for part in group):
            words = wording(part.token for part in group)
            raise NotUnderstood(f"I couldn’t tell how far the exception “{words}” reaches.")
    return [_together(group) for group in groups.values()]


def _together(parts: Iterable[Part]) -> Condition:
    """All of the parts. Days and hours are one condition, wherever in the sentence each stood."""
    parts = list(parts)
    days = [part for part in parts if part.role in {"days", "nights"}]
    hours = [part for part in parts if part.role == "hours"]
    if len(days) > 1 or ((days or hours) and any(part.role in {"time", "loose"} for part in parts)):
        raise NotUnderstood.at(wording(part.token for part in parts if part.role in TIMES))
    if not (days and hours):
        return all_of(part.condition for part in parts)
    rest = [part.condition for part in parts if part not in (*days, *hours)]
    return all_of([*rest, on_days(days[0].condition, hours[0].condition)])


def _check_restriction(scope: Scope) -> None:
    """Decline "don't spend no more than $50" and "no events ending before 9pm" as likely slips."""
    decline(scope.tokens, "LIMIT|KEEP")
    for part in (part for part in scope.parts if part.exception is None and part.token.kind == "COND"):
        stretches = [atom.hours for atom in part.condition.atoms() if isinstance(atom, When) and atom.hours]
        doubled = part.token.says("no ") and has(scope.tokens, "NOT")
        if doubled or any(hours.edge == "whole" for hours in stretches):
            raise NotUnderstood.at(part.token.text)


def _with_side_doors(scope: Scope, condition: Condition) -> frozenset[str]:
    """The actions of a restriction, with the other ways of reaching the same end."""
    actions, atoms = set(scope.act.actions), list(condition.atoms())
    for door in CATALOGUE.values():
        end = door.rules.side_door_to
        if (
            end and door.reads
        ):  # a search shows only what may be read, so a rule about some things is one on reading
            if door.name in actions and any(isinstance(atom, Mentions) for atom in atoms):
                actions = (actions - {door.name}) | {end}
        elif end in actions and _could_break(door.name, atoms):
            actions.add(door.name)
    return frozenset(actions)


def _could_break(door: str, atoms: list[Condition]) -> bool:
    """Moving an event gets round a rule about times. An import can be judged only by who asks."""
    if is_dated(door):
        return any(isinstance(atom, When | Dates) for atom in atoms)
    return all(isinstance(atom, Requester) for atom in atoms)


def _allowance(scope: Scope) -> Clause:
    if pinned := {
        action for actions in scope.act.each() if actions == pinned_among(actions) for action in actions
    }:
        raise Pinned(pinned)
    return Clause(
        Effect.ALLOW, scope.act.actions - pinned_among(scope.act.actions), _wholly(condition_of(scope))
    )


def _wholly(condition: Condition) -> Condition:
    """An allowance for certain hours covers an event only if all of it falls within them."""
    if isinstance(condition, Group):
        return Group(condition.joiner, tuple(map(_wholly, condition.parts)))
    if isinstance(condition, When) and condition.hours and condition.hours.edge == "part":
        return replace(condition, hours=replace(condition.hours, edge="whole"))
    return condition
