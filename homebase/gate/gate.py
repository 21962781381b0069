"""The gate's parts, assembled for one home."""

from homebase.gate.assessing.assessor import Assessor
from homebase.gate.context import HomeContext
from homebase.gate.grants import Grants
from homebase.gate.queue.approvals import Approvals
from homebase.gate.queue.intake import Intake, Judge
from homebase.gate.secrets import Secrets
from homebase.visibility.lookup import Lookup


class Gate:
    """`judge` gives a model's opinion of each new step."""

    def __init__(self, context: HomeContext, judge: Judge | None = None) -> None:
        self.context, self.steps = context, context.store.steps
        self.intake = Intake(context, judge)
        self.approvals = Approvals(context, self.intake)
        self.secrets = Secrets(context)

    def grants(self, person: str | None) -> Grants:
        return Grants(self.context, self.approvals, person)

    def look(self, person: str | None) -> Lookup:
        assessor = Assessor(self.context)
        return Lookup(assessor.view(person), lambda action: assessor.check(action, {}, person))
