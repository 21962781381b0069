"""A name that no PIN guards can be picked by any child, so it is held to what holds for each of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from homebase.authority import ladder
from homebase.authority.facts import Facts, Findings
from homebase.authority.ladder import RUNGS, Scope, Standing, Trust
from homebase.common.text import listed
from homebase.declarations import Action, Tier
from homebase.household.model import Household

T = TypeVar("T")


@dataclass(frozen=True)
class SharedRules:
    """The house rules and the ladder, as they hold for whoever may be behind a name."""

    open_names: Sequence[str]
    household: Household
    evaluate: Callable[[Facts], Findings]

    def others_who_could_pick(self, name: str | None) -> list[str]:
        return (
            [child for child in self.household.children if child != name] if name in self.open_names else []
        )

    def findings(self, facts: Facts) -> Findings:
        """The rules for every child who could be asking. All objections count, but only shared allowances."""
        own, others = self.evaluate(facts), self.others_who_could_pick(facts.person)
        theirs = {child: self.evaluate(replace(facts, ruled_as=child)) for child in others}
        if not theirs:
            return own

        def added(part: Callable[[Findings], Sequence[T]]) -> dict[T, str]:
            """Each objection that only the others' rules raise, and the reason that it holds here."""
            new = (one for found in theirs.values() for one in part(found) if one not in part(own))
            bound = {one: [child for child in theirs if one in part(theirs[child])] for one in new}
            return {one: f"That is for {listed(names)}, but {_why(facts)}" for one, names in bound.items()}

        prohibitions, needs = added(lambda found: found.prohibitions), added(lambda found: found.requirements)
        return Findings(
            prohibitions=(*own.prohibitions, *(f"{text} {why}" for text, why in prohibitions.items())),
            requirements=(
                *own.requirements,
                *(replace(need, because=f"{need.because} {why}") for need, why in needs.items()),
            ),
            allowances=own.allowances if all(found.allowances for found in theirs.values()) else (),
            missing=(*own.missing, *added(lambda found: found.missing)),
        )

    def standing(
        self, action: Action, facts: Facts, allowed: tuple[str, ...], trust: Mapping[Scope, Trust]
    ) -> Standing:
        """The lowest tier that the step would stand on for any of them. `allowed` is what `findings` gave."""
        others = self.others_who_could_pick(facts.person)
        own = self.evaluate(facts).allowances if others else allowed
        lowest = ladder.standing(action, facts, self.household, own, trust)
        for child in others:
            allowances = self.evaluate(replace(facts, ruled_as=child)).allowances
            earned = {
                replace(scope, person=scope.person and str(facts.person)): record
                for scope, record in trust.items()
                if scope.person in ("", child)
            }
            theirs = ladder.standing(action, facts, self.household, allowances, earned)
            if RUNGS.index(theirs.tier) < RUNGS.index(lowest.tier):
                lowest = Standing(theirs.tier, f"{theirs.because} That is so for {child}, and {_why(facts)}")
        return lowest


def despite_a_grant(standing: Standing, facts: Facts) -> Standing:
    """Says why a grant does not count, when it was not given to each child who could be asking."""
    because = f"{standing.because} The grant is for {facts.person}, but {_why(facts)}"
    return replace(standing, because=because) if standing.tier is Tier.ASK else standing


def _why(facts: Facts) -> str:
    return f"any child can pick {facts.person}’s name, so a PIN for {facts.person} would lift this."
