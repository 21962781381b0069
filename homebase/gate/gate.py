"""The gate's parts, assembled for one home."""

from homebase.gate.assessing.assessor import Assessor
from homebase.gate.context import HomeContext
from homebase.gate.grants import Grants
from homebase.gate.house_rules import HouseRules
from homebase.gate.queue.approvals import Approvals
from homebase.gate.queue.intake import Intake, Judge
from homebase.gate.secrets import Secrets
from homebase.gate.trust import Ladder
from homebase.visibility.lookup import Lookup


class Gate:
    """`judge` gives a model's opinion of each new step."""

    def __init__(self, context: HomeContext, judge: Judge | None = None) -> None:
        self.context, self.steps = context, context.store.steps
        self.intake = Intake(context, judge)
        self.approvals = Approvals(context, self.intake)
        self.ladder = Ladder(context)
        self.grants = Grants(context, self.approvals)
        self.rules = HouseRules(context)
        self.secrets = Secrets(context)

    def look(self, person: str | None) -> Lookup:
        assessor = Assessor(self.context)
        return Lookup(assessor.view(person), lambda action: assessor.check(action, {}, person))
