"""The one place where a verdict is reached."""

from dataclasses import dataclass

from homebase.authority.facts import Findings, Requirement
from homebase.authority.ladder import Standing
from homebase.authority.steps import Verdict
from homebase.common.text import listed
from homebase.declarations import Action, Tier


@dataclass(frozen=True)
class Case:
    """Everything that a verdict may depend on."""

    action: Action
    findings: Findings
    standing: Standing
    members: tuple[str, ...]
    adults: tuple[str, ...]
    by_hand: bool = False
    named: tuple[Requirement, ...] = ()
    cautions: tuple[Requirement, ...] = ()  # each can only turn do into ask
    approved_by: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Decision:
    verdict: Verdict | None  # None until `missing` is known
    because: str
    pending: tuple[Requirement, ...] = ()
    missing: str | None = None
    ladder_asks: bool = False  # the ladder is the only reason to ask


def decide(case: Case) -> Decision:
    """Prohibitions, then required approvals, then the pins, then the tier, then cautions."""
    if case.findings.prohibitions:
        return Decision("refuse", " ".join(case.findings.prohibitions))
    required = [_among(need, case.members) for need in (*case.findings.requirements, *case.named)]
    for need in required:
        if not need.approvers:
            return Decision("refuse", need.because)
    for argument, rule in case.findings.missing:
        return Decision(None, rule, missing=argument)

    pinned = case.action.pinned_for_the_hand if case.by_hand else case.action.pinned
    tier = Tier.SUGGEST if pinned else case.standing.tier
    because = case.action.reason if pinned and case.by_hand else case.standing.because
    ladder = [Requirement(case.adults, "any", because)] if tier is Tier.ASK else []
    cautions = list(case.cautions) if tier is Tier.DO else []

    unmet = [need for need in (*required, *ladder, *cautions) if need.unmet(case.approved_by)]
    if unmet:
        reasons = " ".join(dict.fromkeys(need.because for need in unmet))
        return Decision("ask", reasons, _narrowest_first(unmet), ladder_asks=bool(ladder) and not required)
    if tier is Tier.SUGGEST:
        return Decision("suggest", because)
    if case.approved_by:
        reasons = " ".join(dict.fromkeys(need.because for need in (*required, *ladder, *cautions)))
        return Decision("do", f"Approved by {listed(sorted(case.approved_by))}. {reasons}".strip())
    return Decision("do", because)


def _among(need: Requirement, members: tuple[str, ...]) -> Requirement:
    """The requirement as those who still live here can meet it; with no approvers if they cannot."""
    present = tuple(name for name in need.approvers if name in members)
    gone = [name for name in need.approvers if name not in members]
    if gone and (need.needs == "all" or not present):
        return Requirement(
            (), need.needs, f"{need.because} That needs {listed(gone)}, who is not in the household."
        )
    return Requirement(present, need.needs if len(present) > 1 else "any", need.because)


def _narrowest_first(unmet: list[Requirement]) -> tuple[Requirement, ...]:
    """Leave out each requirement that meeting a narrower one is sure to meet."""
    kept: list[Requirement] = []
    for need in sorted(unmet, key=lambda need: (len(need.approvers), need.needs == "any")):
        if not any(implies(narrower, need) for narrower in kept):
            kept.append(need)
    return tuple(kept)


def implies(first: Requirement, second: Requirement) -> bool:
    """Whether every way of meeting `first` also meets `second`."""
    ways = [first.approvers] if first.needs == "all" else [(name,) for name in first.approvers]
    return not any(second.unmet(frozenset(way)) for way in ways)
