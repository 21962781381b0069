"""Cedar's answers about a step, as findings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from homebase.authority.facts import Facts, Findings, Requirement
from homebase.authority.rules.cases import ARGUMENTS, Context, contexts, personal
from homebase.authority.rules.policy import Policy
from homebase.common.text import shorten
from homebase.household.model import Household

if TYPE_CHECKING:
    from homebase.authority.rules.cedar import PolicySet


class Engine:
    """Any thread may evaluate. An action's policies are parsed when a step of that action first comes."""

    def __init__(self, members: Iterable[Policy], household: Household) -> None:
        self.policies, self._household = tuple(members), household
        self._governed = {action for policy in self.policies for action in policy.actions}
        self._parsed: dict[tuple[str, bool], PolicySet | None] = {}

    def evaluate(self, facts: Facts) -> Findings:
        if facts.action not in self._governed:
            return Findings()
        member = self._household.member(facts.ruled_as or facts.person)
        # Someone who has not said who they are could be anyone.
        people = [member.name] if member else [person.name for person in self._household.people]
        try:
            forbids, permits = (self._policy_set(facts.action, allows) for allows in (False, True))
            cases = contexts(facts, self._household)
            found = self._restrictions(forbids, facts, people, cases) if forbids else Findings()
            allowances = self._allowances(permits, facts, people, cases) if permits else ()
        except (ValueError, ArithmeticError) as error:
            reason = shorten(str(error), 120)
            return Findings(
                prohibitions=(f"The house rules could not be checked, so this is refused ({reason}).",)
            )
        return Findings(found.prohibitions, found.requirements, allowances, found.missing)

    def _policy_set(self, action: str, allows: bool) -> PolicySet | None:
        if (action, allows) not in self._parsed:
            from homebase.authority.rules.cedar import PolicySet  # Cedar takes 50 ms to load

            members = [
                policy for policy in self.policies if action in policy.actions and policy.allows == allows
            ]
            self._parsed[action, allows] = PolicySet(action, members) if members else None
        return self._parsed[action, allows]

    def _matches(
        self, policies: PolicySet, facts: Facts, person: str, cases: list[Context]
    ) -> list[frozenset[int]]:
        own = personal(facts, person, policies.tallies, self._household)
        return policies.matches(person, (case | own for case in cases))

    def _allowances(
        self, policies: PolicySet, facts: Facts, people: list[str], cases: list[Context]
    ) -> tuple[str, ...]:
        matches = [match for person in people for match in self._matches(policies, facts, person, cases)]
        if not all(matches):
            return ()
        return tuple(dict.fromkeys(policies.members[index].quote for index in sorted(set().union(*matches))))

    def _restrictions(
        self, policies: PolicySet, facts: Facts, people: list[str], cases: list[Context]
    ) -> Findings:
        prohibitions: list[str] = []
        requirements: list[Requirement] = []
        missing: list[tuple[str, str]] = []
        for person in people:
            matched: set[int] = set().union(*self._matches(policies, facts, person, cases))
            for index in sorted(matched):
                policy, approvers = policies.members[index], policies.members[index].approvers
                if policy.doubtful:
                    if index - 1 not in matched:  # its certain twin comes just before it
                        lacking = sorted(policies.reads[index] & ARGUMENTS.keys() - cases[0].keys())
                        missing += [(ARGUMENTS[attribute], policy.quote) for attribute in lacking]
                elif approvers is None:
                    prohibitions.append(policy.quote)
                elif obstacle := approvers.obstacle(person):
                    prohibitions.append(f"{policy.quote} Nobody can give that approval: {obstacle}.")
                else:
                    requirements.append(Requirement(approvers.asked(person), approvers.needs, policy.quote))
        return Findings(
            prohibitions=tuple(dict.fromkeys(prohibitions)),
            requirements=tuple(dict.fromkeys(requirements)),
            missing=tuple(dict.fromkeys(missing)),
        )
