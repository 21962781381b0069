"""Offering, sealing, widening, narrowing and revoking grants."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from homebase.actions.messages import SEND_MESSAGE
from homebase.authority.grants import Effect, Grant, GrantCard
from homebase.authority.ladder import Scope
from homebase.authority.steps import OPEN, Step
from homebase.catalogue import CATALOGUE
from homebase.common.errors import HomebaseError, NotAllowed
from homebase.common.text import capitalised, counted, listed
from homebase.common.times import say_moment
from homebase.gate.assessing.assessor import Assessor
from homebase.gate.assessing.secrecy import step_known_to
from homebase.gate.context import ActsAsPerson, HomeContext
from homebase.gate.queue.approvals import Approvals
from homebase.gate.queue.runner import Runner, then_advancing
from homebase.gate.queue.timing import PATIENCE
from homebase.gate.trust import Ladder
from homebase.storage import Store

GOAL_MESSAGES = 5
_UNUSED_FOR = timedelta(days=30)
_LEAVES_HOME = "A message that has left the household cannot be taken back."


@dataclass(frozen=True)
class Usage:
    """Leave that was given, how it was used, and what of it could be dropped."""

    what: str
    used: str
    proposal: str | None
    grant: str | None = None
    scope: Scope | None = None


def _alone_enough(step: Step, viewer: str | None) -> bool:
    """Other people's yeses are left out, so that a card can never grow after it was shown."""
    alone = frozenset({viewer or ""})
    untouched = step.outcome in ("waiting", "held") and not step.approvals and not step.changed
    return untouched and step.awaits(viewer) and not any(need.unmet(alone) for need in step.pending)


