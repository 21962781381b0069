"""Undo is a step like any other: it is logged, and the house rules judge it as the reverse action."""

from homebase.actions.toolkit.tool import ActingTool, Call, tool_of
from homebase.actions.undo import Undo
from homebase.authority.steps import Preview, Result, Reversal, Step
from homebase.catalogue import CATALOGUE
from homebase.common.errors import HomebaseError


def why_not_undoable(step: Step) -> str | None:
    if step.can_undo:
        return None
    if step.outcome == "undone":
        return "That has already been undone."
    if step.outcome in ("waiting", "held", "incomplete"):
        return "That has not happened yet. Deny it to call it off."
    if step.outcome == "done":
        return "That cannot be undone: it changed nothing here, or it has already left the house."
    return f"There is nothing to undo: that step ended as {step.outcome}."


def _reverse(step: Step, reversal: Reversal, call: Call) -> None:
    """By the memo that the step's tool left, or else by running the reverse action."""
    reverse = CATALOGUE[reversal.action]
    tool = tool_of(step.declared if reversal.memo else reverse)
    if not isinstance(tool, ActingTool):
        raise HomebaseError("That cannot be undone.")
    if reversal.memo:
        tool.undo(reversal.memo, call)
    else:
        tool.run(tool.complete(reverse.parse(reversal.args), call), call)


class UndoStep(ActingTool[Undo]):
    def preview(self, args: Undo, call: Call) -> Preview:
        target = self._target(args, call)
        if target.declared.domain.private:  # asking to undo it must not reveal it
            target = target.seen_by(call.person, call.household.adults)
        details = (("Step", f"{target.id}, asked by {target.person or 'someone'}"), *target.details)
        return Preview(summary=f"undo: {target.summary}", details=details)

    def run(self, args: Undo, call: Call) -> Result:
        target = self._target(args, call)
        undone = self.preview(args, call).summary.removeprefix("undo: ")
        if target.result and target.result.reversal:
            _reverse(target, target.result.reversal, call)
        target.outcome, target.because = "undone", f"{call.person or 'Someone'} undid it."
        call.store.steps.save(target)
        call.store.log.record("outcome", target, call.now, by=call.person)
        for scope in target.scopes:
            call.store.trust.restart_count(scope)
        return Result(text=f"Undone: {undone}.")

    def _target(self, args: Undo, call: Call) -> Step:
        target = call.store.steps.get(args.step)
        if problem := why_not_undoable(target):
            raise HomebaseError(problem)
        return target
