"""Gathering everything that a verdict depends on. Nothing here changes the home."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

from homebase.actions.toolkit.checks import checks_of
from homebase.actions.toolkit.tool import Call, tool_of
from homebase.actions.undo import UNDO
from homebase.authority import ladder
from homebase.authority.counterparts import findings_with_counterparts
from homebase.authority.facts import Facts, Findings, Requirement
from homebase.authority.grants import Grant
from homebase.authority.ladder import Standing
from homebase.authority.open_names import SharedRules, despite_a_grant
from homebase.authority.steps import IN_WORDS, Concern, Preview, Step
from homebase.authority.verdict import Case, Decision, decide
from homebase.catalogue import CATALOGUE
from homebase.common.errors import HomebaseError, StorageError, explain
from homebase.common.text import capitalised
from homebase.connectors.delivery.routes import route_to
from homebase.declarations import Action, Tier
from homebase.gate.assessing.facts import as_asked, concerns_about, facts_of
from homebase.gate.assessing.secrecy import ask_before_showing
from homebase.gate.context import HomeContext
from homebase.gate.rules.in_force import RulesInForce
from homebase.visibility.view import View

PAUSED = "Homebase is paused until an adult resumes it."


@dataclass(frozen=True)
class Assessment:
    decision: Decision
    facts: Facts
    promotable: bool = False
    grant: Grant | None = None  # the goal that the step belongs to
    widening: str | None = None


def digest_of(step: Step, preview: Preview) -> str:
    shown = [step.action, step.args, preview.model_dump(mode="json")]
    return hashlib.sha256(json.dumps(shown, sort_keys=True).encode()).hexdigest()


def _addressees(facts: Facts) -> list[str]:
    """A grant names whom messages may go to. It does not name an event's guests."""
    return list(facts.recipients) if CATALOGUE[facts.action].sends else []