class Grants(ActsAsPerson):
    def __init__(self, context: HomeContext, approvals: Approvals, person: str | None = None) -> None:
        super().__init__(context, person)
        self._approvals = approvals

    def offer_for_request(self, steps: list[Step]) -> Grant | None:
        """A request with two or more steps at ASK can be answered with one yes."""
        asking = [step for step in steps if step.pending and not (step.repeated or step.secret)]
        asking = [step for step in asking if not step.declared.asks_leave]  # each gets an answer of its own
        if len(asking) < 2:
            return None
        times = [datetime.fromisoformat(step.args["at"]) + PATIENCE for step in asking if "at" in step.args]
        grant = Grant(
            person=asking[0].person,
            words=f"Add the dates in {asking[0].outside}" if asking[0].outside else asking[0].words,
            request=asking[0].request,
            effects=[
                Effect(action=s.action, recipients=s.args.get("to", []), step=s.id, summary=s.summary)
                for s in asking
            ],
            expires_at=max([self._context.now() + PATIENCE, *times]),
        )
        return self._offer(grant)

    def offer_for_goal(
        self, person: str | None, words: str, topic: str, to: list[str], until: datetime, *, keep: bool = True
    ) -> Grant:
        effect = Effect(action=SEND_MESSAGE.name, recipients=to, limit=GOAL_MESSAGES)
        for other in self._store.grants.having("offered"):
            if (other.person, other.effects, other.expires_at) == (person, [effect], until):
                return other
        grant = Grant(person=person, words=words, topic=topic, effects=[effect], expires_at=until)
        return self._offer(grant) if keep else grant

    def _offer(self, grant: Grant) -> Grant:
        with self._store.db.transaction():
            self._store.grants.add(grant)
            self._record(grant, None, "Offered")
        return grant

    def card(self, grant: Grant) -> GrantCard:
        now = self._context.now()
        until = say_moment(grant.expires_at.astimezone(now.tzinfo), now.date())
        if grant.request is None:
            return self._goal_card(grant, until)
        steps = [s for s in self._store.steps.of_request(grant.request) if not s.is_secret_from(self._person)]
        can = [step for step in steps if _alone_enough(step, self._person)]
        cannot = [
            f"{step.summary}: {step.deciders} must answer that one by itself."
            if step.pending
            else f"{step.summary}: {step.because}"
            for step in steps
            if step not in can and (step.pending or step.outcome in ("suggested", "refused"))
        ]
        leaves = any(step.declared.sends for step in can)
        worries = [f"{capitalised(concern.fact)}." for step in can for concern in step.concerns]
        worries += [f"Part of it comes from {step.outside}." for step in can if step.outside]
        return GrantCard(
            grant,
            can=tuple(step.summary for step in can),
            cannot=(*cannot, "anything that is not listed here."),
            limits=f"each once, exactly as shown, until {until}.",
            risk=" ".join([*dict.fromkeys(worries), _LEAVES_HOME if leaves else "All of it can be undone."]),
            sealable=grant.state == "offered" and bool(can) and self._person in self._context.adults,
            steps=tuple(can),
        )

    def _goal_card(self, grant: Grant, until: str) -> GrantCard:
        assessor, cannot = Assessor(self._context), []
        for effect in grant.effects:
            for name in effect.recipients:
                findings = assessor.findings(effect.action, {"to": [name]}, grant.person)
                cannot += [f"write to {name}: {rule}" for rule in findings.prohibitions]
                cannot += [f"write to {name} unasked: {need.because}" for need in findings.requirements]
        pins = listed((action.doing for action in CATALOGUE.values() if action.pinned), "or")
        return GrantCard(
            grant,
            can=tuple(
                f"{effect} when {grant.person or 'anyone'} asks, without asking again"
                for effect in grant.effects
            ),
            cannot=(*cannot, f"{pins}: those are pinned.", "write to anyone else, or override a house rule."),
            limits=f"until {until}; any adult can revoke it sooner.",
            risk=_LEAVES_HOME,
            sealable=grant.state == "offered" and self._person in assessor.household.adults,
        )

    def offered(self) -> list[GrantCard]:
        """The offers on which this person's one yes would do more than a single approval."""
        now = self._context.now()
        cards = (
            self.card(grant)
            for grant in self._store.grants.having("offered")
            if now < grant.expires_at and (grant.request or self._is_open(grant))
        )
        return [card for card in cards if card.worth_asking]

    def in_force(self) -> list[Grant]:
        """Sealed grants that can still allow something. A child sees only their own."""
        now, adults = self._context.now(), self._context.adults
        return [
            grant
            for grant in self._store.grants.having("sealed")
            if grant.in_force(now)
            and (self._person in adults or self._person == grant.person)
            and self._is_open(grant)
            and any(not e.step or self._store.steps.get(e.step).outcome in OPEN for e in grant.effects)
        ]

    def _is_open(self, grant: Grant) -> bool:
        """False if its words name a secret that is kept from this person."""
        secret = bool(self._store.secrets.every())
        return not secret or Assessor(self._context).view(self._person).may_read_words(
            grant.words, grant.person
        )

    def get(self, grant_id: str) -> Grant:
        return self._store.grants.get(grant_id)

    def seal(self, grant_id: str) -> list[Step]:
        """One yes, for exactly what the card lists under Can. Returns the steps that it answered."""
        adult = self._require_adult("give a grant")
        Runner(self._context).advance()
        with then_advancing(self._context, self.get(grant_id), adult):
            grant = self._store.grants.get(grant_id)
            card = self.card(grant)
            if not card.sealable or grant.expires_at <= self._context.now():
                raise HomebaseError(f"Grant {grant.id} has nothing left for {adult} to say yes to.")
            grant.state, grant.sealed_by = "sealed", adult
            self._store.grants.save(grant)
            problems = {s.id: self._approvals.record_yes(s, adult, grant=grant.id) for s in card.steps}
            grant.effects = [
                e for e in grant.effects if not e.step or problems.get(e.step, "not theirs") is None
            ]
            self._record(grant, adult, "Sealed")
        return [self._shown(one).declining(why) for one, why in problems.items()]

    def revoke(self, grant_id: str) -> Grant:
        """End a grant, or turn down an offer. Steps that leaned on it go back to waiting."""
        with self._store.db.transaction():
            grant = self._store.grants.get(grant_id)
            if self._person != grant.person and self._person not in self._context.adults:
                raise NotAllowed("Only an adult, or whoever asked for it, can revoke a grant.")
            grant.state = "declined" if grant.state in ("offered", "declined") else "revoked"
            self._record(grant, self._person, capitalised(grant.state))
            for step in self._store.steps.having("held", "scheduled"):
                if step.grant == grant.id or any(yes.grant == grant.id for yes in step.approvals):
                    step.outcome = "held"
                    step.approvals = [yes for yes in step.approvals if yes.grant != grant.id]
                    self._store.steps.save(step)
        Runner(self._context).advance()
        return grant

    def widen(self, step_id: str) -> Step:
        """Add the least that would cover a refused step to its grant, and run that same step."""
        adult = self._require_adult("widen a grant")
        with then_advancing(self._context, self._store.steps.get(step_id), adult):
            step = step_known_to(adult, step_id, self._store)
            if step.outcome != "refused" or not (step.widening and step.grant):
                return step.declining("No grant would be enough for that step.")
            grant, shown = self._store.grants.get(step.grant), step.digest
            Assessor(self._context).review(step)
            if not grant.in_force(self._context.now()) or step.digest != shown:
                return step.declining("Things have changed since then. Ask again.")
            grant.widen(step.action, step.args.get("to", []))
            self._record(grant, adult, "Widened")
            revived = set[str]()
            for other in self._store.steps.of_request(step.request):
                if other.id == step.id or (other.outcome == "skipped" and revived & set(other.after)):
                    other.outcome = "held"
                    self._store.steps.save(other)
                    revived.add(other.id)
        return self._shown(step.id)

    def _shown(self, step_id: str) -> Step:
        return self._store.steps.get(step_id).seen_by(self._person, self._context.adults)

    def usage(self) -> list[Usage]:
        """What was granted or promoted, set against what was used."""
        now, found = self._context.now(), []
        for grant in self.in_force():
            for effect in (effect for effect in grant.effects if not effect.step):
                idle = listed(name for name in effect.recipients if name not in effect.reached)
                drop = "drop it" if not effect.used else f"drop {idle}" if idle else None
                used = f"used {effect.used} of {effect.limit}"
                found.append(Usage(f"Grant {grant.id}: {effect}", used, drop, grant=grant.id))
        for scope, promoted_at, used_at in self._store.trust.promotions():
            if not Ladder(self._context, self._person).shows(scope):
                continue
            days = counted(max((now - (used_at or promoted_at)).days, 0), "day")
            used = f"last used {days} ago" if used_at else f"not used in the {days} since"
            stale = used_at is None or now - used_at >= _UNUSED_FOR
            found.append(
                Usage(f"Promotion: {scope}", used, "move it back to ASK" if stale else None, scope=scope)
            )
        return found

    def narrowings(self) -> list[Usage]:
        return [usage for usage in self.usage() if usage.proposal]

    def narrow(self, narrowing: Usage) -> None:
        adult = self._require_adult("narrow what Homebase may do")
        if narrowing.scope:
            Ladder(self._context, adult).reset(narrowing.scope)
        elif narrowing.grant:
            with self._store.db.transaction():
                grant = self._store.grants.get(narrowing.grant)
                grant.effects = [
                    e.model_copy(update={"recipients": e.reached}) for e in grant.effects if e.used
                ]
                self._record(grant, adult, "Narrowed")
            if not grant.effects:
                self.revoke(grant.id)

    def _record(self, grant: Grant, by: str | None, what: str) -> None:
        self._store.grants.save(grant)
        self._store.log.append(
            "grant",
            self._context.now(),
            person=grant.person,
            words=grant.words,
            args=grant.model_dump(mode="json", include={"id", "effects", "expires_at"}),
            decided_by=by,
            summary=f"{what} grant {grant.id}: {listed(map(str, grant.effects)) or 'nothing'}.",
        )


def end_grants(store: Store, now: datetime, adult: str, cause: str) -> None:
    for grant in (*store.grants.having("offered"), *store.grants.having("sealed")):
        grant.state = "revoked" if grant.state == "sealed" else "declined"
        store.grants.save(grant)
        if grant.expires_at > now:
            summary = f"{cause} ended grant {grant.id}."
            store.log.append("grant", now, person=grant.person, decided_by=adult, summary=summary)
