"""What would come of a request now: its rung on the ladder, with the house rules and any pause applied."""

from dataclasses import dataclass
from typing import Any

from homebase.authority.ladder import Scope
from homebase.catalogue import CATALOGUE
from homebase.declarations import Tier
from homebase.gate.assessing.assessor import Assessor

NO = "NO"  # a refusal, which is no tier


@dataclass(frozen=True)
class InForce:
    tier: str  # a Tier, or NO
    because: str
    people: tuple[str, ...]


@dataclass(frozen=True)
class TiersInForce:
    """For a request with no particulars. A rule that turns on an amount or a title is only among `rules`."""

    groups: tuple[InForce, ...]  # the first holds whoever is looking
    at_home: InForce | None  # for a message that stays inside the household
    rules: tuple[str, ...]

    @property
    def tier(self) -> str:
        return self.groups[0].tier


def tiers_in_force(scope: Scope, rung: Tier, reader: str | None, assessor: Assessor) -> TiersInForce:
    """`rung` is the ladder's own tier. Only an adult is told how it stands for the others."""
    household, action = assessor.household, CATALOGUE[scope.action]
    others = [name for name in household.members if name != reader]
    people = [scope.person] if scope.person else [reader, *others * (reader in household.adults)]

    def verdict(person: str | None, values: dict[str, Any]) -> tuple[str, str]:
        decision = assessor.check(action.name, values, person, in_general=True)
        if decision.verdict == "refuse":
            return NO, decision.because
        # A rule may want a yes first, and still it would only be suggested.
        return (rung if rung is Tier.SUGGEST else Tier(str(decision.verdict).upper())), decision.because

    alike: dict[tuple[str, str], list[str]] = {}
    for person in people:
        alike.setdefault(verdict(person, _target(scope)), []).append(person or "anyone")
    at_home = None
    if action.sends and others and not scope.person:
        at_home = InForce(*verdict(reader, {"to": others[:1]}), (reader or "anyone",))
    groups = tuple(InForce(tier, because, tuple(names)) for (tier, because), names in alike.items())
    return TiersInForce(groups, at_home, assessor.rules_about(action.name))


def _target(scope: Scope) -> dict[str, Any]:
    """The arguments of a request within the scope."""
    action = CATALOGUE[scope.action]
    if not scope.target:
        return {}
    if action.sends:
        return {"to": [scope.target]}
    return {"key": scope.target} if action.takes("key") else {"path": f"{scope.target}file"}