class Assessor:
    """Judges steps at one moment, under the people and rules in force then."""

    def __init__(
        self, context: HomeContext, now: datetime | None = None, in_force: RulesInForce | None = None
    ) -> None:
        self._context, self._store = context, context.store
        self.now = now or context.now()
        self.household = context.household
        self._in_force = in_force or context.signed.in_force(self.now, self.household)
        self._trust = self._store.trust.every()
        self._rules = SharedRules(context.open_names, self.household, self._in_force.evaluate)
        self._views: dict[str | None, View] = {}

    def view(self, person: str | None) -> View:
        if person not in self._views:
            context, in_force = self._context, self._in_force
            self._views[person] = View(
                self._store,
                context.calendar,
                context.file_store,
                self.household,
                person,
                self.now,
                self._rules.findings,
                in_force.words,
            )
        return self._views[person]

    def call(self, person: str | None, step: Step | None = None) -> Call:
        context = self._context
        return Call(
            folder=context.folder,
            store=context.store,
            calendar=context.calendar,
            file_store=context.file_store,
            view=self.view(person),
            household=self.household,
            person=person,
            now=self.now,
            asked_on=(step.created_at if step else self.now).date(),
            verdict_on=lambda action, args: self.check(action.name, args, person).verdict,
            findings=lambda action, args: self.findings(action.name, args, person),
            route_to=partial(route_to, context.connections),
            rehearse_routine=context.rehearse_routine,
            step=step.id if step else "",
        )

    def check(
        self, action: str, values: dict[str, Any], person: str | None, *, in_general: bool = False
    ) -> Decision:
        """The verdict on an action that nobody has asked for. `values` may be partial.

        `in_general` passes over the rules that turn on a value which is not given.
        """
        step = Step(action=action, args={}, person=person, origin="planner", created_at=self.now)
        call = self.call(person)
        try:
            facts = facts_of(action, values, call)
        except StorageError:
            raise  # it is no verdict
        except HomebaseError as error:
            return Decision("refuse", str(error))
        decision = self._assess(step, facts, (), in_general=in_general).decision
        declared = step.declared
        if declared.changes and (caveat := checks_of(declared.domain).caveat(declared, values, call)):
            return replace(decision, because=f"{decision.because} {caveat}")
        return decision

    def findings(self, action: str, values: dict[str, Any], person: str | None) -> Findings:
        """What the house rules alone say."""
        return self._evaluate(facts_of(action, values, self.call(person)))

    def findings_if_named(
        self, step: Step, words: Sequence[tuple[str, Sequence[str]]]
    ) -> Iterator[tuple[str, Sequence[str], Findings]]:
        """What more the rules would hold against the step if its item or title had a rule's word too.

        `words` pairs a field with a rule's phrases for it. Each that would add something is given back, after
        what the field says now.
        """
        if not words:
            return
        facts = facts_of(step.action, dict(step.parsed_args()), self.call(step.person, step))
        now = self._evaluate(facts)
        for field, phrases in () if now.prohibitions else words:
            name = "new_title" if facts.new_title and getattr(facts, field) else field
            if said := getattr(facts, name):
                named: dict[str, Any] = {name: f"{said} {phrases[0]}"}
                then = self._evaluate(replace(facts, **named))
                needs = tuple(need for need in then.requirements if need not in now.requirements)
                if then.prohibitions or needs:
                    yield said, phrases, Findings(then.prohibitions, needs)

    def rules_about(self, action: str) -> tuple[str, ...]:
        """The house rules that can bear on an action, as they were written."""
        policies = (policy for engine in self._in_force.engines for policy in engine.policies)
        return tuple(dict.fromkeys(policy.text for policy in policies if action in policy.actions))

    def _evaluate(self, facts: Facts) -> Findings:
        return findings_with_counterparts(facts, self._rules.findings)

    def preview(self, step: Step) -> Preview:
        """What the step would be shown as now."""
        return tool_of(step.declared).preview(step.parsed_args(), self.call(step.person, step))

    def review(self, step: Step) -> Assessment:
        """Bring the step's preview and verdict up to date. Raises HomebaseError if it cannot be previewed."""
        action, args, call = step.declared, step.parsed_args(), self.call(step.person, step)
        try:
            preview = tool_of(action).preview(args, call)
        except OSError as error:
            raise HomebaseError(explain(error)) from error
        step.approvals = [yes for yes in step.approvals if self._still_holds(yes.grant)]
        digest = digest_of(step, preview)
        if digest != step.digest:  # a yes was for what was shown then
            step.approvals, step.changed = [], step.outcome == "waiting"
        step.preview, step.digest = preview, digest

        facts = self._undo_facts(step, call) if action is UNDO else facts_of(action.name, dict(args), call)
        concerns = tuple(concerns_about(step, facts, call))
        assessment = self._assess(step, as_asked(facts, step, call), concerns)
        decision = ask_before_showing(step, assessment.decision, call.view)
        assessment = replace(assessment, decision=decision)
        step.because, step.concerns, step.pending = decision.because, list(concerns), list(decision.pending)
        # The ladder would show whom a secret step was to, or which folder it was in.
        step.promotable, step.widening = assessment.promotable and not step.secret, assessment.widening
        step.scopes = [] if step.origin == "hand" else ladder.scopes_of(facts, self.household)
        step.grant = assessment.grant.id if assessment.grant else None
        # What went ahead on someone's yes was still an ASK.
        step.verdict = "ask" if decision.verdict == "do" and step.approvals else decision.verdict
        return assessment

    def _undo_facts(self, step: Step, call: Call) -> Facts:
        result = self._store.steps.get(step.args["step"]).result
        if result is None or result.reversal is None:
            return facts_of(UNDO.name, {}, call)
        reverse = CATALOGUE[result.reversal.action]
        given = {name: value for name, value in result.reversal.args.items() if value is not None}
        # Putting a thing back says nothing new to anyone.
        return replace(facts_of(reverse.name, reverse.parse_some(given), call), readers=())

    def _assess(
        self, step: Step, facts: Facts, concerns: tuple[Concern, ...], *, in_general: bool = False
    ) -> Assessment:
        action, household = step.declared, self.household
        findings = self._evaluate(facts)
        if action.sifts or in_general:
            findings = replace(findings, missing=())
        if action is UNDO and findings.missing:  # it has no arguments that could be asked for
            findings = replace(findings, prohibitions=(*findings.prohibitions, findings.missing[0][1]))
        if refusal := self._overriding_refusal(step, action):
            findings = replace(findings, prohibitions=(refusal, *findings.prohibitions))
        findings = replace(findings, requirements=(*findings.requirements, *self._vouching(step, findings)))
        # A step stands on the ladder where the action that it amounts to does: adding less is removing.
        acting = action if action is UNDO else CATALOGUE[facts.action]
        standing = self._standing(step, acting, facts, findings)

        grant, widening = self._goal(step, facts), None
        if grant and not all(
            self._is_granted(child, facts) for child in self._rules.others_who_could_pick(step.person)
        ):
            grant, standing = None, despite_a_grant(standing, facts)
        if grant and findings.prohibitions:
            findings = replace(findings, prohibitions=(*findings.prohibitions, "No grant would be enough."))
        elif grant and standing.movable:
            widening = grant.shortfall(action.name, _addressees(facts))
            standing = Standing(Tier.DO, f"{grant.sealed_by} granted “{grant.words}”.")
            if widening:
                findings = replace(findings, prohibitions=(f"It is outside the grant for “{grant.words}”.",))
        elif grant:
            if standing.tier is not Tier.DO:
                standing = replace(standing, because=f"{standing.because} No grant would be enough.")
            grant = None

        decision = decide(
            Case(
                action=action,
                findings=findings,
                standing=standing,
                members=household.members,
                adults=household.adults,
                by_hand=step.origin == "hand",
                named=(*step.named, *step.near_misses, *self._for_guidance(step)),
                cautions=self._cautions(step, concerns),
                approved_by=step.approved_by,
            )
        )
        return Assessment(decision, facts, decision.ladder_asks and standing.movable, grant, widening)

    def _vouching(self, step: Step, findings: Findings) -> list[Requirement]:
        """A yes under a name that another child could pick counts once an adult says yes after it."""
        needs, adults = (*findings.requirements, *step.named), self.household.adults
        for position, yes in reversed(list(enumerate(step.approvals))):
            others = set(self._rules.others_who_could_pick(yes.by))
            asked = (need for need in needs if yes.by in need.approvers)
            if others and any(need.needs == "all" or not others <= set(need.approvers) for need in asked):
                step.approvals[:position] = [one for one in step.approvals[:position] if one.by not in adults]
                because = f"Any child can pick {yes.by}’s name, so an adult must confirm that yes."
                return [Requirement(adults, "any", f"{because} A PIN for {yes.by} would lift this.")]
        return []

    def _overriding_refusal(self, step: Step, action: Action) -> str | None:
        """A reason to refuse that stands above the house rules."""
        if step.person is not None and not self.household.member(step.person):
            return f"{step.person} is no longer in the household."
        if action.by_hand and step.origin != "hand" and not (action is UNDO and step.origin in IN_WORDS):
            return f"Only a person's own hand can {action.doing}."
        if step.origin == "routine" and not action.unattended:
            return f"A routine cannot {action.doing}."
        return PAUSED if self._context.paused_by and action.changes else None

    def _standing(self, step: Step, action: Action, facts: Facts, findings: Findings) -> Standing:
        if action is UNDO and "step" in step.args:
            target = self._store.steps.get(step.args["step"])
            start = ladder.starting(target.declared, tuple(target.args.get("to", ())), self.household)
            plain = start.tier is Tier.DO and target.verdict == "do" and target.person == step.person
            if step.origin != "hand" and not plain:
                return Standing(Tier.ASK, "Undoing this is an adult's decision.")
            return ladder.own_hand(Tier.DO if plain else Tier.ASK, step.person, self.household)
        if step.origin == "hand":
            if childs := ladder.for_a_child(facts, self.household):
                return childs
            start = ladder.starting(action, facts.recipients, self.household)
            return ladder.own_hand(start.tier, step.person, self.household)
        return self._rules.standing(action, facts, findings.allowances, self._trust)

    def _goal(self, step: Step, facts: Facts) -> Grant | None:
        """The sealed goal that the step belongs to; one that covers it, if any does."""
        unclaimed_message = step.declared.sends and not step.approvals  # a yes outlasts a later goal
        if step.origin == "hand" or not (step.grant or unclaimed_message):
            return None
        to = _addressees(facts)
        goals = [
            grant
            for grant in self._goals_of(step.person)
            if grant.id == step.grant or (step.declared.sends and grant.claims(to, step.words))
        ]
        return min(goals, key=lambda grant: grant.shortfall(step.action, to) is not None, default=None)

    def _is_granted(self, person: str, facts: Facts) -> bool:
        """Whether a goal of theirs would cover the same step."""
        to = _addressees(facts)
        return any(grant.shortfall(facts.action, to) is None for grant in self._goals_of(person))

    def _goals_of(self, person: str | None) -> list[Grant]:
        goals = (grant for grant in self._store.grants.having("sealed") if grant.request is None)
        return [goal for goal in goals if goal.person == person and goal.in_force(self.now)]

    def _still_holds(self, grant_id: str | None) -> bool:
        return grant_id is None or self._store.grants.get(grant_id).in_force(self.now)

    def _cautions(self, step: Step, concerns: tuple[Concern, ...]) -> tuple[Requirement, ...]:
        if step.origin == "hand":
            return ()
        adults = self.household.adults
        asker = (step.person,) if step.person else adults
        cautions = [Requirement(asker, "any", f"{capitalised(concern.fact)}.") for concern in concerns]
        if step.outside:
            cautions.append(Requirement(adults, "any", f"Part of it comes from {step.outside}."))
        return tuple(cautions)

    def _for_guidance(self, step: Step) -> list[Requirement]:
        """At every tier, so that an order waits for it too, and an approver is told why."""
        if not step.guidance or step.origin == "hand":
            return []
        because = f"The model thinks that your guidance applies: “{step.guidance}”"
        return [Requirement(self.household.adults, "any", because)]
