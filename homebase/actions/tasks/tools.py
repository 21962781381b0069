"""Chores, to-dos and reminders."""

from dataclasses import replace
from typing import Any

from homebase.actions.tasks import AddTask, FinishTask, ListTasks
from homebase.actions.tasks.arguments import completed, find_task, followed
from homebase.actions.tasks.notices import tell_its_owner, tell_who_shares_it
from homebase.actions.tasks.wording import describe, event_title
from homebase.actions.toolkit.tool import ActingTool, Call
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.errors import HomebaseError
from homebase.common.matching import closest, keywords, spelling
from homebase.common.records import Task
from homebase.common.repeats import is_hourly
from homebase.common.task_rounds import is_after, next_round
from homebase.common.times import HOUR, day_of, say_moment
from homebase.storage.task_events import with_next_event
from homebase.storage.tasks import as_json, from_json

_RECENT_STEPS = 200
_SET_BY_TICKING = ("due", "repeat", "usual", "follows")


class ListOpenTasks(ActingTool[ListTasks]):
    def preview(self, args: ListTasks, call: Call) -> Preview:
        return Preview(summary=f"read {args.assignee}’s tasks" if args.assignee else "read the tasks")

    def run(self, args: ListTasks, call: Call) -> Result:
        tasks = [
            task
            for task in call.view.tasks()
            if not args.assignee or task.assignee is None or args.assignee in (task.assignee, *task.rotate)
        ]
        if args.due:
            tasks = [task for task in tasks if task.due is None or day_of(task.due) <= day_of(args.due)]
        heading = f"To do for {args.assignee}:" if args.assignee else "To do:"
        if args.title and keywords(args.title) and tasks:
            matching = closest(args.title, tasks, lambda task: task.title)
            heading = heading if matching else f"No task looks like “{args.title}”. {heading}"
            tasks = matching or tasks
        if not tasks:
            return Result(text=f"There is nothing to do{f' for {args.assignee}' if args.assignee else ''}.")
        lines = (describe(task, call.now.date(), event_title(task, call.view)) for task in tasks)
        return Result(text=heading, lines=tuple(lines))


class AddOneTask(ActingTool[AddTask]):
    def complete(self, args: AddTask, call: Call) -> AddTask:
        args = completed(args, call)
        return args.model_copy(update={"assignee": args.rotate[0]}) if args.rotate else args

    def preview(self, args: AddTask, call: Call) -> Preview:
        return Preview(summary=f"add the task {describe(self._task(args, call), call.asked_on)}")

    def run(self, args: AddTask, call: Call) -> Result:
        task, title = self._task(args, call), spelling(args.title)
        for other in call.view.tasks():
            alike = (other.assignee, other.due, other.rotate) == (task.assignee, task.due, task.rotate)
            if alike and spelling(other.title) == title:
                return Result(text=f"That is already a task: {describe(other, call.now.date())}.")
        task_id = call.store.tasks.put(task)
        return Result(
            text=f"Added a task: {describe(task, call.now.date())}.",
            reversal=Reversal(action="task.done", args=_rule_args(task), memo={"id": task_id}),
        )

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        task = call.store.tasks.get(memo["id"])
        if task and call.store.steps.get(call.step).approvals:  # not a child taking back their own slip
            tell_its_owner(task, "removed", call)
        call.store.tasks.remove(memo["id"])

    def _task(self, args: AddTask, call: Call) -> Task:
        rotate, follows = tuple(args.rotate or ()), followed(args.follows, call)
        return Task(0, args.title, args.assignee, args.due, args.repeat, rotate=rotate, follows=follows)


class FinishOneTask(ActingTool[FinishTask]):
    def complete(self, args: FinishTask, call: Call) -> FinishTask:
        """Name the task exactly, so that the rules judge the one that will be ticked off."""
        task = find_task(args.title, args.id, call, whose=args.assignee)
        return FinishTask(title=task.title, assignee=task.assignee, id=task.id)

    def preview(self, args: FinishTask, call: Call) -> Preview:
        return Preview(summary=f"tick off {args.title}" + (f" ({args.assignee})" if args.assignee else ""))

    def run(self, args: FinishTask, call: Call) -> Result:
        stored = call.store.tasks.get(args.id or 0)
        if stored is None or stored.done:
            raise HomebaseError(f"“{args.title}” is no longer an open task.")
        task = call.view.as_it_stands(stored)
        if _just_ticked(task, call):
            return Result(text=f"{task.title} was already ticked off today.")
        text = f"Ticked off {task.title}."
        if left := with_next_event(task, call.calendar, call.now) or next_round(task, call.now):
            text += f" It is next due {say_moment(left.due, call.now.date())}." if left.due else ""
            text += f" {left.assignee} has the next turn." if left.rotate else ""
        call.store.tasks.put(left or replace(task, done=True))
        tell_its_owner(task, "ticked off", call)
        tell_who_shares_it(task, call)
        kept = ("id", *_SET_BY_TICKING, *(("assignee", "rotate") if task.rotate else ()))
        memo = {name: value for name, value in as_json(task).items() if name in kept}
        reopened = _rule_args(task) | {"due": memo["due"]}
        return Result(text=text, reversal=Reversal(action="task.add", args=reopened, memo=memo))

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        task = call.store.tasks.get(memo["id"])
        if task is None:
            raise HomebaseError("That task has been removed since.")
        task = from_json(as_json(task) | memo | {"done": False})
        call.store.tasks.put(task)
        tell_its_owner(task, "reopened", call)


def _just_ticked(task: Task, call: Call) -> bool:
    """Whether the round before this was ticked off today. Saying so twice must not tick off next week's."""
    if not (task.due and (task.repeat or (task.follows and task.follows.every))):
        return False
    soon = call.now + HOUR / 2 if task.repeat and is_hourly(task.repeat) else call.now.date()
    return is_after(task.due, soon) and any(
        (step.action, step.outcome, step.args.get("id")) == ("task.done", "done", task.id)
        and step.created_at.date() == call.now.date()
        for step in call.store.steps.latest(_RECENT_STEPS)
    )


def _rule_args(task: Task) -> dict[str, Any]:
    return {"title": task.title, "assignee": task.assignee}
