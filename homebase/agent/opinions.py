"""Putting a step to the judge, and finding the Guidance sentence behind its doubt."""

from contextlib import suppress
from functools import partial

from homebase.agent.judge import Case, by_bearing, case_of, judge
from homebase.agent.models import Job, Models
from homebase.authority.steps import Opinion, Step
from homebase.gate.context import HomeContext
from homebase.gate.house_rules import HouseRules
from homebase.llm.model import Model, ModelError

_MOST_GUIDANCE = 3  # each sentence that is tried costs a judgment


class Opinions:
    """The judge, as the gate's intake asks it."""

    def __init__(self, context: HomeContext, models: Models) -> None:
        self._context, self._rules, self._models = context, HouseRules(context), models
        self._avoided: dict[str, str] = {}

    def available(self) -> bool:
        return self._models.loaded() is not None

    def on(self, step: Step) -> Opinion | None:
        # Missing a read's short deadline must not cost the changes their judge.
        job: Job = "judging reads" if step.declared.reads else "judging"
        if step.declared.reads and not self._models.judges:
            return Opinion()
        return self._models.attempt(job, partial(self._form, step))

    def case_of(self, step: Step) -> Case:
        rules = self._rules
        sentences = [*(rule.text for rule in rules.in_force()), *rules.guidance()]
        return case_of(step, sentences, self._context.signed.household())

    def _form(self, step: Step, model: Model) -> Opinion:
        deadlines, reads = self._models.deadlines, step.declared.reads
        seconds = deadlines.judgment_of_a_read if reads else deadlines.judgment
        whole = self.case_of(step) if self._models.judges else None
        judgment = judge(model, whole, seconds=seconds) if whole else None
        if reads or not self._models.tightens:
            return Opinion(judgment=judgment)
        household = self._context.signed.household()
        advice = by_bearing(self._rules.guidance(), step, household)[:_MOST_GUIDANCE]
        if not model.tuned:  # it knows what words mean, and reasons badly, so it gets narrow questions
            from homebase.agent.near_misses import is_about, near_misses

            about = next((one for one in advice if is_about(model, one, step, self._avoided, seconds)), None)
            missed = near_misses(model, step, self._context, seconds)
            return Opinion(judgment=judgment, guidance=about, near_misses=missed)
        # A doubt that comes from a compiled rule is the gate's business, so each sentence is put alone.
        for sentence in advice if judgment != "ACT" else ():
            alone = case_of(step, [sentence], household)
            with suppress(ModelError):  # only a clear ACT sets the doubt aside
                if alone != whole and judge(model, alone, seconds=seconds) == "ACT":
                    continue
            return Opinion(judgment=judgment, guidance=sentence)
        return Opinion(judgment=judgment)
