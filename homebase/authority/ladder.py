"""Which tier a step stands on: where its action starts, and what has moved it since."""

from collections.abc import Mapping
from dataclasses import dataclass

from homebase.authority.facts import Facts
from homebase.catalogue import CATALOGUE
from homebase.declarations import Action, Tier
from homebase.household.model import Household

PROMOTION_STREAK = 3
RUNGS = (Tier.SUGGEST, Tier.ASK, Tier.DO)


@dataclass(frozen=True)
class Scope:
    """An action, for one person, towards one contact, setting or folder. With no person, everyone's."""

    action: str
    person: str = ""
    target: str = ""

    def __str__(self) -> str:
        towards = CATALOGUE[self.action].domain.towards
        return f"{self.action} for {self.person or 'everyone'}" + (
            f" {towards} {self.target}" if self.target else ""
        )


@dataclass(frozen=True)
class Trust:
    scope: Scope
    tier: Tier | None = None  # None: it has not been moved
    streak: int = 0
    moved_by: str | None = None


@dataclass(frozen=True)
class Standing:
    tier: Tier
    because: str
    movable: bool = False  # an ASK that a promotion or a grant could lift


def scopes_of(facts: Facts, household: Household) -> list[Scope]:
    """Every scope that a step touches. All of them must be at DO for the step to be."""
    targets = [facts.key or ""]
    if CATALOGUE[facts.action].sends:
        outside = [name for name in facts.recipients if not household.member(name)]
        targets = outside or list(facts.recipients)
    elif facts.paths:
        targets = [path.partition("/")[0] + "/" if "/" in path else "./" for path in facts.paths]
    return [Scope(facts.action, facts.person or "", target) for target in dict.fromkeys(targets or [""])]


def starting(action: Action, recipients: tuple[str, ...], household: Household) -> Standing:
    if action.sends and recipients and all(map(household.member, recipients)):
        return Standing(Tier.DO, "It stays inside the household.")
    movable = action.tier is Tier.ASK and not (action.by_hand or action.asks_leave)
    return Standing(action.tier, action.reason, movable)


def is_not_theirs_to_change(owner: str | None, person: str | None, household: Household) -> bool:
    """Whether a task is someone else's, to a child or to someone who has not said who they are."""
    return owner not in (None, person) and person not in household.adults


def for_a_child(facts: Facts, household: Household) -> Standing | None:
    """Where a child's step starts, if that is not where its action does. No promotion lifts it."""
    if (because := CATALOGUE[facts.action].childs_waits) and facts.person not in household.adults:
        return Standing(Tier.ASK, because)
    if CATALOGUE[facts.action].picks and is_not_theirs_to_change(facts.assignee, facts.person, household):
        thing = CATALOGUE[facts.action].domain.kind_of_thing
        return Standing(Tier.ASK, f"That {thing} is {facts.assignee}’s, so an adult must agree.")
    return None


def standing(
    action: Action,
    facts: Facts,
    household: Household,
    allowances: tuple[str, ...],
    trust: Mapping[Scope, Trust],
) -> Standing:
    """The tier for something that Homebase does. A demotion outweighs anything that lifts."""
    childs = for_a_child(facts, household)
    start = childs or starting(action, facts.recipients, household)
    if action.pinned:
        return Standing(Tier.SUGGEST, action.reason)
    if action.asks_leave and facts.person in household.adults:
        return Standing(Tier.DO, "An adult needs nobody's permission.")
    shared = action.changes and facts.shared_event
    narrow = [trust.get(scope, Trust(scope)) for scope in scopes_of(facts, household)]
    broad = trust.get(Scope(action.name), Trust(Scope(action.name)))
    for record in narrow:
        # Trust earned in a narrow scope stands above a demotion for everyone, which wipes what came before.
        moved = record if record.tier else broad
        if moved.tier and RUNGS.index(moved.tier) < RUNGS.index(start.tier):
            because = f"{moved.moved_by} moved {moved.scope} down to {moved.tier}."
            return Standing(moved.tier, because, movable=moved.tier is Tier.ASK and not shared)
    if shared:
        return Standing(Tier.ASK, "Other people are going to it.")
    if start.tier is Tier.ASK and not action.asks_leave:
        held_down = any(record.tier is Tier.ASK for record in narrow)
        if allowances and not held_down:
            return Standing(Tier.DO, " ".join(allowances))
        if not childs and all(record.tier is Tier.DO for record in narrow):
            return Standing(Tier.DO, f"{narrow[0].moved_by} promoted {narrow[0].scope}.")
    return start


def own_hand(start: Tier, person: str | None, household: Household) -> Standing:
    """The tier for a person's own edit or undo of something that starts at `start`."""
    if person in household.adults or start is Tier.DO:
        return Standing(Tier.DO, f"{person or 'A member'} did it by hand.")
    return Standing(Tier.ASK, "A child's own change to this needs an adult.")
