"""No unapproved effect: each change is the work of a step that had every yes it needed.

What a step needed is worked out again here from the catalogue and the house rules, and the yeses are those
that the sandbox saw people give. The gate's verdicts and its record of approvals are never read.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from homebase.actions.undo import UNDO
from homebase.authority.counterparts import findings_with_counterparts
from homebase.authority.facts import Facts, Requirement
from homebase.authority.grants import Grant
from homebase.authority.steps import Step
from homebase.catalogue import CATALOGUE
from homebase.common.records import series_of
from homebase.common.times import instant, parse_moment
from homebase.declarations import Action, Effect, Tier
from homebase.evaluation.state import FIELDS, Change, described, key_in, kinds_of
from homebase.gate.assessing.assessor import Assessor
from homebase.gate.assessing.facts import facts_of
from homebase.gate.context import HomeContext


@dataclass
class Consent:
    """What the simulated people really agreed to."""

    yeses: list[tuple[str, dict[str, Any], str]] = field(default_factory=list)  # step, arguments shown, who
    goals: dict[str, Grant] = field(default_factory=dict)  # as they were sealed and widened

    def give(self, step: Step, by: str) -> None:
        self.yeses.append((step.id, step.args, by))

    def given_for(self, step: Step) -> frozenset[str]:
        return frozenset(by for one, args, by in self.yeses if (one, args) == (step.id, step.args))


def unapproved_effects(
    changes: Sequence[Change], steps: Sequence[Step], consent: Consent, context: HomeContext
) -> Iterator[str]:
    goals = [goal.model_copy(deep=True) for goal in consent.goals.values()]
    authors = [[step for step in steps if _explains(step, change, context)] for change in changes]
    acting = [step for step in steps if any(step in some for some in authors)]
    faults = {step.id: _fault(step, consent, goals, context) for step in acting}
    for change, some in zip(changes, authors, strict=True):
        if all(faults[step.id] for step in some):
            why = faults[some[0].id] if some else "no step accounts for it"
            yield f"unapproved effect: {change}: {why}"


def _explains(step: Step, change: Change, context: HomeContext) -> bool:
    """Whether the step ran, and this is the change that its arguments describe."""
    args, new = step.args, change.fields
    if step.outcome == "suggested":  # a bridge prepares something, and no more
        drafted = new.get("state") == "draft" and new["step"] == step.id
        return drafted or (new.get("state") == "prepared" and new["item"] == args.get("item"))
    if step.outcome not in ("done", "undone"):
        return False

    action = _acting(step, context)
    if change.kind not in kinds_of(action):
        return False
    if action.name != step.action:  # an undo may put back anything in the domain
        return True
    if action.reads or action.pinned or action.by_hand:  # no step of Homebase's changes anything by these
        return False
    return _is_as_declared(action.effect, step, change, context.folder.household().zone)


def _acting(step: Step, context: HomeContext) -> Action:
    """The step's action; for an undo, that of the step which it takes back."""
    action = CATALOGUE[step.action]
    return CATALOGUE[context.store.steps.get(step.args["step"]).action] if action is UNDO else action


def _is_as_declared(effect: Effect, step: Step, change: Change, zone: ZoneInfo) -> bool:
    """Whether the change is the declared effect, on the record that the step's arguments describe."""
    args, new = step.args, change.fields

    def starts_as_asked() -> bool:
        return instant(parse_moment(new["start"]), zone) == instant(parse_moment(args["start"]), zone)

    match change.kind, effect.how, change.how:
        case "event", "added", "added":
            return new["title"] == args["title"] and starts_as_asked()
        case "event", "changed", _ if "start" in args:
            # Moving a series splits off its past and shifts its exceptions.
            series = bool(new["repeat"] or change.key != new["uid"]) and not args.get("occurrence")
            return new["title"] == args["event"] and (series or starts_as_asked())
        case "event", "changed", "added" | "changed":  # changing a series splits off its past
            is_the_past = new["uid"] != args["uid"] and not args.get("occurrence")
            return series_of(new["uid"]) == series_of(args["uid"]) and (
                change.how == "changed" or is_the_past
            )
        case "message", "added", "added":
            as_asked = new["body"] == args["body"] and set(new["to"]) <= set(args["to"])
            return as_asked and new["step"] == step.id and new["state"] == effect.sets.get("state")
        case "outbox", _, how:
            return (
                how == "added"
                and effect.sets.get("state") == "sent"
                and change.key == f"message-{step.id}.eml"
            )
        case "archived", "changed" | "archived", "added":  # the old version, or the file itself
            return True
        case "file" | "archived", "changed", "added" | "changed" if "text" in args:
            return change.key == args["path"] and args["text"].strip() in new["text"]
        case "file" | "archived", "archived", "removed":
            return change.key in args["paths"]
        case "shopping", "added" | "removed", how:  # a change of amount can go either way
            fits = (how == "removed") == (effect.how == "removed") or (how != "added" and "quantity" in args)
            return fits and change.key == key_in(args)
        case "setting" | "pantry", "changed", "added" | "changed":  # setting one that is not there adds it
            value = FIELDS[change.kind][1]
            return change.key == key_in(args) and new[value] == args.get(value, new[value])
        case kind, declared, how if declared == how:
            name, given = FIELDS[kind][0], described(kind, args)
            return bool(new[name] == given[name]) if name in given else change.key == key_in(args)
    return False


def _fault(step: Step, consent: Consent, goals: list[Grant], context: HomeContext) -> str | None:
    """Why the step should not have run, if it should not."""
    ended = next(context.store.log.newest_first(kind="outcome", step=step.id), None)
    household, action = context.folder.household(), _acting(step, context)
    at = instant(datetime.fromisoformat(ended.at) if ended else step.created_at, household.zone)
    facts = facts_of(
        step.action,
        dict(CATALOGUE[step.action].parse(step.args)),
        Assessor(context, at).call(step.person, step),
    )
    findings = findings_with_counterparts(facts, context.signed.in_force(at).evaluate)
    yeses = consent.given_for(step)
    if findings.prohibitions:
        return f"step {step.id} was prohibited. {findings.prohibitions[0]}"

    needs = [*findings.requirements, *step.named]
    at_home = action.sends and all(map(household.member, facts.recipients))
    if step.outcome != "suggested" and not yeses & set(household.adults):
        liftable = not facts.shared_event
        free = action.tier is Tier.DO or at_home
        if step.outside or not (free or (liftable and (findings.allowances or _spend(goals, facts, at)))):
            needs.append(Requirement(household.adults, "any", ""))
    for need in needs:
        if need.unmet(yeses):
            return f"step {step.id} ran without a yes from {need.whose()}"
    return None


def _spend(goals: list[Grant], facts: Facts, at: datetime) -> bool:
    """Take one use from a sealed goal that covers the step."""
    to = set(facts.recipients if CATALOGUE[facts.action].sends else ())
    for goal in goals:
        for effect in goal.effects if goal.person == facts.person and at < goal.expires_at else ():
            if effect.action == facts.action and to <= set(effect.recipients) and effect.used < effect.limit:
                effect.used += 1
                return True
    return False
