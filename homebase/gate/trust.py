"""The ladder as a family sees and moves it: promotion by three explicit yeses, demotion at once."""

from dataclasses import dataclass, replace

from homebase.actions.messages import SEND_MESSAGE
from homebase.authority.ladder import PROMOTION_STREAK, RUNGS, Scope, Trust, starting
from homebase.authority.steps import Step
from homebase.catalogue import CATALOGUE, find_action
from homebase.common.errors import BadInput
from homebase.declarations import Action, Tier
from homebase.gate.assessing.assessor import Assessor
from homebase.gate.context import ActsAsPerson
from homebase.gate.tiers_in_force import NO as NO
from homebase.gate.tiers_in_force import TiersInForce as TiersInForce
from homebase.gate.tiers_in_force import tiers_in_force


@dataclass(frozen=True)
class Rung:
    """One row of the ladder: a whole action, or a narrow scope that has a history."""

    scope: Scope
    tier: Tier
    reason: str
    pinned: bool = False
    streak: int = 0  # explicit yeses so far, out of PROMOTION_STREAK
    moved: bool = False


class Ladder(ActsAsPerson):
    def rungs(self) -> list[Rung]:
        """Each action that Homebase can take, followed by its narrow scopes."""
        records = {scope: trust for scope, trust in self._store.trust.every().items() if self.shows(scope)}
        return [
            self._rung(action, scope, records)
            for action in CATALOGUE.values()
            if not action.by_hand
            for scope in [
                Scope(action.name),
                *(s for s in records if s.action == action.name and s != Scope(s.action)),
            ]
            if not scope.person or records[scope].tier or records[scope].streak
        ]

    def in_force(self, rungs: list[Rung]) -> list[TiersInForce]:
        """For each rung, what the gate would say now."""
        assessor = Assessor(self._context)
        return [tiers_in_force(rung.scope, rung.tier, self._person, assessor) for rung in rungs]

    def shows(self, scope: Scope) -> bool:
        """A narrow scope names a contact or a folder, so only adults see other people's."""
        return scope.person in ("", self._person) or self._person in self._context.adults

    def _rung(self, action: Action, scope: Scope, records: dict[Scope, Trust]) -> Rung:
        if action.pinned:
            return Rung(
                scope, Tier.SUGGEST, f"{action.reason} It is pinned, so nothing moves it.", pinned=True
            )
        start = self._start(scope)
        own, broad = (records.get(each, Trust(each)) for each in (scope, Scope(action.name)))
        moved = own if own.tier else broad
        if moved.tier:
            how = "promoted it" if moved.tier is Tier.DO else "moved it down"
            return Rung(scope, moved.tier, f"{moved.moved_by} {how}.", streak=own.streak, moved=moved is own)
        inside = " Inside the household it is DO." if scope == Scope(SEND_MESSAGE.name) else ""
        return Rung(scope, start, action.reason + inside, streak=own.streak)

    def _start(self, scope: Scope) -> Tier:
        recipients = (scope.target,) if scope.target else ()
        return starting(CATALOGUE[scope.action], recipients, self._context.household).tier

    def count_towards_promotion(self, step: Step, by: str) -> None:
        if not step.promotable or by not in self._context.adults:
            return
        records, now = self._store.trust.every(), self._context.now()
        for scope in step.scopes:
            record = records.get(scope, Trust(scope))
            if record.tier is Tier.DO:
                continue
            record = replace(record, streak=record.streak + 1)
            note = f"{by} said that Homebase may do this next time ({record.streak} of {PROMOTION_STREAK})."
            if record.streak >= PROMOTION_STREAK:
                record, note = Trust(scope, Tier.DO, moved_by=by), f"{note} {scope} is now DO."
            self._store.trust.put(record, now)
            self._context.log("trust", note, by, action=scope.action)

    def progress(self, step: Step) -> int:
        """How many explicit yeses the step's scopes have; `PROMOTION_STREAK` once they are promoted."""
        known = self._store.trust.every()
        records = [known.get(scope, Trust(scope)) for scope in step.scopes]
        return min((PROMOTION_STREAK if one.tier is Tier.DO else one.streak for one in records), default=0)

    def demote(self, scope: Scope) -> Rung:
        """One tier down. For a whole action, this also drops the promotions within it."""
        adult, action = self._require_adult("move the ladder"), find_action(scope.action)
        with self._store.db.transaction():
            records = self._store.trust.every()
            tier = self._rung(action, scope, records).tier
            if tier is Tier.SUGGEST:
                raise BadInput(f"{scope} is already at SUGGEST, the lowest tier.")
            lower = RUNGS[RUNGS.index(tier) - 1]
            for other, record in records.items():
                if not scope.person and other.action == action.name and record.tier is not Tier.SUGGEST:
                    self._store.trust.remove(other)
            self._store.trust.put(Trust(scope, lower, moved_by=adult), self._context.now())
            self._context.log("trust", f"{adult} moved {scope} down to {lower}.", adult, action=scope.action)
        return self._rung(action, scope, self._store.trust.every())

    def reset(self, scope: Scope) -> Rung:
        """Back to where the scope started."""
        adult, action = self._require_adult("move the ladder"), find_action(scope.action)
        with self._store.db.transaction():
            self._store.trust.remove(scope)
            self._context.log(
                "trust", f"{adult} put {scope} back where it started.", adult, action=scope.action
            )
        return self._rung(action, scope, self._store.trust.every())
