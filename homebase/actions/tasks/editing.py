"""Changing a task: its title, its owner, its turns, its time or its repeat."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from homebase.actions.tasks import EDIT_TASK, EditTask
from homebase.actions.tasks.arguments import completed, find_task, followed
from homebase.actions.tasks.notices import tell, tell_its_owner
from homebase.actions.tasks.wording import describe
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.errors import BadInput, HomebaseError
from homebase.common.records import Task
from homebase.common.repeats import say_repeat
from homebase.common.text import listed
from homebase.common.times import say_moment
from homebase.storage.tasks import as_json, from_json


def edited(task: Task, args: EditTask, call: Call) -> Task:
    """A `due` alone moves only this round, and an `assignee` alone takes only this turn."""
    clear = set(args.clear or ())
    new = replace(task, title=args.new_title or task.title)
    if clear & {"due", "repeat"}:
        new = replace(new, repeat=None, usual=new.usual if new.follows else None)
    if clear & {"due", "follows"}:
        new = replace(new, follows=None, usual=new.usual if new.repeat else None)
    new = replace(new, due=None) if "due" in clear else new
    new = replace(new, rotate=()) if clear & {"assignee", "rotate"} else new
    new = replace(new, assignee=None) if "assignee" in clear else new

    new = replace(new, assignee=args.assignee or new.assignee)
    if args.rotate and not _same_turns(args.rotate, task):
        new = replace(new, assignee=args.rotate[0], rotate=tuple(args.rotate))
    due = call.local(args.due) if args.due else new.due
    if args.follows or (args.repeat and (args.repeat, due) != (task.repeat, task.due)):
        return replace(new, due=due, repeat=args.repeat, usual=None, follows=followed(args.follows, call))
    usual = (new.usual or new.due) if new.repeat or new.follows else None
    return replace(new, due=due, usual=None if usual == due else usual)


def _same_turns(names: list[str], task: Task) -> bool:
    """Whether it is the same order, whoever is named first."""
    return any(tuple(names[at:] + names[:at]) == task.rotate for at in range(len(names)))


def _changes(old: Task, new: Task, today: date) -> Iterator[str]:
    if new.title != old.title:
        yield f"call it “{new.title}”"
    if new.rotate != old.rotate:
        yield f"have {listed(new.rotate)} take turns" if new.rotate else "stop the turns"
    if new.assignee != old.assignee and (new.rotate == old.rotate or not new.rotate):
        yield f"give {'this turn' if new.rotate else 'it'} to {new.assignee or 'anyone'}"
    if new.due != old.due:
        once = " this time" * bool(new.repeat and new.usual)
        yield f"make it due {say_moment(new.due, today)}{once}" if new.due else "take its date off"
    if new.repeat != old.repeat:
        yield f"repeat it {say_repeat(new.repeat)}" if new.repeat else "stop it repeating"
    if new.follows != old.follows:
        yield "move it with its event" if new.follows else "stop it moving with its event"


class EditOneTask(ActingTool[EditTask]):
    def complete(self, args: EditTask, call: Call) -> EditTask:
        if not args.as_json().keys() - {"title", "id"}:
            raise BadInput("Say what to change: its new_title, assignee, due, repeat or rotate.")
        if both := set(args.clear or ()) & args.as_json().keys():
            raise BadInput(f"Give a new {min(both)} or clear it, but not both.")
        task = find_task(args.title, args.id, call)
        new_title = None if args.new_title == task.title else args.new_title
        named = {"title": task.title, "id": task.id, "new_title": new_title}
        return completed(args, call, task.due).model_copy(update=named)

    def preview(self, args: EditTask, call: Call) -> Preview:
        task = find_task(args.title, args.id, call)
        changes = listed(_changes(task, edited(task, args, call), call.asked_on)) or "leave it as it is"
        whose = f"{task.assignee}’s" if task.assignee else "the"
        return Preview(summary=f"change {whose} task “{task.title}”: {changes}")

    def run(self, args: EditTask, call: Call) -> Result:
        task = find_task(args.title, args.id, call)
        new = edited(task, args, call)
        described = describe(new, call.now.date())
        if new == task:
            return Result(text=f"That is how it is already: {described}.")
        call.store.tasks.put(new)
        tell_its_owner(task, "changed", call)
        if new.assignee and new.assignee != task.assignee:
            tell(new.assignee, f"gave you a task: {described}", new, call)
        before, after = as_json(task), as_json(new)
        changed = [name for name in before if before[name] != after[name]]
        memo = {"id": task.id, "before": _only(changed, before), "after": _only(changed, after)}
        back = {"title": new.title, "id": task.id, "new_title": task.title if args.new_title else None}
        return Result(
            text=f"Changed the task: {described}.",
            reversal=Reversal(action=EDIT_TASK.name, args=back, memo=memo),
        )

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        task = call.store.tasks.get(memo["id"])
        if task is None or task.done:
            raise HomebaseError("That task has been ticked off or removed since, so nothing was undone.")
        if _only(list(memo["after"]), as_json(task)) != memo["after"]:
            raise HomebaseError("That task has been changed since, so nothing was undone. Change it again.")
        call.store.tasks.put(from_json(as_json(task) | memo["before"]))
        tell_its_owner(task, "undid a change to", call)


def _only(names: list[str], fields: dict[str, Any]) -> dict[str, Any]:
    return {name: fields[name] for name in names}
