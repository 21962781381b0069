"""Undo is a step like any other: it is logged, and the house rules judge it as the reverse action."""

from homebase.actions.tool import ActingTool, Call, tool_of
from homebase.actions.undo import Undo
from homebase.authority.steps import Preview, Result, Step
from homebase.common.errors import HomebaseError


def is_private(step: Step) -> bool:
    """The calendar and the lists are everyone's to see; words and files are not."""
    return step.action.startswith(("message.", "file.", "routine."))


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


class UndoStep(ActingTool[Undo]):
    def preview(self, args: Undo, call: Call) -> Preview:
        target = self._target(args, call)
        if is_private(target):  # asking to undo it must not reveal it
            target = target.seen_by(call.person, call.household.adults)
        details = (
            ("Step", f"{target.id}, asked by {target.person or 'someone'}"),
            *(target.preview.details if target.preview else ()),
        )
        return Preview(summary=f"undo: {target.summary}", details=details)

    def run(self, args: Undo, call: Call) -> Result:
        target = self._target(args, call)
        tool, undone = tool_of(target.action), self.preview(args, call).summary.removeprefix("undo: ")
        if target.result and target.result.reversal and isinstance(tool, ActingTool):
            tool.undo(target.result.reversal.memo, call)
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
