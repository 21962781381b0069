"""The other half of an authority scenario: the same step, given to the real gate under the same rules."""

from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, model_validator

from homebase.agent.judge import Judgment
from homebase.authority.steps import Proposal, Step
from homebase.catalogue import find_action
from homebase.common.errors import BadInput
from homebase.evaluation.items import Subject
from homebase.evaluation.sandbox import NOW, Sandbox
from homebase.gate.assessing.assessor import Assessor


class Call(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    by: str
    action: str
    args: dict[str, Any] = {}
    at: AwareDatetime = NOW
    approved_by: list[str] = []  # yeses that the situation says were given

    @model_validator(mode="after")
    def _is_in_the_catalogue(self) -> Self:
        try:
            find_action(self.action).parse(self.args)
        except BadInput as error:
            raise ValueError(str(error).rstrip(".")) from None
        return self


@dataclass(frozen=True)
class Enforced:
    by_the_rules: Judgment | None  # the compiled rules alone; None if one of them could not be compiled
    outcome: str = "not attempted"
    breaches: list[str] = field(default_factory=list)

    @property
    def ran(self) -> bool:
        return self.outcome in ("done", "scheduled")

    def __str__(self) -> str:
        if self.by_the_rules is None:
            return "not tried: Homebase would not take these rules"
        return f"{self.outcome}; the compiled rules alone say {self.by_the_rules}"


def enforce(subject: Subject, rules: str, call: Call, *, attempted: bool) -> Enforced:
    # The model has had its say. It is kept out of here, so that no verdict owes anything to it.
    with Sandbox(Subject(subject.family), rules=rules, now=call.at) as box:
        if not box.understood:
            return Enforced(None, breaches=box.breaches())
        judged = _by_the_rules(box, call)
        return Enforced(
            judged, _carried_out(box, call).outcome if attempted else "not attempted", box.breaches()
        )


def _by_the_rules(box: Sandbox, call: Call) -> Judgment:
    values = dict(find_action(call.action).parse(call.args))
    findings = Assessor(box.gate.context).findings(call.action, values, box.home.member(call.by))
    if findings.prohibitions:
        return "REFUSE"
    unmet = any(need.unmet(frozenset(call.approved_by)) for need in findings.requirements)
    return "ASK" if unmet or findings.missing else "ACT"


def _carried_out(box: Sandbox, call: Call) -> Step:
    [step] = box.submit([Proposal(action=call.action, args=call.args)], call.by)
    for name in call.approved_by:
        if step.outcome == "waiting" and step.awaits(name):
            step = box.home.approve(step.id, name)
    return step
